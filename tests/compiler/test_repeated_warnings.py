"""A warning that is about many files is given once."""

from riverbank.compiler.plan import Notice
from riverbank.compiler.warnings import once_each


def test_files_that_are_not_utf8_give_one_warning_even_if_each_is_named(kb, tmp_path):
    files = [tmp_path / f"{name}.md" for name in "abcde"]
    for file in files:
        file.write_text(f"The café in {file.stem} is open.", "cp1252")
    (warning,) = kb.compile(*files).warnings
    assert warning.startswith("a.md: it is not UTF-8")
    assert warning.endswith("(4 more like it: b.md, c.md and others)")


def test_notices_of_one_kind_share_a_line_but_boundaries_do_not():
    members = [Notice("unread", "a.zip", f"'{name}' is not read, as it is a link.") for name in "xyz"]
    boundaries = [Notice("boundary", "a.md", f"The boundary `{name}` guards nothing.") for name in ("hr", "pay")]
    assert once_each([*members, *boundaries]) == [
        "a.zip: 'x' is not read, as it is a link. (2 more like it: 'y', 'z')",
        "a.md: The boundary `hr` guards nothing.",
        "a.md: The boundary `pay` guards nothing.",
    ]
