"""After any edits, the open sources read as if they were alone, and every reader's view is that of a clean compile."""

from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import riverbank
from helpers import PARTS, PREFIXES, Project

pytestmark = pytest.mark.slow

PROFILE = PARTS + "absence_rules: [{predicate: ex:owner, subject_class: ex:Company}]\n"
AXIOMS = PREFIXES + "ex:partOf a owl:TransitiveProperty . ex:Company owl:disjointWith ex:Person ."
RULE = """
construct_rules:
  - {id: owner, sparql: "CONSTRUCT { ?a ex:owner ?c } WHERE { ?a ex:partOf ?b . ?b ex:owner ?c }"}
"""
NAMES = st.sampled_from(["Acme", "Acme Inc.", "Bolt", "North Wind", "NW", "North Wind (NW)"])
SENTENCES = st.one_of(
    st.builds("{} is {}part of {}.".format, NAMES, st.sampled_from(["", "", "", "not ", "probably "]), NAMES),
    st.builds("{} is {}owned by {}.".format, NAMES, st.sampled_from(["", "", "probably "]), NAMES),
    st.builds("{} was {} in {}.".format, NAMES, st.sampled_from(["founded", "born"]), st.sampled_from([1998, 2001])),
    st.builds("Laptops must be locked after {} minutes.".format, st.sampled_from([5, 15, 50])),
)
PAGES = st.builds(
    lambda title, sentences: title + "\n\n".join(sentences),
    st.sampled_from(["", "# Overview\n\n", "# Acme\n\n"]),
    st.lists(SENTENCES, min_size=1, max_size=4),
)
READERS = st.sampled_from([None, None, ("hr",), ("legal",), ("hr", "legal")])
STATES = st.dictionaries(st.sampled_from("abcde"), st.tuples(PAGES, READERS), min_size=2)
VIEWS = ((), ("hr",), ("legal",), ("hr", "legal"))


def compile_state(project, pages):
    for stale in {path.stem for path in project.folder.glob("*.md")} - pages.keys():
        (project.folder / f"{stale}.md").unlink()
    rules = [f"{{match: {name}.md, readers: [{', '.join(own)}]}}" for name, (_, own) in pages.items() if own]
    project.write("axioms.ttl", AXIOMS)
    project.write("riverbank.yaml", f"{PROFILE}{RULE}sources: [{', '.join(rules)}]\n")
    for name, (text, _) in {**pages, "index": ("Welcome to the handbook.", None)}.items():
        project.write(f"{name}.md", text)
    if project.kb.compile(project.folder, jobs=1).sources_restricted:
        project.kb.compile(project.folder, jobs=1, lift_readers="*")


def described(view):
    def claim(found):
        quotes = sorted((piece.path, piece.quote) for piece in found.evidence)
        return found.iri, found.text, found.status, found.confidence, quotes

    conflicts = sorted((own.kind, sorted(side.iri for side in own.claims)) for own in view.explain_conflict())
    return sorted(map(claim, view.statements())), sorted(map(claim, view.facts())), conflicts


@contextmanager
def new_project(server, folder):
    url = server.create()
    with riverbank.connect(url) as kb:
        yield Project(kb, folder)
    server.drop(url)


@settings(max_examples=settings.default.max_examples // 20)
@given(first=STATES, edits=STATES, removed=st.sets(st.sampled_from("abcde"), max_size=2))
def test_the_open_sources_read_as_if_alone_and_each_view_is_that_of_a_clean_compile(
    server, tmp_path, first, edits, removed
):
    last = {name: page for name, page in (first | edits).items() if name not in removed}
    folder = tmp_path / "docs"
    with new_project(server, folder) as project:
        compile_state(project, first)
        compile_state(project, last)
        views = [described(project.kb.as_reader(groups)) for groups in VIEWS]
        absent = {(own.subject, own.predicate) for own in project.kb.as_reader().absences()}
    with new_project(server, folder) as project:
        compile_state(project, last)
        assert [described(project.kb.as_reader(groups)) for groups in VIEWS] == views
    with new_project(server, folder) as project:
        compile_state(project, {name: page for name, page in last.items() if page[1] is None})
        assert described(project.kb) == views[0]
        assert absent <= {(own.subject, own.predicate) for own in project.kb.absences()}
