import pytest

from riverbank.model.owners import as_owner_text, is_owned_by, owner_members


@pytest.mark.parametrize(
    ("owner", "members"),
    [
        (None, []),
        ("People Operations", ["People Operations"]),
        ("@acme/docs, ada@acme.example", ["@acme/docs", "ada@acme.example"]),
        ("@ada @bob", ["@ada", "@bob"]),
        ("Legal; Finance, Legal,", ["Legal", "Finance"]),
        (
            "Ada Lovelace (Security, EU), Bob <bob@acme.example>",
            ["Ada Lovelace (Security, EU)", "Bob <bob@acme.example>"],
        ),
        (as_owner_text(["Doe, Jane", "@bob"]), ["Doe, Jane", "@bob"]),
    ],
)
def test_an_owner_is_split_into_its_members(owner, members):
    assert owner_members(owner) == members


def test_a_filter_matches_any_whole_member():
    owner = "@Acme/docs, @acme/security"
    assert all(is_owned_by(owner, wanted) for wanted in (owner, "@acme/docs", "acme/Security"))
    assert not any(is_owned_by(owner, wanted) for wanted in ("@acme", "docs", "@acme/sec"))
