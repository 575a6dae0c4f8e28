"""Reads labelled values: `Key: value` lines, front matter, table cells and list items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from riverbank.extract.rules.blanks import blank_text, is_code
from riverbank.extract.rules.coreference import Referent
from riverbank.extract.rules.findings import STRUCTURE, Findings
from riverbank.extract.rules.noun_phrases import NounPhrases, ParseSetting, ValuePhrase
from riverbank.extract.rules.phrases import Phrases, Sense
from riverbank.extract.rules.sentences import SentenceReader
from riverbank.model.dates import UnreadableValueError
from riverbank.model.document import Span, Text
from riverbank.model.extraction import Name
from riverbank.model.names import fold, tidy
from riverbank.model.profile.schema import Predicate, Role
from riverbank.model.terms import STRING, literal
from riverbank.text.factuality import Factuality, factuality_of, read_remark
from riverbank.text.hedges import has_hedge
from riverbank.text.tokens import Kind, Token
from riverbank.text.words import grammar, stance

_KEY = re.compile(r"([^\s:：][^:：\n]{0,48}?)\s*(?::(?=\s|$)|：)")
_COLUMN_GAP = re.compile(r" {3,}")
_LEADING = stance.HEDGE_ADVERBS | grammar.FORMERLY | {"not", "no", "longer", "currently", "in", "on", "every"}
_LONGEST_KEYWORD = 3


class Line(NamedTuple):
    """Part of a paragraph. `key` and `value` are set where it has the form `Key: value`."""

    text: Text
    key: str = ""
    value: Text | None = None


def split_lines(text: Text, phrases: Phrases) -> Iterator[Line]:
    """Cut a paragraph at its `Key: value` lines. Any other line break is only wrapping."""
    plain = text.plain
    label = plain.partition("\n")[0]
    if (
        any(sense.predicate.role in (Role.SECTION, Role.FIELD) for sense in phrases.for_label(label))
        and ":" not in label
    ):
        yield Line(text, label, text.cut(len(label)))  # the line acts as a heading without the markup
        return
    starts = [0]
    is_field = False
    position = 0
    for line in plain.split("\n"):
        key = _KEY.match(line)
        colon = position + len(key[0]) - 1 if key else -1
        in_code = any(mark.kind == "code" and mark.start < colon < mark.end for mark in text.marks)
        keyed = key is not None and not in_code and (position == 0 or is_field or bool(phrases.for_label(key[1])))
        if position and (
            keyed or (is_field and not line[:1].islower() and not plain[:position].rstrip().endswith((",", ":")))
        ):
            starts.append(position)
        # Once a value has wrapped, a capital at the start of a line no longer marks the end of the value.
        is_short_or_known = key is not None and (len(line) < 60 or bool(phrases.for_label(key[1])))
        is_field = starts[-1] == position and keyed and is_short_or_known
        position += len(line) + 1
    for start, stop in zip(starts, [*starts[1:], len(plain)], strict=True):
        part = text.cut(start, stop) if len(starts) > 1 else text
        key = _KEY.match(part.plain)
        if key and not any(mark.kind == "code" and mark.start < key.end() - 1 < mark.end for mark in part.marks):
            value = part.cut(key.end())
            gap = _COLUMN_GAP.search(value.plain)
            yield Line(part, key[1], value.cut(0, gap.start()) if gap else value)
        elif part.plain:
            yield Line(part)


def flat(text: Text) -> str:
    """Returns the text on one line. Adds each link's target, unless it is an anchor or the text already shows it."""
    pieces, cursor = [], 0
    for mark in text.marks:
        if mark.kind == "link" and mark.end >= cursor and mark.target[:1] != "#" and mark.target not in text.plain:
            pieces += [text.plain[cursor : mark.end], f" ({mark.target})"]
            cursor = mark.end
    return tidy("".join([*pieces, text.plain[cursor:]]))


class FieldReader:
    def __init__(self, context: ParseSetting, sentences: SentenceReader, findings: Findings) -> None:
        self._context = context
        self._sentences = sentences
        self._findings = findings

    def read(
        self,
        owner: Name | None,
        senses: Sequence[Sense],
        value: Text,
        span: Span,
        frame: Factuality,
        *,
        warn: bool = False,
    ) -> bool:
        """Read one value for whichever of the senses it fits. False if it fits none."""
        tokens = [token for sentence in self._sentences.split(value) for token in sentence]
        self._sentences.note_names(tokens)
        if owner is None:
            for sense in senses:
                self._findings.reject(None, sense.predicate, span, "it is unclear what it is said of")
            return False
        reasons: dict[str, tuple[Predicate, UnreadableValueError]] = {}
        found = False
        for sense in senses:
            predicate = sense.predicate
            if predicate.datatype == STRING and not (sense.inverse or predicate.values) and is_code(value):
                # `None` and `[]` are values, and no word in code hedges or denies.
                self._findings.state(owner, predicate.iri, literal(value.plain), span, STRUCTURE, frame)
                found = True
                continue
            is_listed = any(fold(known) == fold(value.plain) for known in predicate.values)
            if not is_listed and not sense.inverse and (blank := blank_text(value, predicate)):
                self._findings.gap(owner, predicate, span, blank)
                found = True
                continue
            try:
                found |= self._read_sense(owner, sense, value, tokens, span, frame)
                misfit = f'"{tidy(value.plain)[:60]}" is not a value of {predicate.title}'
                reasons[predicate.iri] = predicate, UnreadableValueError(misfit)
            except UnreadableValueError as error:
                reasons[predicate.iri] = predicate, error
        if not found:
            for predicate, reason in reasons.values():
                self._findings.reject(owner, predicate, span, str(reason), warn=warn or reason.can_be_mended)
        has_date = any(one.kind is Kind.DATE for token in tokens for one in (token, *token.inner))
        if has_date and any(sense.predicate.values for sense in senses):
            for predicate in self._context.phrases.dated:
                self._findings.reject(owner, predicate, span, "it is unclear what this is the date of")
        return found

    def refuse(
        self, owner: Name | None, senses: Sequence[Sense], span: Span, reason: str, *, warn: bool = True
    ) -> None:
        for sense in senses:
            self._findings.reject(owner, sense.predicate, span, reason, warn=warn)

    def _read_sense(
        self, owner: Name, sense: Sense, value: Text, tokens: list[Token], span: Span, frame: Factuality
    ) -> bool:
        predicate = sense.predicate
        if predicate.datatype == STRING and predicate.role in (Role.SECTION, Role.PRECONDITION, Role.ERROR_PATH):
            # The whole text is the value, including any hedges.
            self._findings.state(owner, predicate.iri, literal(flat(value)), span)
            return True
        if tokens and tokens[0].word == "see":
            return False
        start = 0
        while start < len(tokens) - 1 and tokens[start].word in _LEADING:
            start += 1
        if predicate.datatype == STRING and not sense.inverse:
            start = start if has_hedge(tokens[:start]) else 0
            values = self._string(predicate, value, tokens, start)
        else:
            values = self._values(sense, value, tokens, start)
        if not values:
            return False
        span_of_values = range(values[0].tokens.start, values[-1].tokens.stop)
        unsure = tokens[-1].word == "?"
        stated = tokens[: len(tokens) - unsure] or tokens
        if len(values) > 1 and stated[-1].inner:
            stated = stated[:-1]  # a parenthetical applies only to the value just before it
        wording = factuality_of(stated, span_of_values.start, span_of_values, predicate).within(frame)
        for one in values:
            held = one.value.name if isinstance(one.value, Referent) else one.value
            if held is not None:
                remark = read_remark(tokens[one.tokens.stop].inner if one.tokens.stop < len(tokens) else [])
                own = replace(wording.within(remark), hedged=wording.hedged or remark.hedged or unsure or one.hedged)
                if remark.valid_from or remark.valid_until:
                    own = replace(own, valid_from=remark.valid_from, valid_until=remark.valid_until)
                self._findings.relate(owner, sense, held, span, STRUCTURE, own)
        return True

    def _values(self, sense: Sense, value: Text, tokens: list[Token], start: int) -> list[ValuePhrase]:
        sentence = NounPhrases(tokens, value.plain, self._context)
        loose = Sense(sense.predicate.model_copy(update={"common_nouns": True}), sense.inverse)
        values = sentence.values(start, loose if not sense.predicate.common_nouns else sense, commas_suffice=True)
        if not values:
            return []
        end = sentence.past_asides(values[-1].tokens.stop)
        if not isinstance(values[0].value, Referent):
            end += sentence.is_content(end) and sentence.at(end).kind is Kind.WORD  # "250 people"
            another = sentence.word(end) in (",", "and", ";") and sentence.at(end + 1).kind in (Kind.NUMBER, Kind.DATE)
            has_a_rival = any(token.word in (";", "or") for token in tokens[end:-1])
            return [] if another or has_a_rival else values
        rest = [token for token in tokens[end:] if token.kind is not Kind.MARK]
        is_whole = not rest or rest[0].word in ("since", "until", "from", *stance.HEDGE_ADVERBS)
        return values if is_whole or sentence.word(end) in (",", "—", "–", "<", ".") else []

    @staticmethod
    def _string(predicate: Predicate, value: Text, tokens: list[Token], start: int) -> list[ValuePhrase]:
        stop = len(tokens)
        while stop - 1 > start and (tokens[stop - 1].word in (".", "?") or has_hedge(tokens[stop - 1].inner)):
            stop -= 1
        if stop <= start:
            return []
        written = tidy(value.plain[tokens[start].start : tokens[stop - 1].end])
        if predicate.values:
            folded = fold(written)
            fitting = [known for known in predicate.values if re.match(rf"{re.escape(fold(known))}(?![\w+#])", folded)]
            if fitting:
                first = max(fitting, key=len)
                later = re.findall(r"(?<=[,;.] )(?:\w+ ){0,2}\w+|(?<=[-=]> )\w+|(?<=→ )\w+", folded[len(first) :])
                others = {fold(known) for known in predicate.values} - {fold(first)}
                if predicate.functional and others.intersection(" ".join(later).split()):
                    raise UnreadableValueError(f'"{written[:60]}" is ambiguous: give one {predicate.title}', mend=True)
                return [ValuePhrase(literal(first), range(start, stop), folded[len(first) :].startswith(" or "))]
            if stop - start > _LONGEST_KEYWORD:
                return []
        return [ValuePhrase(literal(written), range(start, stop))]
