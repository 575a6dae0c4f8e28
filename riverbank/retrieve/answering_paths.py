"""Selects the paths through the graph that answer a question. One does only if it accounts for all of its words.

So Acme's CEO does not answer "Who is the deputy CEO of Acme?", nor the director of Alien "Who directed Alien 7?".
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from riverbank.model.names import fold
from riverbank.model.status import Modality
from riverbank.model.terms import RDF_TYPE, XSD
from riverbank.model.words.names import COUNTRIES
from riverbank.results.knowledge import Fact
from riverbank.retrieve.candidates import Hit
from riverbank.retrieve.chains import FactChain, Path, ends
from riverbank.retrieve.entity_linking import LinkedName
from riverbank.retrieve.question import Question
from riverbank.retrieve.routes import is_comparison
from riverbank.text import negation
from riverbank.text.stems import STOP_WORDS, plain_words, stem, stems, stems_of
from riverbank.text.tokens import split_sentences
from riverbank.text.words import nouns
from riverbank.text.words import questions as asking
from riverbank.text.words.questions import AnswerType

_SHORT_VALUE = 120
_KINDS = [frozenset(map(stem, group)) for group in nouns.STAND_INS]
_BROAD = frozenset(map(stem, asking.BROAD))
_DOCUMENTS = frozenset(map(stem, asking.DOCUMENTS))


@dataclass
class AnsweringFacts:
    """The question is answered if each of `parts` has a valid path. `near` paths are relevant but don't answer it."""

    parts: list[list[Path]] = field(default_factory=list)
    near: list[Path] = field(default_factory=list)
    is_unsure: bool = False

    @property
    def facts(self) -> list[Fact]:
        """Each part's first path comes before any part's second."""
        ranked = sorted((pair for part in self.parts for pair in enumerate(part)), key=lambda pair: pair[0])
        return list({fact.iri: fact for _, path in ranked for fact in path.facts}.values())


class PathMatcher:
    def __init__(self, question: Question, chains: list[FactChain], around: list[Fact], hits: list[Hit]) -> None:
        self._question, self._chains, self._around, self._hits = question, chains, around, hits
        self._about: dict[int, list[Fact]] = {}
        for fact in around:
            self._about.setdefault(ends(fact)[0], []).append(fact)
        words = question.words
        idle = STOP_WORDS | asking.ASKING
        idle |= asking.OF_TIME if question.wanted is AnswerType.TIME else set()
        idle |= asking.OF_AMOUNT if question.wanted in (AnswerType.AMOUNT, AnswerType.NUMBER) else set()
        idle |= asking.COMPARING | {"country"} if is_comparison(question) else set()
        free = set(question.free)
        self._content = {at for at, word in enumerate(words) if word.plain not in (idle if at in free else STOP_WORDS)}
        fillers = _DOCUMENTS.union(map(stem, question.lexicon.fillers))
        self._content -= {at for at in free if words[at].stem in fillers}
        # In "the filmmaker who directed it", the noun only repeats the relation, so ignore it.
        for step in question.steps:
            if (at := step.place[0] - 2) in free and words[at + 1].plain in ("who", "that"):
                alike = question.lexicon.phrases.get(words[at].stem, ())
                self._content -= {at for one in alike if one.predicate.iri in step.predicates and len(one.stems) == 1}

    def answering(self) -> AnsweringFacts:
        question = self._question
        taken = [chain for chain in self._chains if chain.paths]
        together = taken if is_comparison(question) or all(len(one.steps) == 1 for one in taken) else []
        named = {at for one in question.names for at in one.place}
        parts, near, is_unsure = [], [], False
        for chain in taken:
            others = [one for one in together if (one.name is not chain.name) == is_comparison(question)]
            others = others if "and" in question.plain or is_comparison(question) else []
            paths = []
            for path in (one for one in chain.paths if chain.name.entities or self._may_be_short_for(chain.name, one)):
                left = self._left_over(chain, path, others)
                if not left and self._fits(chain, path):
                    paths.append(path)
                elif not self._unsaid(left, _quoted_stems(path.facts[-1])) or (
                    is_comparison(question) and left <= named
                ):
                    near.append(path)
            if paths:
                parts.append(paths)
                is_unsure |= not chain.name.entities or self._is_ambiguous(paths)
        return AnsweringFacts(parts, near, is_unsure)

    def _may_be_short_for(self, name: LinkedName, path: Path) -> bool:
        first = path.facts[0]
        label = plain_words(first.subject_label if ends(first)[0] == path.start else first.object_label)
        parts = (self._question.words[at].plain for at in name.place)
        return all(
            any(
                one.startswith(part) if part.isalpha() and not set(part) <= set("ivx") else one == part for one in label
            )
            for part in parts
        )

    def _left_over(self, chain: FactChain, path: Path, others: list[FactChain]) -> set[int]:
        left = self._content.difference(chain.name.place, *(step.place for step in chain.steps))
        for other in others:
            left = left.difference(other.name.place, *(step.place for step in other.steps))
            left -= self._describing(other.name, other.paths[0].start)
        last = path.facts[-1]
        left -= self._describing(chain.name, path.start) | self._asked_kind(path)
        said = set(stems(last.text.rpartition(last.object_label)[2]))  # its period
        for piece in (one for one in last.evidence if one.valid_from and one.valid_until):
            said.update(map(str, range(int(str(piece.valid_from)[:4]), int(str(piece.valid_until)[:4]) + 1)))
        if last.datatype or self._question.wanted is AnswerType.TRUTH:
            said.update(stems(path.end_label))
        if last.denied or last.modality is not Modality.IS:
            said.update(map(stem, negation.AS_SEARCHED | asking.DUTY))
        return self._unsaid(left, said)

    def _unsaid(self, places: set[int], said: set[str]) -> set[int]:
        words = self._question.words
        return {
            at for at in places if words[at].stem not in said and not set(stems_of(words[at].text)[1:] or "?") <= said
        }

    def _describing(self, name: LinkedName, entity: int) -> set[int]:
        """Finds the words next to a name that correctly describe its entity: "the 1987 comedy X", "X (film)"."""
        words = self._question.words
        beside: list[int] = []
        for at in range(name.place.start - 1, -1, -1):
            is_link = words[at].plain == "of" and at and words[at - 1].plain in nouns.SETTLEMENTS | {"island"}
            if words[at].plain in STOP_WORDS and not (is_link and not beside):
                break
            beside.append(at)
        after = self._question.text[words[name.place[-1]].end :]
        aside = re.match(r"\s*\(([^()]*)\)", after)
        size = len(plain_words(aside[1])) if aside else name.place.stop < len(words)
        beside += [
            at
            for at in range(name.place.stop, min(len(words), name.place.stop + size))
            if aside or words[at].stem in _BROAD or words[at].plain.isdecimal()
        ]
        if not self._content.intersection(beside):
            return set()
        described = self._description(name, entity)
        kinds = [group for group in _KINDS if not group.isdisjoint(described)]
        allowed = described.union(*(kinds or _KINDS))
        return set(beside) - self._unsaid(set(beside), allowed)

    def _description(self, name: LinkedName, entity: int) -> set[str]:
        own = self._about.get(entity, [])
        texts = [one.object_label for one in own if one.datatype or one.predicate == RDF_TYPE]
        texts = [text for text in texts if len(text) <= _SHORT_VALUE] + [one.subject_label for one in own[:1]]
        written = self._question.written(name.place)
        for quote in (piece.quote for fact in own for piece in fact.evidence[:2]):
            before, found, _ = quote.partition(written)
            texts.append(
                " ".join(takewhile(lambda one: one not in STOP_WORDS, reversed(plain_words(before * bool(found)))))
            )
        paths = {piece.path for fact in own for piece in fact.evidence}
        for hit in self._hits:
            if hit.row.id in name.about and hit.row.path in paths:
                first = " ".join(split_sentences(hit.row.text[:400])[:1])
                texts += [hit.row.title, re.split(r"\b(?:by|of|who|which)\b", first)[0]]
        return {one for text in texts for one in stems(text)}

    def _asked_kind(self, path: Path) -> set[int]:
        """Finds the noun after "which" or "what", if the answer could be of that type."""
        words = self._question.words
        start = next((at + 1 for at in self._question.free if words[at].plain in ("which", "what")), len(words))
        run: list[int] = []
        for at in range(start, len(words)):
            is_verb = run and any(at in step.place for step in self._question.steps)
            if words[at].plain in STOP_WORDS or at not in self._question.free or is_verb:
                break
            run.append(at)
        said = set(stems(path.end_label)) | {one for fact in path.facts[-1:] for one in _quoted_stems(fact)}
        heads = [at for at in run if words[at].stem in _BROAD]
        heads = heads or [at for at in run[-1:] if words[at].stem in stems(path.end_label)]
        return {*heads[-1:], *(at for at in run if words[at].stem in said and heads and at < heads[-1])}

    def _fits(self, chain: FactChain, path: Path) -> bool:
        """Whether the path's values are as specific as the question asks."""
        question, last = self._question, path.facts[-1]
        for step, fact in zip(chain.steps, path.facts, strict=True):
            narrow = {question.words[at].plain for at in step.place} & asking.NARROWING
            if step is chain.steps[0] and ends(fact)[0] == path.start:
                narrow -= {"son", "daughter"}  # these describe the named entity, not the answer
            # Of two parents, one is the father.
            is_among = (
                narrow <= {"father", "mother"}
                and Counter(
                    (one.subject, one.predicate) for one in {f.iri: f for p in chain.paths for f in p.facts}.values()
                )[fact.subject, fact.predicate]
                > 1
            )
            if (
                narrow
                and not is_among
                and not _is_said(narrow, fact, path.start if step is chain.steps[0] else ends(fact)[0])
            ):
                return False
        if last.denied and question.wanted is not AnswerType.TRUTH and question.plain.isdisjoint(negation.AS_SEARCHED):
            return False
        if question.wanted is AnswerType.PLACE and question.lexicon.predicates[last.predicate].range_kind == "place":
            places = {part.strip().removeprefix("the ") for part in fold(path.end_label).split(",")}
            if "country" in question.plain:
                return not places.isdisjoint(COUNTRIES)
            return question.plain.isdisjoint(("city", "town", "village")) or not places <= COUNTRIES
        is_exact = not question.plain.isdisjoint(("day", "month", "birthday"))
        return not (is_exact and last.datatype == XSD + "gYear")

    def _is_ambiguous(self, paths: list[Path]) -> bool:
        """Whether the name matches several entities that have no source in common."""
        sources: dict[int, set[str]] = {}
        for path in paths:
            sources.setdefault(path.start, set()).update(piece.path for piece in path.facts[0].evidence)
        return len(sources) > 1 and not set.intersection(*sources.values())


def _quoted_stems(fact: Fact) -> set[str]:
    return {one for piece in fact.evidence[:3] for one in stems(piece.quote[:1000])}


def _is_said(narrow: set[str], fact: Fact, start: int) -> bool:
    """Whether the quotes use these words for the answer. "Dana is the sister of Leo" does not make Leo a sister."""
    quotes = " ".join(piece.quote for piece in fact.evidence[:3]).lower()
    far = (fact.object_label if ends(fact)[0] == start else fact.subject_label).lower()
    return all(re.search(rf"\b{word}s?\b(?! of {re.escape(far)})", quotes) for word in narrow)
