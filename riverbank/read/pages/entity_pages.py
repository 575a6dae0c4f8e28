"""Builds an entity's page: its claims, and a level based on the share of them that are sourced."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from riverbank.errors import NotFoundError
from riverbank.model.profile.schema import Role
from riverbank.model.status import BELIEVED, Attribution, Status
from riverbank.model.terms import RDF_TYPE, iri, local_name
from riverbank.read.entities import entities
from riverbank.read.lookup import find_things
from riverbank.read.pages.runbooks import StepLink, is_in_outline, outline
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.results.pages import Claim, EntityPage, PageLevel
from riverbank.results.reports import Entity
from riverbank.store.term_ids import term_id
from riverbank.text.stems import stems
from riverbank.text.tokens import UNSPACED

LONGEST_QUOTE = 14  # words
_SOURCED_FROM, _MIXED_FROM = 80, 40  # per cent
_BATCH = 500
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")


def level_of(claims: Sequence[Claim]) -> PageLevel | None:
    if not claims:
        return None
    share = 100 * sum(one.attribution == Attribution.SOURCED for one in claims)
    return (
        "SOURCED"
        if share >= _SOURCED_FROM * len(claims)
        else "MIXED"
        if share >= _MIXED_FROM * len(claims)
        else "INFERRED"
    )


def _in_the_web_app(step: Fact) -> str:
    return f"/fact/{step.id}"


def entity_pages(reader: Reader, ids: Sequence[int], link: StepLink = _in_the_web_app) -> Iterator[EntityPage]:
    for at in range(0, len(ids), _BATCH):
        yield from _pages(reader, ids[at : at + _BATCH], link)


def _pages(reader: Reader, ids: Sequence[int], link: StepLink) -> Iterator[EntityPage]:
    facts = reader.facts(reader.session.pages.live_facts_of(ids=ids))
    values = {term_id(iri(fact.object)) for fact in facts.values() if not fact.datatype}
    linked = set(reader.session.pages.entities_with_pages(ids=values, everything=False, type=term_id(iri(RDF_TYPE))))
    own: dict[str, list[Claim]] = defaultdict(list)
    incoming: dict[str, list[Claim]] = defaultdict(list)
    types: dict[str, set[str]] = defaultdict(set)
    for fact in sorted(facts.values(), key=lambda fact: (fact.predicate_label, _place(fact), fact.text, fact.id)):
        if fact.predicate == RDF_TYPE and fact.status in BELIEVED and not fact.denied:
            types[fact.subject].add(fact.object_label)
            continue
        claim = _claim(fact, linked)
        own[fact.subject].append(claim)
        incoming[fact.object] += [claim] * (not fact.datatype)
    absences = defaultdict(list)
    for absence in reader.absences(reader.session.read.absences_about(entities=ids, predicates=[], everything=False)):
        absences[absence.subject].append(absence)
    known = entities(reader, ids)
    documents = {local_name(one.documents.type) for one in reader.pool.profiles if one.documents}
    terms, labels = reader.labelled(set(ids) - known.keys())  # these appear only in rules
    for entity in (known.get(one) or Entity(terms[one].lexical, labels[one], []) for one in ids):
        claims, mentions = own[entity.iri], incoming[entity.iri]
        text = outline(reader, claims, link) if types[entity.iri] & documents else None
        if text:
            claims = [replace(one, is_in_outline=is_in_outline(reader, one)) for one in claims]
        yield EntityPage(
            **vars(entity),
            types=sorted(types[entity.iri]),
            level=level_of(claims or mentions),
            claims=claims,
            mentions=mentions,
            absences=absences[entity.iri],
            outline=text,
            is_step=any(reader.pool.role(claim.predicate) is Role.STEP for claim in mentions),
        )


def _place(fact: Fact) -> tuple[str, int]:
    """Sorts by position in the source, so that a procedure's steps stay in order."""
    return (fact.evidence[0].path, fact.evidence[0].start) if fact.evidence else ("\U0010ffff", 0)


def _claim(fact: Fact, linked: Collection[int]) -> Claim:
    best = (
        [] if fact.status is Status.INFERRED else [one for one in fact.evidence if one.grade == fact.evidence[0].grade]
    )
    best.sort(key=lambda piece: list(Attribution).index(Attribution(piece.attribution)))
    return Claim(
        **vars(replace(fact, evidence=[*best[:1], *(piece for piece in fact.evidence if piece not in best[:1])])),
        attribution=best[0].attribution if best else Attribution.INFERRED.value,
        quote=short_quote(best[0].quote, fact) if best else None,
        links_object=not fact.datatype and term_id(iri(fact.object)) in linked,
    )


def short_quote(quote: str, fact: Fact) -> str:
    """Picks the window of words that best matches the value. The predicate and the subject break ties."""
    spans = [found.span() for found in _WORD.finditer(quote[:4000])]
    if len(spans) <= LONGEST_QUOTE:
        return quote[:4000].strip()
    value, rest = set(stems(fact.object_label[:100])), set(stems(f"{fact.predicate_label} {fact.subject_label}"))
    said = [set(stems(quote[start:end])) for start, end in spans]

    def worth(first: int) -> int:
        window = set[str]().union(*said[first : first + LONGEST_QUOTE])
        return 100 * len(window & value) + len(window & rest)

    first = max(range(len(spans) - LONGEST_QUOTE + 1), key=worth)
    return quote[spans[first][0] : spans[first + LONGEST_QUOTE - 1][1]]


def entity_page(reader: Reader, argument: str) -> EntityPage:
    found = find_things(reader, argument).entities
    if len(found) != 1:
        raise NotFoundError(f'"{argument}" is not one entity. Search for it, or give its IRI.')
    return next(entity_pages(reader, found))
