import subprocess
from functools import cache
from pathlib import Path

from riverbank.extract.base import FragmentInContext
from riverbank.extract.registry import make_extractors
from riverbank.model.status import Status
from riverbank.model.terms import RDF_TYPE, local_name
from riverbank.profiles.loader import load_profile
from riverbank.sources.parse import parse

ROOT = Path(__file__).parents[1]
# Where `make test` unpacks the programs that some tests drive.
PROGRAMS = ROOT / ".venv" / "programs"

SUPPLIERS = """
name: suppliers
prefixes: {ex: "http://example.org/"}
entity_namespace: "http://example.org/entity/"
predicates:
  - {iri: ex:founded, domain: ex:Company, range: xsd:gYear, functional: true, phrases: [founded in, established in]}
  - {iri: ex:city, range: ex:City, functional: true, phrases: [based in]}
  - {iri: ex:auditor, range: ex:Firm, phrases: [audited by]}
absence_rules:
  - {predicate: ex:auditor, subject_class: ex:Company, summary: No auditor is named.}
"""

WITH_LLM = SUPPLIERS + "extractors: [llm]\n"

PREFIXES = """
@prefix ex: <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
"""

PARTS = """
name: parts
prefixes: {ex: "http://example.org/"}
entity_namespace: "http://example.org/"
ontology: [axioms.ttl]
predicates:
  - {iri: ex:partOf, range: owl:Thing, phrases: [part of]}
  - {iri: ex:owner, range: owl:Thing, functional: true, phrases: [owned by]}
  - {iri: ex:founded, domain: ex:Company, range: xsd:date, functional: true, phrases: [founded in]}
  - {iri: ex:born, domain: ex:Person, range: xsd:date, phrases: [born in]}
"""


def as_admin(url):
    return url.replace("ordinary@", "riverbank@")


class Project:
    """A folder of documents, and the store that it is compiled into."""

    def __init__(self, kb, folder):
        self.kb, self.folder = kb, folder
        folder.mkdir(exist_ok=True)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def compile(self, profile=None, **files):
        """Each keyword is a Markdown file, deleted by None. `profile` is a shipped name, or the text of one."""
        for name, text in files.items():
            if text is None:
                (self.folder / f"{name}.md").unlink()
            else:
                self.write(f"{name}.md", text)
        if profile and "\n" in profile:
            self.write("riverbank.yaml", profile)
            profile = None
        return self.kb.compile(self.folder, profile=profile)

    def infer(self, axioms, profile="", **files):
        """Compiles with the profile PARTS, these axioms, and any more keys."""
        self.write("axioms.ttl", PREFIXES + axioms)
        return self.compile(PARTS + profile, **files)

    def texts(self, *statuses):
        return {fact.text for fact in self.kb.facts(status=statuses)}

    def fact(self, words):
        (found,) = (fact for fact in self.kb.facts(status=list(Status)) if words in fact.text)
        return found

    def statuses(self, predicate):
        facts = self.kb.facts(predicate, status=list(Status))
        return {f"{'not ' * fact.denied}{fact.object_label}": fact.status for fact in facts}

    def absent(self):
        return {(one.subject_label, one.predicate_label, one.kind) for one in self.kb.absences()}

    def rows(self, query):
        return sorted(tuple("" if cell is None else str(cell) for cell in row) for row in self.kb.query(query))


class Repo:
    """A real git repository. In `files`, None deletes."""

    def __init__(self, folder):
        self.folder = Path(folder).absolute()

    @classmethod
    def started(cls, folder, files):
        Path(folder).mkdir()
        made = cls(folder)
        made.git("init", "-b", "main")
        made.commit(files)
        return made

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.org", *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout.strip()

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).unlink() if text is None else (self.folder / name).write_text(text)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-m", "Edit")
        return self.git("rev-parse", "HEAD")

    def clone(self, folder, *options):
        self.git("clone", *options, self.folder.as_uri(), Path(folder).absolute())
        return Repo(folder)


@cache
def _extractor(profile):
    return make_extractors(load_profile(profile), ["rules"])[0]


def extractions(text, profile="general", path="1.md"):
    document = parse(path, text)
    return [
        _extractor(profile).extract(FragmentInContext(part, document.topic, document.titled))
        for part in document.fragments
    ]


def found(text, profile="general", path="1.md"):
    """Each candidate as `subject | predicate | value`, then how it is meant."""
    lines = set()
    for one in (one for extraction in extractions(text, profile, path) for one in extraction.candidates):
        if one.predicate != RDF_TYPE:
            value = getattr(one.object, "text", None) or one.object.lexical
            period = f"{one.valid_from or ''}..{one.valid_until or ''}" * bool(one.valid_from or one.valid_until)
            stance = (one.modality * (one.modality != "is"), "not" * one.denied, "hedged" * one.hedged, period)
            lines.add(" | ".join(filter(None, (one.subject.text, local_name(one.predicate), value, *stance))))
    return lines


def gaps(text, profile):
    return {(local_name(gap.predicate), gap.kind) for one in extractions(text, profile) for gap in one.gaps}


def leave_to_python(monkeypatch):
    from riverbank.algebra import nodes
    from riverbank.sparql.evaluate.planner import QueryPlanner

    translate = QueryPlanner.statement

    def statement(planner, pattern, scope):
        is_names = isinstance(pattern, nodes.Graph) and pattern.inner == nodes.Bgp()
        return translate(planner, pattern, scope) if is_names or isinstance(pattern, nodes.Bgp | nodes.Values) else None

    monkeypatch.setattr(QueryPlanner, "statement", statement)


def everything_stored(sql):
    tables = sql.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'riverbank'").fetchall()
    return "\n".join(row for (table,) in tables for (row,) in sql.execute(f"SELECT t::text FROM {table} t")).lower()
