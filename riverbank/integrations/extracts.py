"""Cuts a context into the documents that a retriever returns, one for each section of a source that it cites.

A chain may drop any document and all metadata. So each document's text is a small context that stands alone: it has the
state and what is withheld. It has every side of each conflict too, unless it is not the first, and neither its own text
nor the answer is disputed. Its lines are the context's own.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.errors import UsageError
from riverbank.model.terms import digest
from riverbank.results.contexts import Citation, Context, Passage
from riverbank.retrieve.cautions import DISPUTED
from riverbank.retrieve.opening import Shortfall
from riverbank.retrieve.token_budget import ContextSection

# A document's words are always quoted, so they can't pass for a citation's number.
_QUOTE_OR_NUMBER = re.compile(r'"(?:[^"\\]|\\.)*"|\[(\d+)\]')
_NEXT_ENTRY = re.compile(r"\n(?! )")


class Extract(NamedTuple):
    """`score` is from 0 to 1, and is 1 for a section that states an answer."""

    text: str
    score: float
    metadata: dict[str, object]

    @property
    def id(self) -> str:
        return digest(self.text, self.metadata.get("source"), self.metadata.get("line"))


class _Entry(NamedTuple):
    """A line of a context, with the indented lines below it and the numbers that they cite."""

    section: ContextSection
    text: str
    numbers: frozenset[int]


class _Cited(NamedTuple):
    """The citations of one section of a source."""

    citations: list[Citation]
    passage: Passage | None
    score: float


def checked_count(k: int | None) -> int | None:
    if k is not None and not (isinstance(k, int) and k >= 1):
        raise UsageError(f"The number of documents to retrieve is a whole number of at least 1, and {k!r} is not.")
    return k


def extracts_of(context: Context, k: int | None) -> list[Extract]:
    """The best `k`, or all. A refusal, or a budget with room for nothing, gives one that has only that notice."""
    opening, *sections = context.text.split("\n\n")
    entries = [entry for section in sections for entry in _entries(section)]
    answers = {own.number for own in context.citations if not set(context.answers).isdisjoint(own.facts)}
    disputed = {own.number for own in context.citations if own.caution == DISPUTED}
    disputed.update(*(entry.numbers for entry in entries if entry.section is ContextSection.CONFLICTS))
    is_in_dispute = not disputed.isdisjoint((*answers, *context.may_answer))
    kept = _ranked(context, answers)[: checked_count(k)]
    chosen = [
        _entries_for(cited, entries, disputed, has_every_conflict=is_in_dispute or cited is kept[0]) for cited in kept
    ]
    if not answers <= {number for own in chosen for entry in own for number in entry.numbers if _is_told(entry)}:
        opening += "" if Shortfall.FACTS.value in opening else f"\n{Shortfall.FACTS.value}"
    about = {"epistemic_state": context.epistemic_state, "normative_clearance": context.normative_clearance}
    if not kept and (context.refusals or context.needs_more_tokens):
        return [Extract(context.text, 0.0, dict(about))]
    return [
        Extract(_text(opening, own), cited.score, _metadata(context, cited, own) | about)
        for cited, own in zip(kept, chosen, strict=True)
    ]


def _entries(section: str) -> Iterator[_Entry]:
    heading, *entries = _NEXT_ENTRY.split(section)
    for text in entries:
        yield _Entry(ContextSection(heading), text, frozenset(map(int, filter(None, _QUOTE_OR_NUMBER.findall(text)))))


def _is_told(entry: _Entry) -> bool:
    return entry.section is not ContextSection.SOURCES


def _ranked(context: Context, answers: set[int]) -> list[_Cited]:
    """A section that has neither an answer nor a passage, such as the other side of a conflict, comes last."""
    by_section: dict[object, list[Citation]] = defaultdict(list)
    for citation in context.citations:
        by_section[citation.fragment or citation.number].append(citation)
    passages = {(passage.path, passage.line): passage for passage in context.passages}
    lowest = min((passage.score for passage in context.passages), default=0.0)
    found = []
    for citations in by_section.values():
        passage = next((passages.get((own.path, own.line)) for own in citations if own.kind == "passage"), None)
        score = 1.0 if any(own.number in answers for own in citations) else passage.score if passage else lowest
        found.append(_Cited(citations, passage, score))
    order = [*context.passages, None]
    return sorted(found, key=lambda cited: (-cited.score, 0 if cited.score == 1 else order.index(cited.passage)))


def _entries_for(cited: _Cited, entries: list[_Entry], disputed: set[int], *, has_every_conflict: bool) -> list[_Entry]:
    """What cites nothing, such as a refusal, is for every document. `disputed` are the citations that are in doubt."""
    own = {citation.number for citation in cited.citations}
    told = [entry for entry in entries if _is_told(entry) and (entry.numbers & own or not entry.numbers)]
    # A side cites only a few of the places that state it, so a passage's own conflict can't be told from the others.
    if has_every_conflict or any(entry.numbers & disputed for entry in told):
        told += [entry for entry in entries if entry.section is ContextSection.CONFLICTS]
    numbers = own.union(*(entry.numbers for entry in told))
    return [entry for entry in entries if entry in told or (not _is_told(entry) and entry.numbers & numbers)]


def _text(opening: str, entries: list[_Entry]) -> str:
    sections: dict[ContextSection, list[str]] = defaultdict(list)
    for entry in entries:
        sections[entry.section].append(entry.text)
    return "\n\n".join((opening, *("\n".join((section.value, *own)) for section, own in sections.items())))


def _metadata(context: Context, cited: _Cited, entries: list[_Entry]) -> dict[str, object]:
    """Keys with no value are left out, as many vector stores and filters take only strings and numbers."""
    first = cited.citations[0]
    scopes = (own.scope for own in context.statements if own.id in first.facts)
    found = {
        "source": first.path,
        "line": first.line,
        "title": cited.passage.title if cited.passage else next(scopes, None),
        "url": first.url,
        "owner": first.owner,
        "date": first.date,
        "standing": str(first.standing),
        "caution": next(filter(None, (own.caution or own.reservation for own in cited.citations)), None),
        "has_conflict": any(entry.section is ContextSection.CONFLICTS for entry in entries),
        "score": cited.score,
    }
    return {key: value for key, value in found.items() if value not in (None, "")}
