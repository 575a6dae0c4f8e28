"""Extractors and parsers from a package that is installed beside riverbank."""

import sys

import pytest

from helpers import SUPPLIERS
from riverbank import ProfileError
from riverbank.sources.formats import plugins

CODE = """
import re
from riverbank.plugins import Proposal

def arrows(excerpt, wanted):
    city = next(one.iri for one in wanted if one.label == "city")
    for found in re.finditer(r"(\\w+) -> (\\w+)", excerpt.text):
        yield Proposal(found[1], city, found[2], found[0])
        yield Proposal(found[1], city, "Atlantis", found[0])
    if "boom" in excerpt.text:
        raise ValueError("no luck")

def backwards(data):
    return data.decode("ascii")[::-1]
"""
ENTRIES = """
[riverbank.extractors]
arrows = extras:arrows
broken = extras:nothing
[riverbank.parsers]
rev = extras:backwards
"""


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    details = tmp_path / "site" / "extras-1.0.dist-info"
    details.mkdir(parents=True)
    (details / "METADATA").write_text("Metadata-Version: 2.1\nName: extras\nVersion: 1.0\n")
    (details / "entry_points.txt").write_text(ENTRIES)
    (details.parent / "extras.py").write_text(CODE)
    monkeypatch.syspath_prepend(details.parent)
    plugins.cache_clear()
    yield
    plugins.cache_clear()
    sys.modules.pop("extras", None)


def test_an_added_extractor_goes_through_the_gate_and_its_rejections_are_listed(project, cli):
    report = project.compile(SUPPLIERS + "extractors: [arrows]", a="Acme -> Oslo", b="boom")
    assert project.statuses("city") == {"Oslo": "extracted"}
    assert [("b.md" in one.path, "no luck" in one.reason) for one in report.failures] == [(True, True)]
    assert report.rejected == 1
    (rejection,) = cli("rejections", "--json").json()["rejections"]
    assert (rejection["claim"], rejection["extractor"], rejection["line"]) == ("Acme — city: Atlantis", "arrows", 1)
    assert "Its value is not in its quote" in cli("rejections", "city").output
    assert "Nothing" in cli("rejections", "auditor").output


def test_an_added_extractor_can_sit_in_an_ensemble_with_the_rules(project):
    ensemble = "ensemble: {members: [{extractor: rules}, {extractor: arrows}]}"
    project.compile(SUPPLIERS + ensemble, a="Acme is based in Oslo.\n\nAcme -> Oslo\n\nGlobex -> Bergen")
    assert project.statuses("city") == {"Oslo": "extracted", "Bergen": "predicted"}


@pytest.mark.parametrize(("name", "message"), [("broken", "can't be loaded"), ("arow", "arrows")])
def test_an_extractor_that_is_not_there_is_named(project, name, message):
    with pytest.raises(ProfileError, match=message):
        project.compile(f"{SUPPLIERS}extractors: [{name}]", a="Hello.")


def test_an_added_parser_reads_its_files_and_its_failure_loses_nothing(project):
    project.write("a.REV", "Acme is based in Oslo."[::-1])
    project.compile(SUPPLIERS)
    assert project.statuses("city") == {"Oslo": "extracted"}
    project.write("a.REV", b"\xff")
    (failure,) = project.compile().failures
    assert "extras:backwards" in failure.reason and project.statuses("city") == {"Oslo": "extracted"}
