"""Tells a rejection of what a sentence says from a rejection of how an extractor read it."""

from collections.abc import Collection

from riverbank.model.terms import RDF_TYPE, iri
from riverbank.model.words.quantities import MONTHS
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.retrieve.lexicon import Lexicon, lexicon_of
from riverbank.retrieve.question import Question
from riverbank.store.term_ids import term_id
from riverbank.text.stems import plain_words, stem, stems

_MONTHS = frozenset(map(stem, MONTHS))


def says_no_more(lexicon: Lexicon, sentence: str, facts: Collection[Fact]) -> bool:
    """Whether the facts account for all of the sentence's words."""
    said = {one for fact in facts for one in (*stems(fact.text), *lexicon.stems.get(fact.predicate, ()))}
    return all(one in said or one in _MONTHS or one.isdecimal() for one in stems(sentence))


def discredits(reader: Reader, rejected: Fact, question: Question | None = None) -> bool:
    """Whether the sentence that gave a rejected fact is in doubt too.

    A reviewer may have rejected only a garbled reading. The sentence is in doubt if it says just that fact, if the fact
    lost to a rival, or if the question asks for that very fact.
    """
    predicate, lexicon = reader.pool.predicates.get(rejected.predicate), lexicon_of(reader.pool)
    if rejected.kind == "statement":
        return True
    if predicate is None or rejected.predicate == RDF_TYPE:
        return False
    if predicate.deontic:
        is_all = any(plain_words(piece.quote) == plain_words(rejected.text) for piece in rejected.evidence)
    else:
        is_all = any(says_no_more(lexicon, piece.quote, [rejected]) for piece in rejected.evidence)
        is_all |= question is not None and rejected.predicate in question.predicates
    if is_all or not predicate.functional:
        return is_all
    subject, forward = term_id(iri(rejected.subject)), lexicon.ids[rejected.predicate]
    return bool(
        reader.session.search.facts_along(subjects=[subject], forward=[forward], backward=[], most=1, within=None)
    )
