"""Says which statements answer a question, as far as their words show it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise, product

from riverbank.judge.interface import MOST_ITEMS, Answering, Fit, Premise, Query
from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.answer_types import asks_for_a_name, has_the_type
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.clause_parts import circumstance_of, has_a_qualifier, is_warned_against, subject_of
from riverbank.judge.words.quantities import agree, are_comparable
from riverbank.judge.words.roles import changes_direction, has_another_object, is_reversed, lacks_its_agent
from riverbank.judge.words.scopes import are_contrasted
from riverbank.judge.words.terms import terms_in, terms_of_label
from riverbank.model.statements import CELL_BREAK, Form
from riverbank.text.negation import AS_SEARCHED, has_negation
from riverbank.text.stems import plain_words, stem, stems, terms_of_text
from riverbank.text.synonyms import WEAK
from riverbank.text.words import comparison, grammar, units
from riverbank.text.words.questions import DUTY, FOLLOW_UP, LISTING, REMEDIES, AnswerType

_LOOKED_AT = 8
# A statement is about something else if the names that it lacks have this share of the question's weight.
_ELSEWHERE = 0.3
# One that has less than this share is not worth offering.
_RELATED = 0.2
# A word with this share is a main one.
_MAIN = 0.27
# In words: a question that can't match by chance, a sentence's opening, a short sentence, and a short answer.
_TELLING, _OPENING, _SHORT, _GAP = 3, 8, 8, 1
# A sentence with more than this many words for each of the question's is mostly about something else.
_DILUTED = 5
_IMPLIED = frozenset(map(stem, DUTY | AS_SEARCHED | grammar.QUANTIFIERS | {"per", "soon", "quickly"}))
_BOUNDS = {"min": units.LOWER_LIMITS, "max": units.UPPER_LIMITS}
_TOKEN = re.compile(r"(?:(?<![\w.])[.#])?\w+(?:[.-]\w+)*[+#]*")
_IS_EXACT = re.compile(r"^[.#][^\W\d]|[^\W\d].*\d|\d\.\d|[+#]$")
_MEANS = re.compile(r"\b(?:by \w+ing|using|via|through)\b|\b(?:with|use|run|set|pass) `", re.IGNORECASE)
# The words can tell whether a statement has one of these. For any other answer, its form must fit the question's.
CHECKABLE = (AnswerType.AMOUNT, AnswerType.NUMBER, AnswerType.TIME, AnswerType.PLACE, AnswerType.REASON)
# What ends a row's first cell, or the term in a glossary's entry.
_KEY = re.compile(r" [|–—-] |: ")
_COORDINATION = re.compile(r" and | & |, | or ", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:unless|except|other than|apart from)\b", re.IGNORECASE)
# These ask what a term is, and its definition need not have them.
_DEFINING = frozenset(map(stem, ("mean", "meaning", "stand", "short", "definition", "define")))
_LINKING = grammar.word_set("is are means mean stands consists consist refers")
MEASURED = (AnswerType.AMOUNT, AnswerType.NUMBER, AnswerType.TIME)


class Candidate:
    """A premise beside a question. `exact` has the question's stems that it has, and `loose` adds synonyms."""

    def __init__(self, query: Query, premises: Sequence[Premise], at: int) -> None:
        self.at, self.premise, self._query = at, premises[at], query
        self.analysis = analyse(self.premise.words)
        self.exact, self.loose = self._matched(self.premise.in_place)
        self._strong = query.shares.keys() - WEAK

    def _matched(self, text: str) -> tuple[set[str], set[str]]:
        said, query = terms_of_text(text), self._query
        exact = {own for own in query.shares if own in said or not said.isdisjoint(query.spellings.get(own, ()))}
        return exact, exact | {own for own, others in query.synonyms.items() if not said.isdisjoint(others)}

    def share(self, own: set[str]) -> float:
        return sum(self._query.shares.get(word, 0) for word in own)

    @cached_property
    def missing_names(self) -> set[str]:
        """The stems of each name that it lacks a part of. `S24+` is not `S24`, nor is 3.1 the same as 3.12."""
        symbols = _symbols(self._query.text)
        lacking = {
            own for token in symbols if _plain(token) not in _tokens(self.premise.in_place) for own in stems(token)
        }
        return lacking.union(*(name for name in self._query.names if not name <= self.exact - lacking))

    @property
    def is_eligible(self) -> bool:
        is_the_agent = not (self._query.wanted is AnswerType.AGENT and is_reversed(self._query.text, self.analysis))
        return is_the_agent and self.share(self.missing_names) < _ELSEWHERE

    @property
    def is_related(self) -> bool:
        """Whether it has some of what the question asks about its names."""
        asked = set() if self._query.wants_a_remedy else self._strong.difference(_DEFINING, *self._query.names)
        is_enough = bool(self.loose) and self.share(self.loose | _DEFINING) >= _RELATED
        return is_enough and not (asked and asked.isdisjoint(self.loose))

    @property
    def has_every_word(self) -> bool:
        """One of them may be there as a synonym, if two others are there as they are. "Allowed" need not be."""
        lacking = self._query.shares.keys() - _IMPLIED - self.exact
        has_a_synonym = len(lacking) == 1 and len(self.exact & self._strong) >= 2 and lacking <= self.loose
        return bool(self.exact) and (not lacking or has_a_synonym)

    @property
    def is_proved(self) -> bool:
        """Whether the words alone show that it is about what is asked. They can't tell a name of the right kind."""
        if not (self._strong and self.has_every_word) or asks_for_a_name(self._query):
            return False
        text, scope, _ = self.premise.words
        if self._query.wanted in CHECKABLE:
            # A sentence can have a few words by chance. Then they must be in its scope or its subject, or much of it.
            is_early = self._strong <= self._matched(f"{scope.text} {' '.join(text.split()[:_OPENING])}")[1]
            return is_early or _DILUTED * len(self._strong) >= len(list(stems(text)))
        if self._query.wants_a_remedy:  # a runbook's title names the trouble
            return self._strong <= self._matched(scope.text)[1] or any(map(self._fills_the_gap, self.analysis.clauses))
        return self._is_labelled_so or any(map(self._fills_the_gap, self.analysis.clauses))

    @property
    def _is_labelled_so(self) -> bool:
        """Whether its own label has the question's words. A heading over prose names only the topic."""
        (text, scope, form), wanted = self.premise.words, self._query.wanted
        is_a_cell = form is Form.ROW and wanted is AnswerType.TRUTH
        key = text if is_a_cell else "".join(_KEY.split(text)[:-1][:1])
        is_bare = not any(clause.verbs for clause in self.analysis.clauses)
        is_a_list = bool(self.premise.items) or (form is not Form.SENTENCE and wanted is not AnswerType.AGENT)
        label = f"{scope.nearest} {key}" if is_a_list or is_bare else key
        is_near = not self._strong.isdisjoint(self._matched(label)[0])
        return is_near and self._strong <= self._matched(f"{scope.text} {key}")[0]

    def _fills_the_gap(self, clause: Clause) -> bool:
        """Whether the clause is the question as a statement: its words, and its verb or little else.

        "What is X?" has no verb, and needs "X is…".
        """
        own = " ".join(token.text for token in clause.tokens if not clause.conditions.keys() & terms_in([token]).keys())
        around = f"{self.premise.words.scope.text} {self.premise.antecedent}"
        asked, verb = terms_of_label(self._query.text).keys(), "".join(token.word for token in clause.verbs[-1:])
        subject = subject_of(clause)
        has_its_verb = stem(verb) in self._strong and len(self._strong) > 1
        is_a_definition = verb in _LINKING and bool(subject) and subject <= asked
        adds_little = len(clause.terms.keys() - asked) <= min(_GAP, len(clause.terms.keys() & asked) - 1)
        if self._query.wanted is AnswerType.TRUTH:
            is_alike = has_its_verb or adds_little or bool(subject and subject <= asked)
        elif self._query.wanted is AnswerType.AGENT:
            is_alike = has_its_verb and bool(subject) and not clause.is_instruction
        else:
            is_alike = has_its_verb or is_a_definition or (adds_little and len(self._strong) >= _TELLING)
        return is_alike and self._strong <= self._matched(f"{around} {own}")[0]

    @property
    def gives_what_is_asked(self) -> bool:
        """False where the words show that it doesn't answer, whatever a model makes of it."""
        query, premise = self._query, self.premise
        return not (
            self.missing_names
            or re.search(FOLLOW_UP, query.text.lower())
            or len(premise.items) > MOST_ITEMS
            or has_the_type(query, " ".join((premise.words.text, *premise.items))) is False
            or (query.wants_a_remedy and not self._is_a_remedy)
            or (query.wanted is AnswerType.MANNER and not (self._says_how or query.wants_a_remedy))
            or (query.wanted is not AnswerType.TRUTH and is_warned_against(premise) and not has_negation(query.text))
            or "whether" in plain_words(premise.words.text)
            or self._only_introduces_it
            or self._is_left_blank
            or self._is_of_another_time
            or self._is_of_something_else
            or self._is_of_another_case
            or self._lacks_a_telling_word
            or self._is_of_a_headings_other_half
        )

    @property
    def _is_a_remedy(self) -> bool:
        labels = " ".join((*self.premise.words.scope.headings, *self.premise.words.scope.lead_ins))
        is_an_order = any(clause.is_instruction or clause.force.cues for clause in self.analysis.clauses)
        return is_an_order or not REMEDIES.isdisjoint(plain_words(labels))

    @property
    def _says_how(self) -> bool:
        text, _, form = self.premise.words
        is_an_order = any(clause.is_instruction for clause in self.analysis.clauses)
        return is_an_order or bool(self.premise.items) or form is Form.ROW or bool(_MEANS.search(text))

    @property
    def _only_introduces_it(self) -> bool:
        text, _, form = self.premise.words
        if self.premise.items:
            return False
        is_a_list = form is not Form.SENTENCE or bool(re.search(r"\w, \w|\w (?:and|or) \w", text))
        return self.analysis.points_on or (bool(re.search(LISTING, self._query.text.lower())) and not is_a_list)

    @property
    def _is_left_blank(self) -> bool:
        """Whether it is a row that has no words in a column that the question names."""
        text, scope, form = self.premise.words
        cells = zip(scope.columns.split(CELL_BREAK), text.split(CELL_BREAK), strict=False) if form is Form.ROW else ()
        blank = (set(stems(column)) for column, cell in cells if not any(map(str.isalnum, cell)))
        return any(column and column <= self._query.shares.keys() for column in blank)

    @property
    def _is_of_another_time(self) -> bool:
        """Whether it is an example, or tells of the past where the question asks about the present."""
        analysis, query = self.analysis, self._query
        is_past = analysis.is_over or (bool(analysis.clauses) and all(clause.is_past for clause in analysis.clauses))
        asks_for_one = not comparison.EXAMPLES.isdisjoint(plain_words(query.text))
        return (analysis.is_an_example and not asks_for_one) or (is_past and not query.is_of_the_past)

    @property
    def _is_of_something_else(self) -> bool:
        """Whether it is of staging and not production, say, or of a deputy, the other bound or reversed roles."""
        query = self._query
        asked, said = (terms_of_label(text).keys() for text in (query.text, self.premise.in_place))
        bounds = {bound for bound, cues in _BOUNDS.items() if not cues.isdisjoint(plain_words(query.text))}
        given = {value.bound for value in self.analysis.quantities} - {"exact"}
        return (
            are_contrasted(asked, said, asked, said)
            or has_another_object(query.text, self.analysis)
            or lacks_its_agent(query.text, self.analysis)
            or changes_direction(query.text, self.analysis)
            or has_a_qualifier(self.premise.words.text, query.text)
            or bool(bounds and given and bounds.isdisjoint(given))
            or (query.wanted in (AnswerType.ANYTHING, AnswerType.TRUTH) and is_reversed(query.text, self.analysis))
        )

    @property
    def _is_of_another_case(self) -> bool:
        """Whether its lead-in sets a case that the question doesn't, or it only says what the answer is not."""
        query, clauses = self._query, self.analysis.clauses
        cases = filter(None, map(circumstance_of, self.premise.words.scope.lead_ins))
        if any(self._strong.isdisjoint(self._matched(case)[1]) for case in cases):
            return True
        if query.wanted is AnswerType.TRUTH or has_negation(query.text):
            return False
        rule, *exception = _EXCEPTION.split(self.premise.in_place, 1)
        is_excepted = bool(exception) and bool((self._strong & self.exact) - self._matched(rule)[0])
        return is_excepted or (query.wanted is AnswerType.AGENT and all(clause.force.denied for clause in clauses))

    @property
    def _is_of_a_headings_other_half(self) -> bool:
        """Under "Vacation and sick leave", a sentence that names only sick leave says nothing of vacation."""
        text, scope, _ = self.premise.words
        said, unsaid = terms_of_text(text), self._strong - self._matched(text)[0]
        for label in (scope.title, *scope.headings):
            halves = [terms_of_text(half) for half in _COORDINATION.split(label)]
            asked = [half for half in halves if not half.isdisjoint(unsaid) and half.isdisjoint(said)]
            if asked and any(half and half <= said and half.isdisjoint(self._strong) for half in halves):
                return True
        return False

    @property
    def _lacks_a_telling_word(self) -> bool:
        """Whether a word that it lacks is more than the asker's way of putting it.

        It is if the documents use that word elsewhere, or if the question has the statement's own words for all the
        rest. The models are left to judge a long sentence, unless the answer is a yes or a no.
        """
        if self._query.wanted is not AnswerType.TRUTH and len(list(stems(self.premise.words.text))) > _SHORT:
            return False
        lacking, exact = self._strong - self.loose, self._strong & self.exact
        is_a_near_miss = len(lacking) == 1 and exact == self._strong & self.loose and len(exact) >= _TELLING
        return is_a_near_miss or any(self.share({word}) > _MAIN for word in lacking & self._query.familiar)

    def is_outdone_by(self, other: "Candidate") -> bool:
        """Whether the other says the same under a heading of the same page that has more of the question."""
        (text, scope, _), (other_text, other_scope, _) = self.premise.words, other.premise.words
        if scope.title != other_scope.title or self._matched(text)[0] != self._matched(other_text)[0]:
            return False
        ours, theirs = (self._matched(" ".join((*own.headings, *own.lead_ins)))[0] for own in (scope, other_scope))
        return ours < theirs

    def is_rivalled_by(self, other: "Candidate") -> bool:
        """Whether the other has as much of the question and gives another amount, as for another country."""
        has_as_much = self.exact <= other.exact and self.loose <= other.loose
        if not (self._query.wanted in MEASURED and self.loose and has_as_much and not other.missing_names):
            return False
        if not self._matched(self.premise.words.text)[1] <= self._matched(other.premise.words.text)[1]:
            return False
        pairs = [pair for pair in product(self.analysis.quantities, other.analysis.quantities) if are_comparable(*pair)]
        return bool(pairs) and not any(agree(*pair) for pair in pairs)


def candidates(query: Query, premises: Sequence[Premise]) -> list[Candidate]:
    found = (Candidate(query, premises, at) for at in range(min(len(premises), _LOOKED_AT)))
    return [candidate for candidate in found if candidate.is_eligible]


def answer(query: Query, premises: Sequence[Premise]) -> Answering:
    found = candidates(query, premises)
    related = (candidate for candidate in found if candidate.is_related or candidate.has_every_word)
    return choose(list(islice(related, 2)), found, lambda candidate: candidate.is_proved)


def choose(best_first: list[Candidate], every: list[Candidate], is_sure: Callable[[Candidate], bool]) -> Answering:
    """A second statement is part of a sure answer only if it is as good on every count."""
    if not best_first:
        return Answering()
    best, *others = best_first[:2]
    if rival := next(_rivals(best, every), None):
        return Answering(Fit.POSSIBLE, [best.at, rival.at])
    if is_sure(best) and best.gives_what_is_asked:
        sure = [best, *(other for other in others if is_sure(other) and other.gives_what_is_asked)]
        # A page's title has the question's words for all of its sections, and the nearer labels for only one.
        return Answering(Fit.SURE, [own.at for own in sure if not any(own.is_outdone_by(other) for other in sure)])
    return Answering(Fit.POSSIBLE, [best.at, *(other.at for other in others if other.loose >= best.loose)])


def _rivals(best: Candidate, every: list[Candidate]) -> Iterator[Candidate]:
    return (other for other in every if other is not best and best.is_rivalled_by(other))


@lru_cache(maxsize=64)
def _symbols(question: str) -> list[str]:
    return [token for token in _TOKEN.findall(question) if _IS_EXACT.search(token)]


def _plain(token: str) -> str:
    return re.sub(r"[-_]|^v(?=\d)", "", token.lower())


@lru_cache(maxsize=20_000)
def _tokens(text: str) -> frozenset[str]:
    """Each token as written, but for case and hyphens, and also joined to a number after it."""
    found = _TOKEN.findall(text)
    numbered = (token + following for token, following in pairwise(found) if following[0].isdigit())
    parts = (part for token in found if "-" in token for part in token.split("-"))
    return frozenset(map(_plain, (*found, *numbered, *parts)))
