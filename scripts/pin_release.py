"""Records what a release stores, for test_released_store.py.

Run it with the released version, and never to make one of those tests pass:

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE python scripts/pin_release.py tests/fixtures/release_FORMAT

The folder holds the inputs, `docs` and `regions.ttl`. This adds `store.backup`, `store.sql.gz` (pg_dump's schema and
data) and `answers.json`. Use the oldest supported PostgreSQL, so that every server can load the dump.
"""

import argparse
import contextlib
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("tests", "tests/store"))

from test_released_store import answers, fact_id, statement_answers, statement_id

import riverbank
from riverbank.server import server_url, stop_server
from scripted_server import ScriptedServer, claim, claims

# A store holds the full paths of its sources.
PROJECT = Path("/tmp/riverbank-release")
# The gate refuses the second claim, whose quote is not in the source.
MODEL_OUTPUT = claims(
    claim("Vandelay", "city", "Lisbon", "Vandelay sits in Lisbon."),
    claim("Wonka", "city", "Paris", "Wonka has moved to Paris."),
)


def compile_twice(kb):
    """The second compile finds an edit to one file, which changes one fact and closes an absence."""
    edited = Path("docs/suppliers/others.md")
    final = edited.read_text()
    edited.write_text(final.replace("Tromsø. Hooli is audited by Polar Audit.", "Bergen."))
    kb.compile("docs")
    edited.write_text(final)
    kb.compile("docs")


def review(kb):
    first, second = {"by": "reviewer-a"}, {"by": "reviewer-b"}
    kb.accept(fact_id(kb, "Acme", "founded", "1995"), note="Checked the register.", **first)
    kb.reject(fact_id(kb, "Acme", "auditor", "Fjord Revisjon"), note="They resigned.", **second)
    kb.reject(undone := fact_id(kb, "Globex", "city", "Rotterdam"), note="They moved.", **first)
    kb.undo(undone, note="Only the warehouse moved.", **second)
    kb.argue(fact_id(kb, "Hooli", "founded", "2004"), "The register says 2005.", strength=0.4, **first)
    kb.argue(rebutted := fact_id(kb, "Initech", "founded", "1999"), "The website says 2001.", **first)
    kb.argue(rebutted, rebuttal="That is the year it was listed.", **second)
    kb.merge_entities("Initech", "Initrode", note="It was renamed.", **first)
    kb.split_entity("Acme Fasteners", "Acme", note="It is a subsidiary.", **second)
    kb.add_assumption("The runbooks are rehearsed.", id="rehearsed", scope="runbooks", impact="Steps fail.", **first)
    kb.add_assumption("The visit was recent.", id="recent", scope="visit.md", **first)
    kb.invalidate_assumption("recent", note="It was years ago.", **second)


def review_statements(kb):
    first, second = {"by": "reviewer-a"}, {"by": "reviewer-b"}
    kb.accept(statement_id(kb, "is 3 months"), note="As in the contracts.", **first)
    kb.dismiss(statement_id(kb, "after 8 hours"), statement_id(kb, "after 24 hours"), note="Two sites.", **second)
    kb.confirm(statement_id(kb, "front desk"), statement_id(kb, "Ask your manager"), **first)
    kb.correct(statement_id(kb, "canteen"), "The canteen opens at 12:00 on Mondays.", note="It moved.", **second)
    kb.add_fact("Globex", "ex:founded", "1989", note="From their website.", **first)


def answer(request):
    if "sits in" in request.text:
        return MODEL_OUTPUT
    return json.dumps({"verdict": "conflict" if "bonus" in request.text else "none"})


def fill(kb):
    """Returns a time before any verdict."""
    compile_twice(kb)
    unreviewed = datetime.now(UTC).isoformat()
    review(kb)
    review_statements(kb)
    kb.forget("docs/suppliers/private.md")
    kb.load("regions.ttl", "http://example.org/regions")
    kb.replay(verified=True)
    kb.ask("What discount does Acme have?", use_model=False)
    kb.check("Globex is based in Rotterdam.")
    return unreviewed


def dump(url):
    command = ["pg_dump", "--schema=riverbank", "--no-owner", "--no-privileges", "--encoding=UTF8", f"--dbname={url}"]
    script = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    # An older psql does not know these two commands.
    return gzip.compress(re.sub(rb"(?m)^\\(un)?restrict \w+\n", b"", script), mtime=0)


def pin(folder):
    shutil.copytree(folder / "docs", "docs")
    shutil.copy(folder / "regions.ttl", ".")
    with ScriptedServer() as model, riverbank.connect() as kb:
        os.environ["OPENAI_BASE_URL"] = f"{model.url}/v1"
        model.script = answer
        unreviewed = fill(kb)
        model.shutdown()
        kb.backup(folder / "store.backup")
        (folder / "store.sql.gz").write_bytes(dump(server_url()))
        found = answers(kb) | statement_answers(kb, unreviewed)
        (folder / "answers.json").write_text(json.dumps(found, ensure_ascii=False, indent=1) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    print(f"Pinning {Path(riverbank.__file__).parent}", file=sys.stderr)
    for name in list(os.environ):
        if name.startswith(("RIVERBANK_", "OPENAI_")):
            del os.environ[name]
    os.environ["LOGNAME"] = "reviewer-a"  # the actor, where a call takes no `by`
    PROJECT.mkdir()
    try:
        with contextlib.chdir(PROJECT):
            pin(folder)
    finally:
        stop_server(PROJECT / ".riverbank")
        shutil.rmtree(PROJECT)


if __name__ == "__main__":
    main()
