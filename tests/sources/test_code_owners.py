import pytest

from riverbank.sources.code_owners import CodeOwners

GITHUB = r"""
# The default.
*  @all
*.rst  @rst ada@acme.example  # not @bob
guides/*  @guides
/build/logs/  @logs
apps/  @apps
/apps/free
**/notes  @notes
Hiring\ Documents/  @people,  @legal
b.md  @b
"""
GITLAB = """
* @admin
[Docs Team][2] @docs @writers
guides/
internal/README.md @internal
!guides/old/
guides/old/kept.md @late
^[Security]
*.key.md @security and friends
[DOCS TEAM]
/guides/api.md @api
"""


@pytest.mark.parametrize(
    ("path", "owners"),
    [
        ("a.md", "@all"),
        ("deep/a.rst", "@rst ada@acme.example"),
        ("guides/a.rst", "@guides"),
        ("guides/first steps.md", "@guides"),
        ("guides/deep/a.md", "@all"),
        ("other/guides/a.md", "@all"),
        ("Guides/a.md", "@all"),
        ("build/logs/deep/a.md", "@logs"),
        ("other/apps/a.md", "@apps"),
        ("apps/free/a.md", ""),
        ("deep/notes/a.md", "@notes"),
        ("Hiring Documents/a.md", "@people @legal"),
        ("a b.md", "@all"),
    ],
)
def test_the_last_matching_rule_wins_as_on_github(path, owners):
    rules = CodeOwners(GITHUB)
    assert (rules.of(path), rules.faults) == (owners.split(), [])


@pytest.mark.parametrize(
    ("path", "owners"),
    [
        ("D", "@admin"),
        ("guides/a.md", "@admin @docs @writers"),
        ("deep/internal/README.md", "@admin @internal"),
        ("guides/old/kept.md", "@admin"),
        ("guides/a.key.md", "@admin @docs @writers @security"),
        ("guides/api.md", "@admin @api"),
    ],
)
def test_each_section_adds_its_owners_as_on_gitlab(path, owners):
    rules = CodeOwners(GITLAB)
    assert (rules.of(path), rules.faults) == (owners.split(), [])


@pytest.mark.parametrize("line", ["a.md nobody", "a.md b.md @x", "[a.md @x", "[ab].md @x", "!a.md @x", "[Docs] @x"])
def test_a_malformed_line_is_left_out_and_the_rest_hold(line):
    rules = CodeOwners(f"* @all\n{line}\nc.md @c", ".github/CODEOWNERS")
    assert (rules.of("a.md"), rules.of("c.md")) == (["@all"], ["@c"])
    assert [fault[:18] for fault in rules.faults] == ["line 2 is left out"]
