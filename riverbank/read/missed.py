"""Finds the sentences that produced no fact, grouped by the phrase that a profile would need to extract them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from riverbank.extract.rules.fields import split_lines
from riverbank.extract.rules.phrases import Phrases
from riverbank.model.amounts import match_duration, match_money
from riverbank.model.dates import UnreadableValueError
from riverbank.model.document import Paragraph, Span, Table, Text, walk
from riverbank.model.terms import RDF_TYPE, iri
from riverbank.read.reader import Reader
from riverbank.results.reports import MissedSentence, MissedWording
from riverbank.sources.parse import parse
from riverbank.store.term_ids import term_id
from riverbank.text.lemmas import ends_in_s, is_past, is_verb, lemma
from riverbank.text.proper_names import join_names
from riverbank.text.tokens import END, Kind, Token, sentences
from riverbank.text.words import grammar

_NO_PHRASE = ""
# A miss: its span, its phrase, whether the profile has the phrase, and the range that its value suggests.
_Miss = tuple[Span, str, bool, str | None]


def missed_wordings(reader: Reader) -> list[MissedWording]:
    """Lists the phrases that are worth adding first, and among those the most frequent first."""
    phrases = {profile.digest: Phrases(profile) for profile in reader.pool.profiles}
    groups: dict[tuple[str, bool], list[tuple[str, str | None, MissedSentence]]] = defaultdict(list)
    for source in sorted(reader.session.sources.all_sources(), key=lambda source: source.path):
        text, profile, starts, ends = reader.session.upkeep.source_with_evidence(
            id=source.id, type=term_id(iri(RDF_TYPE))
        )
        reach = list(accumulate(ends, max))
        line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        for span, phrase, known, kind in _candidates(source.path, text, phrases[profile]):
            before = bisect_left(starts, span.end)
            if not before or reach[before - 1] <= span.start:
                sentence = MissedSentence(
                    source.path, bisect_right(line_starts, span.start), " ".join(text[slice(*span)].split())
                )
                groups[" ".join(map(lemma, phrase.split())), known].append((phrase, kind, sentence))
    wordings = []
    for (_, known), members in groups.items():
        phrase = Counter(phrase for phrase, _, _ in members).most_common(1)[0][0]
        kind = Counter(kind for _, kind, _ in members).most_common(1)[0][0]
        wordings.append(MissedWording(phrase, known, None if known else kind, [sentence for _, _, sentence in members]))
    return sorted(wordings, key=lambda one: (not one.phrase, not one.suggested_range, -len(one.sentences), one.phrase))


def _candidates(path: str, text: str, phrases: Phrases) -> Iterator[_Miss]:
    for block in (block for fragment in parse(path, text).fragments for block in walk(fragment.blocks)):
        if isinstance(block, Table):
            for row in block.rows[1:]:
                key, value = (
                    (row.cells[0], row.cells[-1]) if len(row.cells) == 2 else (block.rows[0].cells[-1], row.cells[-1])
                )
                yield _labelled(row.span, key.plain, value, phrases)
        elif isinstance(block, Paragraph):
            for line in split_lines(block.text, phrases):
                if line.value and line.value.plain and len(line.key.split()) <= 4:
                    yield _labelled(line.text.span(), line.key, line.value, phrases)
                    continue
                for tokens in sentences(line.text):
                    span = line.text.span(tokens[0].start, tokens[-1].end)
                    yield span, *_wording(join_names(tokens, line.text.plain), line.text.plain, phrases)


def _labelled(span: Span, key: str, value: Text, phrases: Phrases) -> _Miss:
    tokens = join_names(next(iter(sentences(value)), [END]), value.plain)
    return span, key.lower(), bool(phrases.for_label(key)), _range(tokens[0], value.plain) or "xsd:string"


def _wording(tokens: Sequence[Token], plain: str, phrases: Phrases) -> tuple[str, bool, str | None]:
    """Finds the first verb after a subject, with its preposition."""
    padded = [*tokens, END, END, END]
    for index, token in enumerate(tokens[1:], 1):
        word, before = token.word, tokens[index - 1]
        follows_subject = before.kind is Kind.NAME or before.word in grammar.AUXILIARIES | grammar.SUBJECT_PRONOUNS
        is_inflected = is_past(word) or (ends_in_s(word) and (follows_subject or is_verb(word)))
        if word in grammar.FUNCTION_WORDS or before.word in grammar.DETERMINERS:
            continue
        if is_inflected or (follows_subject and is_verb(word)):
            link = padded[index + 1].word if padded[index + 1].word in grammar.PREPOSITIONS else ""
            value = index + 1 + bool(link)
            value += padded[value].word == "the"
            known = any(one.tail[:1] == ((link,) if link else ()) for one in phrases.verbs.get(lemma(word), ()))
            return f"{word} {link}".strip(), known, _range(padded[value], plain)
    return _NO_PHRASE, False, None


def _range(value: Token, plain: str) -> str | None:
    try:
        if value is not END and match_money(plain, value.start):
            return "pgc:money"
        if value.kind is Kind.NUMBER and match_duration(plain, value.start):
            return "xsd:duration"
    except UnreadableValueError:
        return None
    if value.kind is Kind.DATE or re.fullmatch(r"(?:1[5-9]|20)\d\d", value.text):
        return "xsd:date"
    return {Kind.NUMBER: "xsd:decimal", Kind.NAME: "owl:Thing"}.get(value.kind)
