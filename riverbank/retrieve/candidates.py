"""Finds the fragments worth reading for a question, by linked names, BM25 score, and hops from the best of them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from riverbank.model.terms import iri
from riverbank.read.focus import Focus
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.retrieve.entity_linking import LinkedName
from riverbank.retrieve.question import Question
from riverbank.store.queries.binding import int_array
from riverbank.store.queries.search import HandleMatch, MentionInFragment, RankedFragment
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id
from riverbank.text.handles import OTHER_NAME, handles_of
from riverbank.text.stems import STOP_WORDS, plain_words, stems, word_id

# These bound the work of a search, whatever the size of the store.
_MOST_WITH_RARE_WORDS, _MOST_IN_A_GROUP, _MOST_SEARCHED_WORDS = 150, 50, 24
_MOST_SEEDS, _MOST_BRIDGES, _MOST_TARGETS = 4, 16, 8
# Score weights: stating an answer, being about a linked name, BM25 match, and being reached by a hop.
_STATES, _ABOUT, _WORDS, _LED_TO = 0.3, 1.0, 0.6, 0.9
_SUBJECT = 0.2
_CUE_REACH, _OPENING, _SHORT = 60, 400, 200
_CLOSING_FENCES = {"---": re.compile(r"(?m)^(?:---|\.\.\.)[ \t]*$"), "+++": re.compile(r"(?m)^\+\+\+[ \t]*$")}
_LINK = re.compile(r"\[([^\[\]\n]{1,100})\]\((?![a-z]+:|#)(?:[^()\s]*/)?([^()\s/#.]+)[^()\s/]*/?\)")
_HUMPED = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z]+[a-z\d]*){2,}\b")
_words_of = lru_cache(maxsize=4096)(plain_words)


@dataclass
class Hit:
    """A scored row from the `rank_fragments` query. `bridges` are the names in it that led to other fragments."""

    row: RankedFragment
    score: float
    bridges: set[str] = field(default_factory=set)
    is_led_to: bool = False

    @property
    def prose_start(self) -> int:
        """The offset in its text at which any front matter has ended. A page's introduction may follow that."""
        opening, _, inside = self.row.preamble.lstrip().partition("\n")
        if not (closing := _CLOSING_FENCES.get(opening.strip())) or closing.search(inside):
            return 0
        return fence.end() if (fence := closing.search(self.row.text)) else len(self.row.text)


class _Bridge(NamedTuple):
    seed: Hit
    written: str
    worth: float
    source: int | None


def fragment_ids(facts: Iterable[Fact]) -> set[int]:
    return {term_id(iri(piece.fragment)) for fact in facts for piece in fact.evidence[:2]}


def find_fragments(
    reader: Reader, question: Question, answers: Sequence[Fact], alike: Collection[int], *, hops: bool
) -> list[Hit]:
    """Returns hits, the best first.

    `answers` are the facts reached by following the question's relations, and `alike` the fragments found by meaning.
    """
    stating = fragment_ids(answers[:10])
    rows = _rank(
        reader,
        question,
        ids=stating.union(alike, *(one.about for one in question.names)),
        sources={source for one in question.names for source, _ in one.about.values()},
        entities={entity for one in question.names if not one.about for entity in sorted(one.entities)[:4]},
        searching=True,
    )
    top = max((row.score for row in rows), default=0) or 1
    hits = {row.id: Hit(row, _WORDS * (row.score / top) ** 2 + _STATES * (row.id in stating)) for row in rows}
    seeds = _seeds(question, list(hits.values()))
    may_hop = hops and (question.steps or question.proper_names or subjects_of(question))
    for hit in _hops(reader, question, seeds, answers) if may_hop else ():
        if hit.row.id in hits:
            known = hits[hit.row.id]
            known.score, known.is_led_to = max(known.score, hit.score + 0.1 * known.score), known not in seeds
        else:
            hits[hit.row.id] = hit
    found = _without_duplicates(hits.values())
    return [
        hit
        for rank, hit in enumerate(found)
        if (rank < reader.breadth and (hit.score or reader.within)) or hit.row.id in alike
    ]


def read_fragments(reader: Reader, question: Question, ids: Collection[int]) -> list[Hit]:
    """Those that are in focus, with no score."""
    rows = _rank(reader, question, ids=ids, sources=[], entities=[], searching=False) if ids else []
    return [Hit(row, 0) for row in rows]


def _without_duplicates(hits: Iterable[Hit]) -> list[Hit]:
    """Puts the best first. Front matter counts for less."""

    def order(hit: Hit) -> tuple[object, ...]:
        return -hit.score, hit.row.path, hit.row.line

    kept: dict[tuple[str, str], Hit] = {}
    for hit in sorted(hits, key=order):
        row = hit.row
        if kept.setdefault((row.text, row.title if len(row.text) < _SHORT else ""), hit) is hit:
            hit.score *= 0.5 if hit.prose_start == len(row.text) else 1
    return sorted(kept.values(), key=order)


def _is_found(name: LinkedName) -> bool:
    return any(strength > OTHER_NAME for _, strength in name.about.values())


def subjects_of(question: Question) -> list[LinkedName]:
    """The names of pages that are much of the question, unlike a product's name in its own manual."""
    least = _SUBJECT * question.weight(set(question.weights))
    return [
        name
        for name in filter(_is_found, question.names)
        if (name in question.capitalised or (name.entities and len(name.place) > 1))
        and question.weight(question.stems(name.place)) > least
    ]


def _rank(reader: Reader, question: Question, *, searching: bool, **among: Collection[int]) -> list[RankedFragment]:
    searched = question.searched
    first = sorted(searched, key=lambda one: (searched[one].stands_for != one, -searched[one].weight, one))
    known = sorted(first[:_MOST_SEARCHED_WORDS], key=lambda one: (-searched[one].weight, one))
    rare: list[str] = []
    is_led = all(map(_is_found, question.names)) and bool(subjects_of(question))
    most = _MOST_WITH_RARE_WORDS // (3 if is_led else 1)
    while known[len(rare) :] and sum(map(question.counts.__getitem__, known[: len(rare) + 1])) <= most:
        rare.append(known[len(rare)])
    return reader.session.search.rank_fragments(
        words=list(map(word_id, known)),
        weights=[searched[one].weight for one in known],
        meanings=[word_id(searched[one].stands_for) for one in known],
        rare=list(map(word_id, rare)) if searching else [],
        groups=[int_array(map(word_id, group)) for group in _groups(question, known, rare)] if searching else [],
        most=_MOST_IN_A_GROUP,
        best=(reader.breadth - 1) * searching,
        within=reader.within,
        **(reader.focus or Focus()).for_search,
        **among,
    )


def _groups(question: Question, known: list[str], rare: list[str]) -> list[tuple[str, ...]]:
    """Groups words too common to search for alone: each name's words, and pairs of the rest if nothing leads on."""
    unsure = [one for one in question.names if not _is_found(one)]
    named = (sorted(question.stems(one.place).intersection(known)) for one in unsure)
    groups = [tuple(group) for group in named if group and set(rare).isdisjoint(group)]
    common = known[len(rare) :]
    if common and not (rare and subjects_of(question)):
        groups += [tuple(common[:4]), *combinations(common[:3], 2), *([(common[0],)] * (not rare))]
    return list(dict.fromkeys(groups))


def _seeds(question: Question, hits: list[Hit]) -> list[Hit]:
    """Boosts the fragments that are about each name, and returns the best for each as the seeds for hops."""
    weights = [question.weight(question.stems(one.place)) for one in question.names]
    whole = question.weight(set(question.weights)) or 1
    seeds: list[Hit] = []
    for name, weight in zip(question.names, weights, strict=True):
        # A name that is a small part of a long question may be there by chance.
        share = min(1, 2 * weight / (max(weights) or 1)) * min(1, 5 * weight / whole)
        share = max(share, 0.9 * (sum(question.words[at].text[0].isupper() for at in name.place) > 1))
        sources: dict[int, float] = defaultdict(float)
        for source, strength in name.about.values():
            sources[source] = max(sources[source], strength)
        sure = {hit.row.id: max(sources.get(hit.row.source, 0), _opens_with(question, name, hit)) for hit in hits}
        about = [(sure[hit.row.id] + hit.score, hit) for hit in hits if sure[hit.row.id]]
        about.sort(key=lambda pair: (-pair[0], pair[1].row.path, pair[1].row.line))
        for rank, (_, hit) in enumerate(about):
            hit.score += share * _ABOUT * (0.5 + sure[hit.row.id] / 2) * (1 if not rank else 0.15 / rank)
        seeds += [hit for _, hit in about[:1] if hit not in seeds]
    seeds = seeds or sorted(hits, key=lambda hit: -hit.score)[:2]
    return sorted(seeds, key=lambda hit: -hit.score)[:_MOST_SEEDS]


def _opens_with(question: Question, name: LinkedName, hit: Hit) -> float:
    """Scores a fragment for a name that no handle matches well, by how early all the name's words appear in it."""
    if _is_found(name):
        return 0
    wanted = {question.words[at].plain for at in name.place} - STOP_WORDS
    opening = _words_of(hit.row.text[:_OPENING])
    if not wanted or not wanted.issubset(opening):
        return 0
    return 0.3 + 0.4 * len(wanted) / max(len(wanted), max(map(opening.index, wanted)))


def _bridges(session: Session, question: Question, seeds: list[Hit], answers: Sequence[Fact]) -> Iterator[_Bridge]:
    """Yields names to hop through, favouring those in a fact on the answer path or just after the question's words."""
    own = {entity for one in question.names for entity in one.entities}
    on_the_way = {term_id(iri(end)) for fact in answers for end in (fact.subject, fact.object)} - own
    cues = question.stems(question.free).intersection(question.weights)
    cues = cues.union(*(question.lexicon.stems[name] for name in question.predicates))
    mentions: dict[int, list[MentionInFragment]] = defaultdict(list)
    for row in session.search.mentions_in(ids=[seed.row.id for seed in seeds]):
        mentions[row.fragment].append(row)
    for seed in seeds:
        text = seed.row.text
        found: dict[str, tuple[int | None, int | None]] = {
            row.written: (row.entity, row.source) for row in mentions[seed.row.id] if row.entity not in own
        }
        for written in (*_HUMPED.findall(text), *(part for link in _LINK.findall(text) for part in link)):
            found.setdefault(written, (None, None))
        bridges = []
        for written, (entity, source) in found.items():
            at = text.find(written.split("-")[0][:20])
            cued = _cued(text[max(0, at - _CUE_REACH) : at], cues) if at > 0 else 0
            early = 1 / (1 + (at if at >= 0 else len(text)) / 300)
            worth = 1 if entity in on_the_way else 0.35 + 0.4 * cued + 0.15 * early
            bridges.append(_Bridge(seed, written, worth, source))
        yield from sorted(bridges, key=lambda one: (-one.worth, one.written))[:_MOST_BRIDGES]


def _cued(before: str, cues: set[str]) -> float:
    """Scores how near the end of `before` a cue is: 1 if it is the last word, 0 if there is none."""
    nearest = next((rank for rank, one in enumerate(reversed(list(stems(before)))) if one in cues), None)
    return 0 if nearest is None else 1 / (1 + nearest / 3)


def _hops(reader: Reader, question: Question, seeds: list[Hit], answers: Sequence[Fact]) -> list[Hit]:
    session = reader.session
    bridges = list(_bridges(session, question, seeds, answers)) if seeds else []
    about: dict[str, list[HandleMatch]] = defaultdict(list)
    keys = {key for bridge in bridges for key in handles_of(bridge.written)}
    for row in session.search.named_by(handles=list(keys), with_names=False) if keys else ():
        about[row.handle].append(row)
    taken = {seed.row.source for seed in seeds}
    targets: dict[int, tuple[float, _Bridge]] = {}
    for bridge in bridges:
        sure: dict[int, float] = {bridge.source: 1} if bridge.source else {}
        for key, share in handles_of(bridge.written).items():
            for row in about[key]:
                if row.source is not None:
                    sure[row.source] = max(sure.get(row.source, 0), share * row.strength)
        best = max(sure.values(), default=0)
        for source in sorted(sure.keys() - taken):
            worth = bridge.worth * (0.4 + 0.6 * sure[source]) * (sure[source] / best) ** 2
            if worth > targets.get(source, (0,))[0]:
                targets[source] = worth, bridge
    chosen = sorted(targets, key=lambda source: (-targets[source][0], source))[:_MOST_TARGETS]
    rows = _rank(reader, question, ids=[], sources=chosen, entities=[], searching=False) if chosen else []
    top = max((row.score for row in rows), default=0) or 1
    best_of = {row.source: row for row in sorted(rows, key=lambda row: (row.score, -row.char_start))}
    worths = {source: targets[source][0] * (0.85 + 0.15 * row.score / top) for source, row in best_of.items()}
    hops: list[Hit] = []
    followed: dict[int, int] = defaultdict(int)
    for source in sorted(worths, key=lambda source: (-worths[source], source)):
        seed, written = targets[source][1][:2]
        # Each seed gets its best hop before any gets a second.
        fading = 1 / (1 + 0.15 * followed[seed.row.id])
        hops.append(Hit(best_of[source], _LED_TO * min(seed.score, 1) * worths[source] * fading, is_led_to=True))
        followed[seed.row.id] += 1
        if followed[seed.row.id] <= 2:
            seed.bridges.add(written)
    return hops
