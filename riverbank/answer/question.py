"""What a question speaks of: entities by their names, predicates by their phrases, and its other words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from riverbank.answer.direction import NAMED, named_as_object
from riverbank.answer.lookup import with_aliases
from riverbank.answer.question_words import ASKING, EXPECTED_DATATYPES
from riverbank.answer.reader import Reader
from riverbank.extract.words.grammar import FUNCTION_WORDS
from riverbank.model.names import name_key
from riverbank.model.profile import Predicate, words_of
from riverbank.model.terms import iri
from riverbank.store.session import Session
from riverbank.store.terms import storable, term_id

_LONGEST_NAME = 12
_MOST_WORDS = 300
# Chinese and Japanese put no spaces between words, so each of their characters can start or end a name.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+[+#]*|\)")


@dataclass(frozen=True)
class Question:
    """Words are PostgreSQL's lexemes. `asked` leaves out the names, and `unmatched` the predicates' phrases too.

    `names` holds the entities that each name could be, and `predicates` the asked words that stand for each.
    For a predicate in `reversed`, the name is the object and the subject is asked for.
    """

    names: list[set[int]]
    entities: set[int]
    predicates: dict[int, set[str]]
    reversed: set[int]
    wants_a_reason: bool
    is_of_the_past: bool
    words: set[str]
    asked: set[str]
    unmatched: set[str]


def lexemes(session: Session, texts: Iterable[str]) -> list[set[str]]:
    return [set(words) for words in session.column("lexemes", texts=[storable(text) for text in texts])]


def read_question(reader: Reader, text: str) -> Question:
    text = storable(text)
    names, masked = _link_names(reader, text)
    rest = masked.replace(NAMED, " ")
    phrases = [(one, phrase) for one in reader.pool.predicates.values() for phrase in _phrases(one)]
    words, asked, asking, *wordings = lexemes(reader.session, [text, rest, ASKING, *(phrase for _, phrase in phrases)])
    matches = [
        (one, wording) for (one, _), wording in zip(phrases, wordings, strict=True) if wording and wording <= asked
    ]
    # "When was it founded?" asks for the date, not the founder.
    for opening, fits in EXPECTED_DATATYPES.items():
        if re.search(rf"\b(?:{opening})\b", rest, re.IGNORECASE):
            matches = [match for match in matches if fits(match[0])]
            break
    matched = {word for _, wording in matches for word in wording}
    predicates: dict[int, set[str]] = defaultdict(set)
    for predicate, wording in matches:
        predicates[term_id(iri(predicate.iri))] |= wording
    turned = named_as_object(masked, tuple(dict.fromkeys(one for one, _ in matches))) if matches else set()
    asked = (asked - asking) | matched
    return Question(
        names=names,
        entities=set().union(*names),
        predicates=dict(predicates),
        reversed={term_id(iri(name)) for name in turned},
        wants_a_reason=re.match(r"\s*why\b", text, re.IGNORECASE) is not None,
        is_of_the_past=re.search(r"\b(?:was|were|did|had|when|former|formerly|\d{4})\b", rest, re.I) is not None,
        words=(words - asking) | matched,
        asked=asked,
        unmatched=asked - matched,
    )


def _phrases(predicate: Predicate) -> tuple[str, ...]:
    return predicate.title, words_of(predicate.iri), *predicate.phrases, *predicate.inverse_phrases


def _link_names(reader: Reader, text: str) -> tuple[list[set[int]], str]:
    """The entities that each name in the text could be, longest names first, and the text with NAMED for each."""
    words = [found.span() for found in _WORD.finditer(text)][:_MOST_WORDS]
    spans = [(start, end) for at, (start, _) in enumerate(words) for _, end in words[at : at + _LONGEST_NAME]]
    stems = {span: name_key(text[slice(*span)]).stem for span in spans}
    stems = {span: stem for span, stem in stems.items() if not set(stem.split()) <= FUNCTION_WORDS}
    aliases = with_aliases(reader.pool, stems.values())
    named: dict[str, set[int]] = defaultdict(set)
    for name in reader.session.rows("names_by_lookup", stems={*stems.values(), *aliases}):
        named[name.lookup].add(name.entity)
        named[aliases.get(name.lookup, name.lookup)].add(name.entity)
    names: list[set[int]] = []
    for start, end in sorted((span for span in stems if stems[span] in named), key=lambda span: span[0] - span[1]):
        if "\0" not in text[start:end]:
            names.append(named[stems[start, end]])
            possessive = 2 if text[start:end].endswith(("'s", "’s")) else 0
            text = text[:start] + "\0" * (end - start - possessive) + text[end - possessive :]
    return names, re.sub("\0+", NAMED, text)
