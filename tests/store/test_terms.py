import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from riverbank import StoreError
from riverbank.model.terms import STRING, XSD, iri, literal
from riverbank.store import term_ids, terms
from riverbank.store.address import Address
from riverbank.store.database import Database

LEXICAL = st.text(st.characters()) | st.from_regex(r"[+-]?[0-9]{1,20}(\.[0-9]{0,6})?", fullmatch=True)
DATATYPES = st.sampled_from([STRING, XSD + "integer", XSD + "decimal", XSD + "dateTime"])


@pytest.fixture
def session(url):
    database = Database(Address(url))
    with database.write() as opened:
        yield opened
    database.close()


@given(st.lists(st.builds(literal, LEXICAL, DATATYPES) | st.builds(iri, st.text())))
@example([literal("1", XSD + "integer"), literal("01", XSD + "integer"), literal("0.90", XSD + "decimal")])
@example([literal("a\0b"), literal("a\ufffdb"), literal("\ud800"), literal("\\N"), literal("x" * 100_000)])
@example([literal("2020-02-30T00:00:00Z", XSD + "dateTime"), literal("2020-02-29T23:59:59Z", XSD + "dateTime")])
def test_a_term_comes_back_exactly(session, given_terms):
    writer = terms.TermWriter()
    ids = [writer.add(term) for term in given_terms]
    writer.flush(session)
    stored = terms.read_terms(session, ids)
    assert [stored[identifier] for identifier in ids] == given_terms


def test_two_terms_with_one_hash_are_refused(session, monkeypatch):
    monkeypatch.setattr(term_ids, "hash_id", lambda *_: 7)
    writer = terms.TermWriter()
    writer.text("one")
    writer.flush(session)
    writer.text("other")
    with pytest.raises(StoreError, match="same hash"):
        writer.flush(session)
