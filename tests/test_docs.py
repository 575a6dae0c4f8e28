"""Runs the manual's commands and snippets, a page at a time, and compares their output with what the page shows.

The README and the guides start as their readers do, in a copy of the examples with an empty store. The reference starts
with one example compiled as `docs`.
"""

import contextlib
import io
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import PREFIXES, ROOT, SUPPLIERS
from riverbank.profiles.loader import load_profile
from riverbank.server import stop_server

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *MANUAL)
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
# The contributors' commands would run this suite.
RUN = [name for name, text in PAGES.items() if re.search(r"```\w", text) and name != "CONTRIBUTING.md"]
NOT_RUN = {
    "make ": "CI does",
    "pip install": "scripts/check-install.sh does",
    "../riverbank-tutorial": "each page starts in such a copy",
    "docker compose": "it needs Docker",
    "psql ": "tests/store/test_server.py connects to that URL",
    "riverbank db ": "the same",
    "riverbank worker": "tests/compiler/test_workers.py does",
    "--distributed": "the same",
    "--extractor local": "tests/extract/test_local.py does",
}
FILES = {
    "claims.txt": "Globex is based in Rotterdam.",
    "regions.ttl": PREFIXES + "ex:Oslo ex:in ex:Norway .",
    "org.ttl": PREFIXES + "ex:parent a owl:TransitiveProperty .",
}
# What the snippets of profiles speak of.
BASE = SUPPLIERS.replace("absence_rules", "  - {iri: ex:ceo}\n  - {iri: ex:salary}\nabsence_rules")


@pytest.fixture
def store(page, kb, url, model, monkeypatch):
    monkeypatch.setenv("RIVERBANK_DB", url)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    shutil.copytree(ROOT / "examples", ".", ignore=shutil.ignore_patterns(".riverbank"), dirs_exist_ok=True)
    for name, text in (FILES | {"base.yaml": BASE}).items():
        Path(name).write_text(text)
    if page.startswith("docs/reference/"):
        kb.compile(Path("suppliers").rename("docs"))
        kb.add_assumption("The contracts are current.")
    yield kb
    stop_server("copy")


def run_shell(cli, monkeypatch, script):
    said = ""
    for found in re.finditer(r"cat > (\S+) <<'END'\n(.*?)^END$|([^\n]+)", script, re.DOTALL | re.MULTILINE):
        if found[1]:
            Path(found[1]).write_text(found[2])
        elif not any(words in found[3] for words in NOT_RUN):
            said += run_command(cli, monkeypatch, found[3])
    return said


def run_command(cli, monkeypatch, line):
    command, is_applied, _ = line.partition(" > ")[0].partition(" | git apply")
    program, *arguments = shlex.split(command, comments=True)
    if program == "mkdir":
        Path(*arguments).mkdir()
        return ""
    if program == "export":
        monkeypatch.setenv(*arguments[0].split("="))
        return ""
    assert program == "riverbank"
    # These say with their status whether they found something.
    said = cli(*arguments, status=(0, 1) if arguments[0] in ("check", "lint") else 0).stdout
    if is_applied:
        subprocess.run(["git", "apply"], input=said.encode(), check=True)
        return ""
    return said


def shows(shown, said):
    """Spacing makes no difference, and `…` stands for output that is left out."""
    parts = [re.escape(" ".join(part.split())) for part in shown.split("…")]
    return any(parts) and re.search(".*".join(parts), " ".join(said.split())) is not None


@pytest.mark.parametrize("page", RUN)
@pytest.mark.slow
def test_what_the_manual_shows_works(page, store, cli, monkeypatch):
    names, said = {}, None
    for language, text in BLOCK.findall(PAGES[page]):
        if language == "sh":
            said = run_shell(cli, monkeypatch, text)
        elif language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(text, names)
            said = printed.getvalue()
        elif language == "sparql":
            assert list(store.query(text)), text
        elif language == "yaml":
            Path("shown.yaml").write_text(f"name: shown\nextends: base.yaml\n{text}")
            assert load_profile(Path("shown.yaml")).name == "shown"
        elif language == "json":
            assert json.loads(text)
        elif not language and said is not None:
            assert shows(text, said), f"The page shows:\n{text}\nThe output is:\n{said}"


@pytest.mark.parametrize("shown", ["one three", "three … one", "one … four", "…"])
def test_output_that_differs_is_noticed(shown):
    assert shows("one\n…\nthree", "one two three")
    assert not shows(shown, "one two three")


def anchors(text):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = os.path.normpath(Path(page).parent / file) if file else page
            assert (ROOT / target).exists(), (page, file)
            assert not anchor or anchor in anchors(PAGES[target]), (page, file, anchor)


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if f"({page})" not in PAGES["README.md"]] == ["README.md"]
