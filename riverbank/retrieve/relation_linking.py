"""Relation linking: finds the predicates that a question asks for, and the direction in which to follow each.

"Where was the founder of Acme born?" has two steps. "Who acquired Acme?" is not answered by what Acme acquired.
"""

from collections import defaultdict
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from enum import Flag, auto

from riverbank.model.literals import DATES, DURATION, NUMBERS
from riverbank.model.profile.schema import Predicate, Role
from riverbank.model.terms import MONEY, STRING
from riverbank.retrieve.lexicon import Lexicon, Phrase, PhraseForm
from riverbank.text.lemmas import ends_in_s, is_past
from riverbank.text.stems import STOP_WORDS, Word
from riverbank.text.words.grammar import ARTICLES, DO
from riverbank.text.words.questions import ASKING, RECIPROCAL, REMEDIES, AnswerType

_NEAR = 4


class Way(Flag):
    FORWARD = auto()  # from the fact's subject to its value
    BACKWARD = auto()


@dataclass(frozen=True)
class LinkedRelation:
    """A mention of a predicate. `place` has its word positions, and each phrase is one possible reading."""

    place: tuple[int, ...]
    phrases: tuple[Phrase, ...]

    @property
    def predicates(self) -> set[str]:
        return {phrase.predicate.iri for phrase in self.phrases}

    @property
    def is_reworded(self) -> bool:
        return all(phrase.is_reworded for phrase in self.phrases)

    def ways(self, words: list[Word], start: range, wanted: AnswerType | None) -> dict[str, Way]:
        """Returns the direction of each predicate from the name at `start`. Only the last step has a `wanted`."""
        wording = _Wording(words, self.place, start)
        fits: dict[str, list[tuple[int, Way]]] = defaultdict(list)
        for phrase in self.phrases:
            way = wording.way(phrase)
            if way and _gives(phrase, way, wanted, is_owned=wording.is_owned):
                fits[phrase.predicate.iri].append((wording.fit(phrase), way))
        # "Who decided?" asks for the deciders, if a profile has that predicate, and not for the decision's text.
        typed = {one.predicate.iri for one in self.phrases if one.predicate.datatype != STRING}.intersection(fits)
        if typed and wanted in (AnswerType.AGENT, AnswerType.PLACE, AnswerType.TIME, AnswerType.AMOUNT):
            fits = {name: fits[name] for name in typed}
        best = max((fit for found in fits.values() for fit, _ in found), default=0)
        chosen = {name: max(found, key=lambda pair: pair[0]) for name, found in fits.items()}
        return {name: way for name, (fit, way) in chosen.items() if fit // 10 == best // 10}


def find_steps(words: list[Word], named: set[int], lexicon: Lexicon, *, wants_a_remedy: bool) -> list[LinkedRelation]:
    """Where phrases overlap, the one with more words wins. A remedy that is asked for wins over all."""
    matches: dict[tuple[int, ...], list[Phrase]] = defaultdict(list)
    found = list(_matches(words, named, lexicon))
    remedies = [match for match in found if wants_a_remedy and match[1].predicate.title.lower() in REMEDIES]
    for place, phrase in remedies or found:
        matches[place].append(phrase)
    steps: list[LinkedRelation] = []
    taken: set[int] = set()
    for place in sorted(matches, key=lambda place: (-len(place), place[-1] - place[0])):
        if taken.isdisjoint(place):
            steps.append(LinkedRelation(place, tuple(matches[place])))
            taken.update(place)
    # Verbs such as "make" and "use" appear in many questions that ask for something else.
    if not all(step.is_reworded for step in steps):
        steps = [step for step in steps if not _is_idle(step, words, steps)]
    elif not all(_is_idle(step, words, []) for step in steps):
        steps = [step for step in steps if not _is_idle(step, words, [])]
    return sorted(steps, key=lambda step: step.place)


def _is_idle(step: LinkedRelation, words: list[Word], others: list[LinkedRelation]) -> bool:
    """Whether a reworded step adds nothing, like "receive" in "What award did she receive?"."""
    is_said = any(one is not step and step.predicates <= one.predicates and not one.is_reworded for one in others)
    return step.is_reworded and (is_said or all(words[at].plain in ASKING | STOP_WORDS for at in step.place))


def _matches(words: list[Word], named: set[int], lexicon: Lexicon) -> Iterator[tuple[tuple[int, ...], Phrase]]:
    free = [at for at in range(len(words)) if at not in named]
    plain = {words[at].plain for at in free}
    for index, at in enumerate(free):
        around = sorted(free[max(0, index - _NEAR) : index + _NEAR + 1], key=lambda other: -abs(other - at))
        near = {words[other].stem: other for other in around}
        following = words[at + 1].plain if at + 1 < len(words) else ""
        for phrase in lexicon.phrases.get(words[at].stem, ()):
            # "A film by" refers to the director, and "the film" does not.
            is_cut = (
                phrase.form is PhraseForm.LINK
                and phrase.tail != "of"
                and phrase.tail not in (following, words[-1].plain)
            )
            if all(one in near for one in phrase.stems) and phrase.needs <= plain and not is_cut:
                yield tuple(sorted(near[one] for one in phrase.stems)), phrase


class _Wording:
    def __init__(self, words: list[Word], place: tuple[int, ...], start: range) -> None:
        plain = [word.plain for word in words] + [""]
        self._own = [plain[at] for at in place]
        self._follows = start.start > place[0]
        self._after = plain[place[-1] + 1]
        self._links = {self._after, plain[0], plain[-2]}
        before = plain[start.stop : place[0]]
        self._is_whose = "whose" in plain[max(0, place[0] - 2) : place[0]]
        self._is_passive = "by" in self._links and not DO.intersection(plain[: place[0]])
        self._takes_the_name = (
            plain[0] in ("who", "what", "which")
            and plain[place[-1] + 1 : start.start] in ([], ["the"])
            and self._follows
            and ARTICLES.isdisjoint(plain[: place[0]])
            and (is_past(self._own[-1]) or ends_in_s(self._own[-1]))
        )
        is_had = "have" in before or "has" in before
        self.is_owned = self._after in ("of", "on", "for") if self._follows else "s" in before or is_had
        self.is_owned &= not is_past(self._own[-1]) and not (self._follows and self._after != "of" and self._is_verb)

    @property
    def _is_verb(self) -> bool:
        return not self._own[-1].endswith(("er", "or", "ers", "ors"))

    def fit(self, phrase: Phrase) -> int:
        """Scores a phrase. The tens digit chooses the predicate, and the units digit chooses among its phrases."""
        is_noun = phrase.form is not PhraseForm.VERB
        has_tail = phrase.tail in self._links - {"", "of"} or (phrase.tail == "of" and self._after == "of")
        return (
            10 * (phrase.tail == "by" and has_tail) + 4 * has_tail + 2 * (is_noun == self.is_owned) + (not phrase.tail)
        )

    def way(self, phrase: Phrase) -> Way | None:
        if phrase.predicate.datatype is not None:
            # In "What obsoletes RFC 5?" the name is the value.
            return None if self._takes_the_name and phrase.predicate.role is not Role.SECTION else Way.FORWARD
        if RECIPROCAL.intersection(self._own) or (phrase.is_reworded and "wed" in self._own):
            return Way.FORWARD | Way.BACKWARD
        if phrase.form is PhraseForm.LINK and not (phrase.is_reworded and self._is_verb):
            is_subject = not (self.is_owned or self._follows) or (self._is_whose and self._follows)
        elif self.is_owned:
            return Way.FORWARD
        elif phrase.form is PhraseForm.NOUN:
            is_subject = not (self._is_whose or (self._after == "of" and not self._follows))
            is_subject |= self._is_whose and phrase.is_reworded
        elif phrase.tail == "by":
            is_subject = self._follows != self._is_passive
        else:
            is_subject = self._follows == self._is_passive
        return Way.FORWARD if is_subject != phrase.inverse else Way.BACKWARD


def _gives(phrase: Phrase, way: Way, wanted: AnswerType | None, *, is_owned: bool) -> bool:
    """Whether following the predicate in this direction gives the expected answer type."""
    predicate = phrase.predicate
    if wanted is None:
        return predicate.datatype is None and not (phrase.form is PhraseForm.VERB and predicate.range_kind == "place")
    if wanted is AnswerType.TRUTH or phrase.stems == ("why",):
        return True
    if Way.FORWARD not in way:
        return wanted is AnswerType.ANYTHING or wanted is _kind_of(predicate.domain_kind, wanted)
    # "What did she die of?" asks for neither the date nor the place.
    if wanted is AnswerType.ANYTHING:
        is_vague = phrase.form is PhraseForm.VERB and not is_owned and not phrase.is_reworded
        return not (is_vague and (predicate.datatype in DATES or predicate.range_kind == "place"))
    return wanted in _kinds(predicate) or (
        wanted is AnswerType.TIME and phrase.is_reworded and predicate.role is Role.SECTION
    )


def _kind_of(kind: str | None, wanted: AnswerType) -> AnswerType | None:
    if kind == "place":
        return AnswerType.PLACE
    return wanted if wanted is AnswerType.AGENT or (wanted is AnswerType.PLACE and kind != "person") else None


def _kinds(predicate: Predicate) -> AbstractSet[AnswerType | None]:
    datatype = predicate.datatype
    if datatype is None:
        return {_kind_of(predicate.range_kind, one) for one in (AnswerType.AGENT, AnswerType.PLACE)}
    if datatype in DATES:
        return {AnswerType.TIME}
    if datatype in NUMBERS or datatype == MONEY:
        return {AnswerType.NUMBER, AnswerType.AMOUNT}
    if datatype == DURATION:
        return {AnswerType.AMOUNT, AnswerType.NUMBER, AnswerType.TIME, AnswerType.MANNER}
    if datatype != STRING:
        return {AnswerType.PLACE}
    is_prose = predicate.role is not None and not predicate.values
    return {AnswerType.AGENT, AnswerType.PLACE, AnswerType.AMOUNT} | ({AnswerType.MANNER} if is_prose else set())
