"""A label that names a duty states none if its value is "no"."""

import pytest

from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.judge.interface import Claim, Premise
from riverbank.judge.words.claims import decide
from riverbank.model.statements import Form, Scope, ScopedText
from riverbank.sources.parse import parse


@pytest.mark.parametrize(
    ("line", "modality"),
    [
        ("required: false", "is"),
        ("Required: No.", "is"),
        ("**Mandatory**: `false` (default)", "is"),
        ("Approval is required: no", "is"),
        ("Must be signed: no", "is"),
        ("required: true", "must"),
        ("Required: no later than Friday", "must"),
        ("You must set secure: false", "must"),
    ],
)
def test_a_value_of_no_is_no_duty(line, modality):
    (fragment,) = parse("page.md", line).fragments
    ((statement, _),) = find_statements(FragmentInContext(fragment, "page", False))
    assert statement.modality == modality


@pytest.mark.parametrize(
    ("value", "claim", "is_contradicted"),
    [("false", "page is required", True), ("true", "page is required", False), ("false", "size is required", False)],
)
def test_a_parameter_that_is_not_required_contradicts_a_claim_that_it_is(value, claim, is_contradicted):
    premise = Premise(ScopedText(f"required: {value}", Scope("Depot", ("GET /vans", "page")), Form.SENTENCE))
    assert bool(decide(Claim(claim, [0]), [premise]).contradicting) == is_contradicted
