"""A store in which every word that is particular to a source carries that source's marker."""

from datetime import UTC, datetime
from typing import NamedTuple

from helpers import PARTS, PREFIXES
from riverbank.model.status import Status

PROFILE = (
    PARTS.replace("predicates:", "predicates:\n  - {iri: ex:auditor, range: owl:Thing, phrases: [audited by]}")
    + "absence_rules: [{predicate: ex:auditor, subject_class: ex:Company}]\n"
    + "editorial_policy: {stale_after: 30 days}\n"
)
PAGE = """---
owner: {marker}owner
date: 2001-01-01
url: https://example.org/{marker}url
---
# {Marker}title

{Marker}firm was founded in 19{number}0. {Marker}firm is part of Bogie. {Marker}gone is part of Bogie.

Acme {Marker}alias (Acme) is owned by {Marker}parent. Acme was founded in 19{number}1.

## {Marker}heading

The {marker}word budget is secret. {Marker}firm is audited by 12. The password={marker}secret9X is old.
"""
COPY = "# Laptops\n\nLaptops must be locked after {number}7 minutes.\n\nEveryone gets a desk.\n"
OPEN = {
    "bogie.md": "# Bogie\n\nBogie is part of Coach. Acme was founded in 1888.",
    "laptops.md": COPY.format(number=""),
}
UNUSED = "zorvzq"


class Source(NamedTuple):
    """A folder of two pages. One that `is_late` is compiled and reviewed while it is still open."""

    number: int
    readers: frozenset[str] | None
    is_late: bool

    @property
    def marker(self):
        return f"zorv{'abcdefgh'[self.number]}q"

    @property
    def page(self):
        return f"{self.marker}folder/{self.marker}file.md"

    def is_hidden_from(self, groups):
        return self.readers is not None and self.readers.isdisjoint(groups)


def build(project, sources):
    """Compiles, reviews, edits and compiles again. Returns a time between the compiles."""
    project.write("axioms.ttl", PREFIXES + "ex:partOf a owl:TransitiveProperty .")
    for name, text in OPEN.items():
        project.write(name, text)
    _compile(project, sources, [source for source in sources if not source.is_late], PAGE)
    for source in sources:
        _review(project, source)
    between = datetime.now(UTC)
    _compile(
        project, sources, sources, PAGE.replace(" {Marker}gone is part of Bogie.", "").replace("secret.", "large.")
    )
    return between


def _compile(project, sources, restricted, page):
    for source in sources:
        values = {"marker": source.marker, "Marker": source.marker.title(), "number": source.number + 1}
        project.write(source.page, page.format(**values))
        project.write(f"{source.marker}folder/laptops.md", COPY.format(**values))
    rules = (
        f"{{match: '{source.marker}folder/*', readers: [{', '.join(sorted(source.readers))}]}}"
        for source in restricted
        if source.readers is not None
    )
    assumed = (f"{{id: {own.marker}id, text: {own.marker}assumed, scope: '{own.marker}folder/*'}}" for own in sources)
    project.compile(f"{PROFILE}sources: [{', '.join(rules)}]\nassumptions: [{', '.join(assumed)}]\n")


def _review(project, source):
    kb, marker = project.kb, source.marker
    statements = {statement.text: statement for statement in kb.statements()}
    kb.correct(statements[f"The {marker}word budget is secret."].id, f"The {marker}fix is done.", note=f"{marker}note")
    kb.correct(project.fact(f"{marker.title()}firm — founded").id, "1777", by="Ada", note=f"{marker}note")
    kb.add_fact(f"{marker.title()}firm", "owner", f"{marker.title()}added", note=f"{marker}note")
    kb.argue(statements["Laptops must be locked after 7 minutes."].id, f"See {marker}objection.", f"{marker}rebuttal")


def claims_of(kb, source):
    """Some of the facts and statements that only this source gives or gave."""
    claims = [*kb.facts(status=list(Status)), *kb.statements(status=list(Status))]
    own = (claim for claim in claims if source.marker in claim.text.lower())
    return list({(claim.kind, claim.status): claim for claim in own}.values())
