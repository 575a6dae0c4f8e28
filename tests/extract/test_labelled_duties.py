"""A label that names a duty states none if its value is "no"."""

import pytest

from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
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
