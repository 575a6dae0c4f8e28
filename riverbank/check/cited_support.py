"""Checks whether the cited passages and facts support a sentence of an answer."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from riverbank.check.answer_text import content_of, numbers_in
from riverbank.model.status import Status
from riverbank.model.terms import iri
from riverbank.read.reader import Reader
from riverbank.results.contexts import Citation, Context
from riverbank.results.knowledge import Fact
from riverbank.retrieve.lexicon import Lexicon
from riverbank.store.term_ids import term_id
from riverbank.text.stems import plain_words, stems, words


@dataclass(frozen=True)
class Words:
    text: str

    @cached_property
    def stems(self) -> set[str]:
        return set(stems(self.text))

    @cached_property
    def _in_order(self) -> list[str]:
        return [word.stem for word in words(self.text)]

    def has_name(self, parts: list[str]) -> bool:
        """Whether the stems appear together, allowing for a middle name or two."""
        starts = (at for at, one in enumerate(self._in_order) if one == parts[0])
        is_a_part = len(parts) == 1 and parts[0] in self.stems  # of a word such as "DiskFull"
        return is_a_part or any(set(parts) <= set(self._in_order[at : at + len(parts) + 2]) for at in starts)

    @cached_property
    def numbers(self) -> set[object]:
        return {value for _, values in numbers_in(self.text, every=True) for value in values}


@dataclass(frozen=True)
class CitedSource:
    """One citation, with the facts and the statements that cite it or, for a passage, that it shows."""

    citation: Citation
    facts: list[Fact]
    statements: list[Fact]
    words: Words


def supports_of(reader: Reader, context: Context) -> dict[int, CitedSource]:
    by_path: dict[str, list[tuple[Fact, str]]] = defaultdict(list)
    for fact in context.facts:
        for piece in fact.evidence:
            by_path[piece.path].append((fact, " ".join(plain_words(piece.quote))))
    objections = {
        one.claim: one.objection for conflict in context.conflicts for one in conflict.arguments if one.by is not None
    }
    supports, shown = {}, _statements_shown(reader, context)
    for citation in context.citations:
        facts, statements = (
            [one for one in own if one.id in citation.facts] for own in (context.facts, context.statements)
        )
        if citation.kind == "passage":
            said = " ".join(plain_words(citation.text))
            facts = list({fact.iri: fact for fact, quote in by_path[citation.path] if quote in said}.values())
            statements = shown[citation.number]
        told = (f"{one.scope} {one.text} {objections.get(one.id, '')}" for one in (*facts, *statements))
        supports[citation.number] = CitedSource(citation, facts, statements, Words("\n".join((citation.text, *told))))
    return supports


def _statements_shown(reader: Reader, context: Context) -> dict[int, list[Fact]]:
    """The statements in each passage, by its citation's number. They have the statuses that they have now."""
    passages = {term_id(iri(one.fragment)): one for one in context.citations if one.kind == "passage" and one.fragment}
    rows = reader.session.search.statements_in_fragments(ids=passages) if passages else []
    rows = [row for row in rows if row.text in passages[row.fragment].text]
    statements = reader.statements({row.id for row in rows}) if rows else {}
    shown: dict[int, list[Fact]] = defaultdict(list)
    for row in rows:
        own = [piece for piece in statements[row.id].evidence if piece.fragment == passages[row.fragment].fragment]
        shown[passages[row.fragment].number].append(replace(statements[row.id], evidence=own))
    return shown


def states(fact: Fact, sentence: Words) -> bool:
    """Whether a sentence gives the fact's value, or a part of a long one."""
    value, said = content_of(fact.object_label), content_of(sentence.text)
    figures = [values for _, values in numbers_in(fact.object_label, every=True)]
    if not value or (fact.datatype and not fact.datatype.endswith("#string")):
        return bool(figures and figures[0] & sentence.numbers) or bool(
            value and not figures and value <= sentence.stems
        )
    rest = said - content_of(fact.subject_label)
    is_quoted = len(value) > 3 and bool(rest) and 2 * len(rest & value) > len(rest)
    return 2 * len(value & sentence.stems) >= len(value) or is_quoted


def wordings_of(lexicon: Lexicon, facts: list[Fact]) -> set[str]:
    """Returns the stems of all the phrases for the facts' predicates."""
    predicates = {fact.predicate for fact in facts}
    return {
        one
        for found in lexicon.phrases.values()
        for phrase in found
        if phrase.predicate.iri in predicates
        for one in phrase.stems
    }


def is_doubtful(fact: Fact, context: Context) -> bool:
    in_conflict = any(fact.iri == claim.iri for conflict in context.conflicts for claim in conflict.claims)
    return in_conflict or fact.status in (Status.DISPUTED, Status.PREDICTED, Status.SPECULATIVE)
