"""Parses a claim that is given as a sentence, using the same rules extractor as for documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from riverbank.check.claim_triples import class_end, date_orders, name_end
from riverbank.check.propositions import ParsedPropositions, Proposition, PropositionEnd, Unread
from riverbank.extract.base import FragmentInContext
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.model.dates import DateOrder
from riverbank.model.document import Fragment, Paragraph, Span, Text
from riverbank.model.extraction import Candidate, Extraction, Name
from riverbank.model.literals import spell
from riverbank.model.profile.schema import DUTY_ROLES, Profile, Role
from riverbank.model.terms import RDF_TYPE, STRING, XSD, Term
from riverbank.model.words import quantities
from riverbank.read.reader import Reader
from riverbank.results.grades import ClaimState
from riverbank.retrieve.lexicon import Lexicon
from riverbank.retrieve.question import Question, read_question
from riverbank.text import negation
from riverbank.text.lemmas import ends_in_s, is_past, is_verb
from riverbank.text.stems import STOP_WORDS, stems, words
from riverbank.text.tokens import split_sentences
from riverbank.text.words import grammar, nouns, stance
from riverbank.text.words.questions import BROAD, DUTY, NARROWING

_WAS = r"\bwas\b"
_STAND_IN = re.compile(r"Xname([a-z])")
# A proposition with one of these roles only restates, more loosely, an exact one from the same sentence.
_LOOSE = (*DUTY_ROLES, Role.MINIMUM, Role.MAXIMUM, Role.DESCRIPTION)
SOMETHING = grammar.word_set("something someone somebody somewhere sometime unknown tbd")
_IDLE = (
    STOP_WORDS
    | negation.AS_SEARCHED
    | DUTY
    | grammar.PREPOSITIONS
    | (grammar.PLAIN_ADVERBS - grammar.word_set("only solely exclusively first"))
    | grammar.word_set("yes but don doesn didn isn wasn aren weren current former formerly year")
    | stance.HEDGE_ADVERBS
    | nouns.HONORIFICS
)
_IN_A_VALUE = {
    one
    for table in (quantities.MONTHS, quantities.NUMBERS, quantities.SCALES, quantities.TIME_UNITS, quantities.MEASURES)
    for one in table
} | {one for word in (*quantities.CURRENCY_WORDS, *quantities.CURRENCY_CODES) for one in word.lower().split()}


@lru_cache(maxsize=16)
def _rules(lexicon: Lexicon, order: DateOrder) -> RulesExtractor:
    """Builds an extractor that finds in sentences the predicates that documents give under a heading or a key."""
    predicates = [
        one.model_copy(update={"role": None}) if one.role in (Role.FIELD, Role.SECTION, Role.PRECONDITION) else one
        for one in lexicon.predicates.values()
    ]
    fields = ({key: getattr(one, key) for key in type(one).model_fields} for one in predicates)
    return RulesExtractor(Profile.model_validate({"name": "claims", "predicates": tuple(fields), "date_order": order}))


def _extract(lexicon: Lexicon, text: str, order: DateOrder) -> Extraction:
    whole = Span(0, len(text))
    fragment = Fragment(whole, text, (), None, (Paragraph(whole, Text(text, ((0, 0),))),))
    return _rules(lexicon, order).extract(FragmentInContext(fragment, "0", titled=False))


def read_sentence(reader: Reader, text: str) -> ParsedPropositions | Unread:
    text = " ".join(text.split())
    question = read_question(reader, text)
    attempts = [_Attempt(reader, question, text, {})]
    if masked := _masked(question):
        attempts.append(_Attempt(reader, question, *masked))
    readings = [reading for one in attempts if (reading := one.reading())] if not text.endswith("?") else []
    if not readings and not text.endswith("?") and re.search(_WAS, text):
        # In a document, "was the CEO" gives no fact without a date. As a claim, it refers to some past time.
        attempts.append(
            _Attempt(reader, question, re.sub(_WAS, "is", masked[0] if masked else text), masked[1] if masked else {})
        )
        readings = list(filter(None, [attempts[-1].reading()]))
    if not readings:
        return _unread(question, attempts[-1].found)
    return min(
        readings, key=lambda one: (sum(not said.subject.entities for said in one.propositions), len(one.left_over))
    )


def _masked(question: Question) -> tuple[str, dict[str, PropositionEnd]] | None:
    """Replaces each known name with a one-word placeholder, as the rules may not recognise a title as a name."""
    text, names = question.text, {}
    for letter, name in zip("abcdefgh", reversed([one for one in question.names if one.entities]), strict=False):
        start, end = question.words[name.place[0]].start, question.words[name.place[-1]].end
        end += text[end : end + 1] in (")", "!") and (text[end] == "!" or "(" in text[start:end])
        names[letter] = PropositionEnd(text[start:end], tuple(sorted(name.entities)))
        text = f"{text[:start]}Xname{letter}{text[end:]}"
    return (text, names) if names else None


class _Attempt:
    def __init__(self, reader: Reader, question: Question, text: str, names: dict[str, PropositionEnd]) -> None:
        self._reader, self._question, self._names = reader, question, names
        self._text = text[:1].upper() + text[1:] + "." * (text[-1:] not in ".!?")
        orders = date_orders(reader)[: 2 if re.search(r"\d[/.-]\d", text) else 1]
        self.found, *self._others = (_extract(question.lexicon, self._text, order) for order in orders)

    def reading(self) -> ParsedPropositions | None:
        candidates = [one for one in self.found.candidates if one.predicate != RDF_TYPE]
        propositions = list(dict.fromkeys(map(self._proposition, candidates)))
        predicates = self._question.lexicon.predicates
        exact = [one for one in propositions if predicates[one.predicate].role not in _LOOSE] + list(self._typed())
        if exact and len(self._left_over(exact)) <= len(self._left_over(propositions)):
            propositions = exact
        return (
            ParsedPropositions(propositions, self._left_over(propositions), sorted(self._question.plain & NARROWING))
            if propositions
            else None
        )

    def _typed(self) -> Iterator[Proposition]:
        found = re.fullmatch(r"(.+?) (?:is|was) (not )?an? ([\w -]+)\.", self._text)
        if found and (kind := class_end(self._reader, found[3])):
            yield Proposition(self._end(Name(found[1])), RDF_TYPE, kind, denied=bool(found[2]))

    def _proposition(self, candidate: Candidate) -> Proposition:
        value = self._end(candidate.object)
        if isinstance(candidate.object, Term) and candidate.object.datatype != STRING:
            twins = (
                one.object
                for other in self._others
                for one in other.candidates
                if isinstance(one.object, Term)
                and replace(one, object=candidate.object) == candidate
                and one not in self.found.candidates
            )
            terms = tuple(dict.fromkeys((candidate.object, *twins)))
            value = PropositionEnd(" or ".join(map(spell, terms)), terms=terms)
        return Proposition(
            self._end(candidate.subject),
            candidate.predicate,
            value,
            candidate.denied,
            candidate.modality,
            (candidate.valid_from, candidate.valid_until),
            self._question.is_of_the_past,
        )

    def _end(self, end: Name | Term) -> PropositionEnd:
        written = end.text if isinstance(end, Name) else end.lexical
        if isinstance(end, Name) and (found := _STAND_IN.fullmatch(written)) and found[1] in self._names:
            return self._names[found[1]]
        written = _STAND_IN.sub(lambda found: self._names.get(found[1], PropositionEnd(found[0])).written, written)
        return (
            name_end(self._reader, written)
            if isinstance(end, Name)
            else PropositionEnd(written, terms=(end._replace(lexical=written),))
        )

    def _left_over(self, propositions: list[Proposition]) -> list[str]:
        question = self._question
        said = {stem for one in propositions for stem in stems(f"{one.subject.written} {one.value.written}")}
        for step in question.steps:
            if any(one.predicate in step.predicates for one in propositions):
                said |= question.stems(list(step.place))
        said.update(*(question.lexicon.stems.get(one.predicate, ()) for one in propositions))
        is_measured = any(
            any(one.period) or any(term.datatype not in ("", STRING) for term in one.value.terms)
            for one in propositions
        )
        # A predicate that holds a year says nothing of the month.
        is_a_year = any(term.datatype == XSD + "gYear" for one in propositions for term in one.value.terms)
        in_a_value = _IN_A_VALUE.difference(quantities.MONTHS if is_a_year else ())
        starts = {one.place.start for one in question.names}
        return [
            word.text
            for at, word in enumerate(question.words)
            if word.stem not in said
            and word.plain not in _IDLE
            and not (is_measured and (word.plain in in_a_value or word.plain[0].isdigit()))
            and not (word.plain in nouns.THINGS and at + 1 in starts)
        ]


def _unread(question: Question, found: Extraction) -> Unread:
    parts = question.words
    known = [question.written(one.place) for one in question.names if one.entities]
    in_steps = {at for step in question.steps for at in step.place}
    rest = [at for at in question.free if at not in in_steps and parts[at].plain not in _IDLE | SOMETHING]
    if question.text.endswith("?") or not parts:
        missing = "It is a question, and claims nothing." if parts else "It has no words."
        return Unread(ClaimState.PERCEIVED if known else ClaimState.UNDETERMINED, missing)
    if question.steps and len(question.names) == 1 and all(parts[at].plain in BROAD for at in rest):
        name = question.names[0]
        about = (
            PropositionEnd(question.written(name.place), tuple(sorted(name.entities))),
            tuple(sorted(question.predicates)),
        )
        return Unread(ClaimState.EVIDENCED_INCOMPLETE, "The value is missing.", about)
    verb = _verb(question)
    if parts[0].plain in grammar.SUBJECT_PRONOUNS or (verb is None and question.steps and not question.names):
        return Unread(ClaimState.UNDETERMINED, "The subject is missing: name it.")
    if verb is None:
        if known:
            return Unread(ClaimState.PERCEIVED, f"It names {' and '.join(known)}, and says nothing of that.")
        return Unread(ClaimState.UNDETERMINED, "A subject that the store knows, a predicate and a value are missing.")
    if not any(not step.is_reworded for step in question.steps):
        return Unread(ClaimState.SCOPE_BOUNDARY, "Undecided: no document plainly says this or contradicts it.")
    for rejection in (one for one in found.rejections if one.subject and '"' in one.reason):
        return Unread(ClaimState.EPISTEMIC_STATE_NEEDED, f"It can't be compared with a fact: {rejection.reason}.")
    titles = " or ".join(sorted(f"“{question.lexicon.predicates[one].title}”" for one in question.predicates))
    return Unread(ClaimState.UNDETERMINED, f"Undecided: as a fact of the kind {titles}, it lacks a subject or a value.")


def _verb(question: Question) -> int | None:
    """Returns the position of the first verb that has a subject before it and more words after it."""
    parts = question.words
    after_a_name = {one.place.stop for one in question.names}
    for at in question.free:
        plain = parts[at].plain
        has_more = any(word.plain not in STOP_WORDS for word in parts[at + 1 :])
        is_finite = plain in grammar.FINITE or (is_verb(plain) and (ends_in_s(plain) or is_past(plain)))
        is_inflected = at in after_a_name and (is_past(plain) or (ends_in_s(plain) and has_more))
        if any(word.plain not in STOP_WORDS for word in parts[:at]) and (is_inflected or (is_finite and has_more)):
            return at
    return None


def split_claims(text: str) -> list[str]:
    """Splits a file into claims. A line holds a triple or sentences, and a sentence may continue on the next line."""
    claims = []
    for line in re.sub(r"(?<![.!?\n>\"])[ \t]*\n[ \t]*(?=[a-z]+ (?![^\n]*\|))", " ", text).split("\n"):
        line = re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s+", "", line).strip()
        if "|" in line or line.startswith("<") or line.endswith(" ."):
            claims.append(line)
        elif words(line) and not line.startswith("#"):
            claims += split_sentences(line)
    return claims
