"""Finds how far a fragment, a statement or a fact is in force, and of what time it speaks."""

import re
from functools import lru_cache
from typing import NamedTuple

from riverbank.model.document import Fragment, prose
from riverbank.model.extraction import Candidate
from riverbank.model.metadata import Standing
from riverbank.model.profile.schema import Profile, Role
from riverbank.model.statements import ScopedText
from riverbank.model.terms import RDF_TYPE, local_name
from riverbank.text.relative_time import period_meant
from riverbank.text.stems import plain_words
from riverbank.text.words import standing as words

_UNTICKED = "[ ] "
_PROPOSAL = re.compile(r"\b(?:proposal|suggestion|idea)s?\b(?! ?\d*:)", re.IGNORECASE)
_OF_A_RECORD = ("status", "date")


class Force(NamedTuple):
    """`reason` says what the standing was read from. `as_of` is the time that the text speaks of, if not now."""

    standing: Standing
    as_of: str | None
    reason: str | None = None


def force_of_fragment(fragment: Fragment) -> Force:
    page = fragment.metadata
    force = Force(page.standing or Standing.CURRENT, page.date if page.is_of_its_time else None, page.reason)
    if force.standing is Standing.CURRENT:
        is_proposed = any(map(_labels_proposals, fragment.headings)) and not _is_about_proposals(fragment)
        return force._replace(standing=Standing.INFORMAL, reason="proposals") if is_proposed else force
    return Force(Standing.CURRENT, None) if _gives_the_status(fragment) else force


def force_of_statement(statement: ScopedText, fragment: Fragment, around: Force) -> Force:
    """`around` is the fragment's."""
    scope = statement.scope
    labels = (*scope.headings[len(fragment.headings) :], *scope.lead_ins)
    is_open = any(text.startswith(_UNTICKED) for text in (statement.text, *scope.lead_ins))
    if around.standing is Standing.CURRENT and (is_open or any(map(_labels_proposals, labels))):
        around = around._replace(standing=Standing.INFORMAL)
    return around._replace(as_of=_period_of(statement.text, fragment) or around.as_of)


def force_of_fact(candidate: Candidate, fragment: Fragment, around: Force, profile: Profile) -> Force:
    """A record's kind, status, date and links to other records stay true when it is retired."""
    predicate = profile.by_iri.get(candidate.predicate)
    if profile.documents:
        is_a_link = candidate.predicate == RDF_TYPE or (predicate and predicate.range == profile.documents.type)
        if is_a_link or local_name(candidate.predicate) in _OF_A_RECORD:
            return Force(Standing.CURRENT, None)
    if predicate and predicate.role is Role.SECTION:  # such a fact says only what the section holds
        return around._replace(standing=fragment.metadata.standing or Standing.CURRENT)
    return around._replace(as_of=_period_of(fragment.text[slice(*candidate.span)], fragment) or around.as_of)


def _period_of(text: str, fragment: Fragment) -> str | None:
    """The period that "this year" or the like means on the fragment's page, if that has a date."""
    return period_meant(text, fragment.metadata.date) if fragment.metadata.date else None


@lru_cache(maxsize=1024)
def _labels_proposals(label: str) -> bool:
    said = [word for word in plain_words(label) if not word.isdecimal()]
    while said and said[0] in words.BEFORE_PROPOSALS:
        del said[0]
    first, second, *_ = *said, "", ""
    if first in words.PROPOSED:
        return first != "rejected" or second in words.AFTER_REJECTED
    is_a_label = not second or second in words.AFTER_PROPOSALS or ":" in label
    return first in words.PROPOSALS and is_a_label


def _is_about_proposals(fragment: Fragment) -> bool:
    """A sales handbook has rules under "Proposals", and most of them say the word."""
    texts = [text.plain for text in prose(fragment.blocks) if not text.plain.endswith(":")]
    return 2 * sum(bool(_PROPOSAL.search(text)) for text in texts) > len(texts)


def _gives_the_status(fragment: Fragment) -> bool:
    first = next((plain_words(text.plain) for text in prose(fragment.blocks)), [])
    return [heading.lower() for heading in fragment.headings[-1:]] == ["status"] and bool(words.RETIRING & {*first[:1]})
