"""Grounds a proposal: finds its quote, subject and value in the text, reads its factuality, and makes a candidate."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from riverbank.extract.gate.attachment import has_foreign_negation, misattached
from riverbank.extract.gate.scene import Found, Scene, with_its_closing
from riverbank.extract.gate.segments import Segment
from riverbank.extract.gate.stated_values import stated_values
from riverbank.extract.rules.blanks import blank_text
from riverbank.extract.rules.findings import HEDGED
from riverbank.extract.vocabulary import Vocabulary
from riverbank.model import literals
from riverbank.model.dates import DateOrder, UnreadableValueError
from riverbank.model.document import Span, Text
from riverbank.model.extraction import Candidate, Gap, Name, Proposal, Rejection
from riverbank.model.names import fold, tidy
from riverbank.model.profile.schema import DUTY_ROLES, Predicate, Profile, Role, words_of
from riverbank.model.status import Attribution, Modality
from riverbank.model.terms import STRING, Term, literal
from riverbank.model.words.names import COUNTRIES
from riverbank.text.clause_scopes import ClauseScopes
from riverbank.text.factuality import Factuality, factuality_of
from riverbank.text.lemmas import is_past, is_present_participle, is_verb
from riverbank.text.loose_match import is_unspaced, letters_of
from riverbank.text.proper_names import names_among
from riverbank.text.words import grammar

_LONGEST_NAME, _LONGEST_SHOWN = 16, 200
# For these roles the whole text is the value, including any hedges.
_WHOLE_TEXTS = (Role.SECTION, Role.PRECONDITION, Role.COMMAND)


class _UnsupportedError(Exception):
    """A proposal could not be grounded. If several attempts fail, the one with the highest `stage` is reported."""

    def __init__(self, reason: str, stage: int = 0, subject: Name | None = None) -> None:
        super().__init__(reason)
        self.stage, self.subject = stage, subject


def ground(proposal: Proposal, scene: Scene, profile: Profile, vocabulary: Vocabulary) -> Candidate | Gap | Rejection:
    segments = scene.quoted(proposal.quote, proposal.near)
    predicate = vocabulary.predicate(proposal.predicate, proposal.value)
    if predicate is None:
        fault = _UnsupportedError("its predicate is not in the profile")
    elif not segments:
        fault = _UnsupportedError(f'its quote is not in the fragment: "{_shown(proposal.quote)}"')
    else:
        faults = []
        for segment in segments:
            try:
                return _Grounding(proposal, predicate, segment, scene, profile).result()
            except _UnsupportedError as error:
                faults.append(error)
        fault = max(faults, key=lambda error: error.stage)
    whole = scene.passage.fragment.span
    start, end = (segments[0].span.start, segments[-1].span.end) if segments else whole
    title = predicate.title if predicate else _shown(proposal.predicate)
    claim = f"{_shown(proposal.subject)} — {title}: {'not ' * bool(proposal.denied)}{_shown(proposal.value)}"
    span = Span(start - whole.start, end - whole.start)
    return Rejection(fault.subject, predicate.iri if predicate else None, span, str(fault), claim=claim)


def _shown(text: str) -> str:
    return tidy(text[:_LONGEST_SHOWN]) + "…" * (len(text) > _LONGEST_SHOWN)


class _Grounding:
    """One attempt to ground a proposal in one segment."""

    def __init__(
        self, proposal: Proposal, predicate: Predicate, segment: Segment, scene: Scene, profile: Profile
    ) -> None:
        self._proposal, self._predicate, self._statement = proposal, predicate, segment
        self._scene, self._profile = scene, profile
        self._start, self._end = segment.span
        self._approximate = False

    def result(self) -> Candidate | Gap:
        proposal, predicate, segment, scene = self._proposal, self._predicate, self._statement, self._scene
        if segment.form == "code" and predicate.role not in _WHOLE_TEXTS:
            raise _UnsupportedError("its quote is code")
        stated = scene.stated(proposal.subject, segment, predicate)
        is_listed = fold(proposal.value) in map(fold, predicate.values)
        blank = None if is_listed else blank_text(Text(proposal.value, ((0, 0),)), predicate)
        value, place = self._text(None) if blank else self._value(stated.place if stated else None)
        found = stated or scene.implied(proposal.subject, segment, place, predicate.domain)
        if not found or _is_only_grammar(found.written):
            raise _UnsupportedError("its subject is not in its quote or its headings", 2)
        subject = self._name(found, is_person=predicate.domain_kind == "person")
        span = Span(self._start - scene.origin, self._end - scene.origin)
        if blank:
            return Gap(subject, predicate.iri, span, blank)
        if found.place and place and found.place.start < place.end and place.start < found.place.end:
            raise _UnsupportedError("its subject and its value are the same words", 3)

        wording = self._wording([one for one in (found.place, place) if one])
        ends = [segment.tokens_at(one) if one else range(0) for one in (found.place, place)]
        is_prose = segment.form == "sentence" and predicate.role not in _WHOLE_TEXTS
        is_checked = is_prose and not wording.denied
        if fault := wording.void or (misattached(segment.tokens, ends[0], ends[1], predicate) if is_checked else ""):
            raise _UnsupportedError(fault, 4, subject)
        is_unread = is_prose and has_foreign_negation(segment.tokens)
        if is_unread:
            wording = replace(wording, denied=bool(proposal.denied))
        if proposal.denied is not None and proposal.denied != wording.denied:
            raise _UnsupportedError(
                "its quote denies it" if wording.denied else "its quote does not deny it", 4, subject
            )
        hedged = wording.hedged or self._approximate
        attribution = proposal.attribution
        return Candidate(
            subject,
            predicate.iri,
            value,
            span,
            min(proposal.score, HEDGED) if hedged or is_unread else proposal.score,
            denied=wording.denied,
            modality=proposal.modality or Modality.IS if wording.modality is Modality.IS else wording.modality,
            hedged=hedged,
            attribution=Attribution.OPINION if wording.opinion else attribution,
            level=proposal.level,
            basis=proposal.basis,
            reasoning=proposal.reasoning,
            valid_from=wording.valid_from,
            valid_until=wording.valid_until,
            needs=proposal.needs,
        )

    def _name(self, found: Found, *, is_person: bool) -> Name:
        if found.since is not None and not found.place:
            self._start = min(self._start, found.since)
        return self._scene.name(found.written, is_person=is_person)

    def _value(self, subject: Span | None) -> tuple[Name | Term, Span | None]:
        datatype = self._predicate.datatype
        if datatype is None:
            return self._thing(subject)
        return self._text(subject) if datatype == STRING else self._literal(datatype)

    def _thing(self, subject: Span | None) -> tuple[Name, Span | None]:
        predicate, segment, scene, wanted = self._predicate, self._statement, self._scene, self._proposal.value
        found = scene.stated(wanted, segment, predicate, subject)
        if not found and subject:
            found = scene.implied(wanted, segment, subject._replace(start=0), predicate.range)
        if not found or _is_only_grammar(found.written):
            raise _UnsupportedError("its value is not in its quote", 1)
        written, place = fold(found.written), found.place
        is_named = (
            not place
            or is_unspaced(written)
            or any(one.start < place.end and place.start < one.end for one in names_among(segment.tokens))
        )
        kind = predicate.range_kind
        if (
            len(written.split()) > _LONGEST_NAME
            or written in (predicate.title.lower(), words_of(predicate.range or ""))
            or not (is_named or (predicate.common_nouns and kind != "place"))
            or (kind == "person" and written in COUNTRIES)
        ):
            raise _UnsupportedError("its value is not in the predicate's range", 3)
        return self._name(found, is_person=kind == "person"), place

    def _text(self, subject: Span | None) -> tuple[Term, Span | None]:
        predicate, segment, wanted = self._predicate, self._statement, self._proposal.value.strip()
        listed = {fold(one): one for one in predicate.values}
        if listed and fold(wanted) not in listed:
            raise _UnsupportedError("its value is not one of the predicate's values", 3)
        plain = segment.text.plain
        if place := min(segment.letters.find(wanted), key=lambda place: place == subject, default=None):
            # Punctuation can change a command or a version, so the text's own is kept.
            written = wanted if wanted in plain else tidy(plain[slice(*with_its_closing(plain, place, ""))])
            if predicate.role in DUTY_ROLES and written.split()[0].istitle():  # an order's verb
                written = written[0].lower() + written[1:]
            return literal(listed.get(fold(wanted), written)), place
        longer = self._scene.quoted(wanted, segment.own.start - self._scene.origin)
        if predicate.role not in _WHOLE_TEXTS or not longer or longer[0] is not segment:
            raise _UnsupportedError("its value is not in its quote", 1)
        self._end = longer[-1].span.end
        return literal("\n".join(tidy(one.text.plain) for one in longer)), None

    def _literal(self, datatype: str) -> tuple[Term, Span | None]:
        """Takes the value from the text, so that a model can't make it more precise than it was written."""
        predicate, order = self._predicate, self._profile.date_order
        orders: tuple[DateOrder, ...] = (order,) if order else ("dmy", "mdy")
        meant = list(self._readings(datatype, orders))
        if not meant:
            raise _UnsupportedError("its value is not in the predicate's range", 1)
        stated = [value for one in orders for value in stated_values(self._statement, predicate, one)]
        for value in sorted(stated, key=lambda value: value.term not in meant):
            if any(literals.entails(value.term, one) or literals.entails(one, value.term) for one in meant):
                self._approximate = value.approximate
                return value.term, value.place
        if datatype == literals.BOOLEAN and not stated and meant[0].lexical == "true":
            place = next(self._statement.letters.find(predicate.title.split()[-1]), None)
            if place:
                return meant[0], place
        raise _UnsupportedError("its value is not in its quote", 1)

    def _readings(self, datatype: str, orders: tuple[DateOrder, ...]) -> Iterator[Term]:
        written = self._proposal.value.replace("_", " ").strip(" \"'")
        with suppress(UnreadableValueError):
            if value := literals.match_value(written, 0, datatype, orders[0], self._predicate.unit):
                yield value.term

    def _wording(self, places: list[Span]) -> Factuality:
        segment, tokens = self._statement, self._statement.tokens
        if self._predicate.role in _WHOLE_TEXTS[:2] or segment.form == "code":
            return Factuality(void=segment.frame.void)
        ends = sorted(filter(None, map(segment.tokens_at, places)), key=lambda end: end.start)
        last = ends[-1]
        clauses = ClauseScopes(tokens)
        clause = clauses.owner[last.start].tokens
        # The verb is between the subject and the value, or after whichever one opens the sentence.
        around = [at for at in clause if at < last.start][::-1] or [at for at in clause if at >= last.stop]
        verbs = (at for at in around if _is_like_a_verb(tokens[at].word))
        wording = factuality_of(tokens, next(verbs, last.start), last, self._predicate)
        either = any(tokens[at].word == "or" for at in (last.start - 1, last.stop) if 0 <= at < len(tokens))
        return replace(wording, hedged=wording.hedged or (either and not wording.denied)).within(segment.frame)


def _is_like_a_verb(word: str) -> bool:
    return word not in grammar.FUNCTION_WORDS and (is_past(word) or is_present_participle(word) or is_verb(word))


def _is_only_grammar(written: str) -> bool:
    """Whether the text has only function words. "It" names nothing, but "IT" and "US" do."""
    words = re.findall(r"\w+", written.lower())
    return not letters_of(written) or (grammar.FUNCTION_WORDS.issuperset(words) and not written.isupper())
