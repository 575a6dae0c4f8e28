"""Runs the manual's commands and snippets, a page at a time, beside a compiled copy of the examples as `docs`."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import riverbank.confidence
from helpers import PREFIXES, ROOT, SUPPLIERS
from riverbank.profiles.loader import load_profile
from riverbank.server import stop_server

PAGES = {path.stem: path.read_text() for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
NOT_RUN = {
    "make ": "CI does",
    "pip install": "scripts/check-install.sh does",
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
def reader(kb, url, model, monkeypatch):
    monkeypatch.setenv("RIVERBANK_DB", url)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    shutil.copytree(ROOT / "examples" / "suppliers", "docs")
    shutil.copytree(ROOT / "examples" / "handbook", "handbook")
    for name, text in (FILES | {"base.yaml": BASE}).items():
        Path(name).write_text(text)
    kb.compile("docs")
    kb.add_assumption("The contracts are current.")
    yield kb
    stop_server("copy")


def run_shell(cli, script):
    said = ""
    for found in re.finditer(r"cat > (\S+) <<'END'\n(.*?)^END$|([^\n]+)", script, re.DOTALL | re.MULTILINE):
        if found[1]:
            Path(found[1]).write_text(found[2])
        elif found[3].startswith("mkdir "):
            for name in found[3].split()[1:]:
                Path(name).mkdir()
        elif not any(words in found[3] for words in NOT_RUN):
            program, *arguments = shlex.split(found[3].partition(" > ")[0], comments=True)
            assert program == "riverbank"
            # These say with their status whether they found something.
            said += cli(*arguments, status=(0, 1) if arguments[0] in ("check", "lint") else 0).stdout
    return said


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if re.search(r"```\w", text)])
def test_what_the_manual_shows_works(page, reader, cli):
    names, said = {"BasisEnum": riverbank.confidence.BasisEnum}, None
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```$", PAGES[page], re.DOTALL | re.MULTILINE):
        if language == "sh":
            said = run_shell(cli, text)
        elif language == "python":
            exec(text, names)
        elif language == "sparql":
            assert list(reader.query(text)), text
        elif language == "yaml":
            Path("shown.yaml").write_text(f"name: shown\nextends: base.yaml\n{text}")
            assert load_profile(Path("shown.yaml")).name == "shown"
        elif language == "json":
            assert json.loads(text)
        elif not language and said is not None:
            assert " ".join(text.split()) in " ".join(said.split())


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            assert (ROOT / ("" if page == "README" else "docs") / file).exists(), (page, file)
            headings = re.findall(r"^#+ (.*)", PAGES.get(Path(file).stem or page, ""), re.MULTILINE)
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
        assert page == "README" or f"docs/{page}.md" in PAGES["README"]
