import re
from pathlib import Path

import pytest

from helpers import SUPPLIERS
from riverbank import ProfileError
from riverbank.profiles.loader import load_profile, shipped_profiles
from riverbank.profiles.template import write_new_profile


def load(text, encoding="utf-8"):
    Path("p.yaml").write_text(text, encoding=encoding)
    return load_profile("p.yaml")


def test_the_shipped_profiles_load():
    assert [load_profile(name).name for name in shipped_profiles()] == ["decisions", "general", "policy", "procedural"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: p\npredicats: []", "p.yaml:2: unknown key `predicats`. Did you mean `predicates`?"),
        ("name: p\npredicates:\n  - iri: urn:x:a\n    functionl: true", "p.yaml:4: unknown key `functionl`"),
        ("name: p\npredicates:\n  - iri: urn:x:a\n    functional: often", "p.yaml:4: bad value for `functional`"),
        ("name: p\npredicates:\n  - iri: ex:a", "p.yaml:3: the prefix of `ex:a`"),
        ("name: p\npredicates:\n  - {iri: urn:x:a, range: xsd:dat}", "Did you mean `xsd:date`?"),
        ("name: p\npredicates:\n  - iri: pgc:quote", "kept for riverbank's own nodes"),
        ("name: p\nabsence_rules:\n  - predicate: urn:x:a", "p.yaml:3: `urn:x:a` is not among the predicates"),
        ("name: p\neditorial_policy: {confidence_threshold: 7}", "p.yaml:2: bad value for `confidence_threshold`"),
        ("name: p\naliases: {A: [X], B: [X]}", "stands for both"),
        ("name: p\nextends: p.yaml", "extends itself"),
        ("name: p\nextends: generl", "Did you mean `general`?"),
        ("name: p\nname: q", "p.yaml:2: `name` is given twice"),
        ("version: 1", "`name` is required"),
        ("name: [", "not valid YAML"),
        ("", "a YAML mapping"),
    ],
)
def test_a_mistake_is_told_with_its_file_and_line(text, message):
    with pytest.raises(ProfileError, match=re.escape(message)):
        load(text)


def test_text_in_a_profile_stays_text_in_any_encoding():
    profile = load("name: p\r\nversion: 1.10\r\naliases: {Norway: [NO]}", "utf-16")
    assert (profile.version, profile.aliases) == ("1.10", {"Norway": ("NO",)})


def test_an_entry_for_an_inherited_predicate_changes_only_what_it_gives():
    founded = load("name: p\nextends: general\npredicates: [{iri: gen:founded, functional: false}]").by_iri
    assert not founded["urn:riverbank:general:founded"].functional
    assert "founded in" in founded["urn:riverbank:general:founded"].phrases


def test_the_properties_of_an_ontology_join_the_predicates():
    Path("o.ttl").write_text(
        "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
        "<urn:x:ceo> a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:label 'chief' ; rdfs:range <urn:x:Person> ."
    )
    (predicate,) = load("name: p\nontology: [o.ttl]").predicates
    assert (predicate.label, predicate.range, predicate.functional) == ("chief", "urn:x:Person", True)


def test_a_new_profile_loads_with_and_without_its_examples_and_is_never_overwritten():
    path = write_new_profile(Path("my: docs"))
    assert load_profile(path).name == "my: docs"
    assert load(re.sub(r"(?m)^# (?=[a-z_]+:|  )", "", path.read_text())).date_order == "dmy"
    with pytest.raises(ProfileError, match="already there"):
        write_new_profile(Path("my: docs"))


def test_a_profiles_words_are_its_own_and_an_extending_one_adds_to_them(project, kb):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.")
    assert kb.rag_context("When was Acme launched?").epistemic_state != "KNOWN"
    project.compile(SUPPLIERS + "words: {rewordings: {founded: [launch]}}")
    assert kb.rag_context("When was Acme launched?").epistemic_state == "KNOWN"

    text = "Robert Lind, Warden of Dreux was born in 1123."
    project.compile("name: mine\nextends: general\nwords: {titles: [warden]}", a=text)
    assert "Robert Lind, Warden of Dreux" in {one.subject_label for one in kb.facts()}
    words = load_profile(project.folder / "riverbank.yaml").words
    assert "duke" in words.titles and "launch" in words.rewordings["founded"]
