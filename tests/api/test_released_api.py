"""What the first release promised its callers still holds. Additions pass. scripts/pin_release.py wrote the list."""

from dataclasses import field, make_dataclass
from pathlib import Path

import pytest
from public_api import broken, class_promises, promises, signature

RELEASE = Path(__file__).parents[1] / "fixtures" / "release_1"


def test_every_promise_of_the_release_is_kept(url):
    released = set((RELEASE / "api.txt").read_text().splitlines())
    lines = broken(released, promises(url, RELEASE))
    assert not lines, "\n".join(["These would break callers of the release:", *lines])


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (lambda a=0, b=0, new=0, *, c=0, newer=0: None, []),
        (lambda a, b=0, c=0: None, []),
        (lambda a, b=0: None, ["gone: f: takes c by keyword"]),
        (lambda a, b, *, c=0: None, ["new: f: requires b"]),
        (lambda a, b=0, *, c=0, new: None, ["new: f: requires new"]),
        (lambda a, new=0, b=0, *, c=0: None, ["gone: f: takes b at position 2"]),
        (lambda a, *, b=0, c=0: None, ["gone: f: takes b at position 2"]),
        (lambda a, /, b=0, *, c=0: None, ["gone: f: takes a by keyword"]),
    ],
)
def test_a_signature_may_only_grow_more_lenient(changed, expected):
    assert broken(set(signature("f", lambda a, b=0, *, c=0: None)), set(signature("f", changed))) == expected


def test_a_dataclass_may_only_gain_optional_fields_at_its_end():
    def lines(*fields):
        return set(class_promises(make_dataclass("Value", fields)))

    released = lines("a", "b")
    assert broken(released, lines("a", "b", ("c", int, field(default=0)))) == []
    assert broken(released, lines("a", "b", "c")) == ["new: python Value: requires c"]
    assert "gone: python Value: takes a at position 1" in broken(released, lines("b", "a"))
    assert "gone: python Value: has b" in broken(released, lines("a"))
