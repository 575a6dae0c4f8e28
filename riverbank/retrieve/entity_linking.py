"""Entity linking: finds the names in a question or a claim, and links them to entities and fragments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from riverbank.model.names import bounded, legal_form, name_key
from riverbank.read.reader import Reader
from riverbank.retrieve.lexicon import Lexicon
from riverbank.store.queries.search import HandleMatch
from riverbank.text.handles import EXACT, handle, handles_of
from riverbank.text.proper_names import find_names
from riverbank.text.stems import ACRONYMS, STOP_WORDS, Word
from riverbank.text.words.grammar import ARTICLES, FUNCTION_WORDS
from riverbank.text.words.nouns import DEMONYMS, HONORIFICS, OFFICES
from riverbank.text.words.questions import ASKING, BROAD, COMPARING, DOCUMENTS, OF_TIME

_LONGEST_NAME = 20
_SYMBOL = re.compile(r"\+|#|^\.|\d+(?:\.\d+)+")
_GOES_ON = re.compile(r"(?<=\d)\.\d")
_COMMON = FUNCTION_WORDS | STOP_WORDS | ASKING | BROAD | COMPARING | DOCUMENTS | OF_TIME
_OUTSIDE_A_NAME = _COMMON - BROAD


@dataclass
class LinkedName:
    """A name in the text. `place` is its word range. `entities` match it exactly, and `guesses` match it loosely.

    `about` maps each fragment that is about the name to its source and the strength of the match.
    """

    place: range
    entities: set[int] = field(default_factory=set)
    guesses: set[int] = field(default_factory=set)
    about: dict[int, tuple[int, float]] = field(default_factory=dict)

    def add(self, row: HandleMatch, share: float = 1) -> None:
        strength = row.strength * share
        if row.entity is not None:
            (self.entities if strength > EXACT - 0.01 else self.guesses).add(row.entity)
        if row.fragment is not None and row.source is not None:
            self.about[row.fragment] = max((row.source, strength), self.about.get(row.fragment, (0, 0)))


def link_names(reader: Reader, lexicon: Lexicon, text: str, words: list[Word]) -> list[LinkedName]:
    """Returns the names in text order. A capitalised name that the store doesn't have is returned with no entity."""
    capitals = _capitals(words, lexicon)
    spans = {span: _keys(key, text, words, span, lexicon) for span, key in _spans(words, capitals, lexicon)}
    runs = {
        run: handles_of(text[words[run[0]].start : words[run[-1]].end]) for run in _runs(text, words, capitals, lexicon)
    }
    wanted = set[str]().union(*spans.values(), *runs.values())
    rows: dict[str, list[HandleMatch]] = defaultdict(list)
    for row in reader.named_by(wanted):
        rows[row.handle].append(row)

    names: list[LinkedName] = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (-len(span), -len(capitals.intersection(span)), span.start)):
        found = [row for key in spans[span] for row in rows.get(key, ())]
        found = _as_written(found, text, words[span.start].start, words[span.stop - 1].end)
        if found and _is_a_relation(words, span, found, lexicon):
            continue
        if found and capitals and capitals.isdisjoint(span) and _is_one_word(words, span):
            found = [
                row for row in found if row.written[:1].islower() or (row.fragment is not None and row.strength > 0.8)
            ]
        if found and taken.isdisjoint(span):
            form = legal_form(words[span.stop].text) if span.stop < len(words) else None
            names.append(_named(range(span.start, span.stop + bool(form)), found, form))
            taken.update(names[-1].place)
    for run, handles in runs.items():
        inside = [one for one in names if not set(one.place).isdisjoint(run)]
        if capitals.intersection(run) <= taken and len(inside) < 2:
            if len(inside) == 1 and not inside[0].about:
                _add_guesses(inside[0], handles, rows)
            continue
        # "Acme Robotics" is not Acme, though it may be a variant of another known name.
        if all(run.start <= one.place.start and one.place.stop <= run.stop + 1 for one in inside):
            names = [*(one for one in names if one not in inside), whole := LinkedName(run)]
            _add_guesses(whole, handles, rows)
            if not whole.about and _describes(words, run, inside, lexicon):
                names = [*names[:-1], inside[-1]]
            elif not whole.about:
                whole.about = {key: (at, 0.5 * sure) for one in inside for key, (at, sure) in one.about.items()}
    return sorted(names, key=lambda one: one.place.start)


def _keys(key: str, text: str, words: list[Word], span: range, lexicon: Lexicon) -> list[str]:
    """The handles to look a span up by. An entity's has "and" for an ampersand, and a heading's has nothing."""
    written = text[words[span.start].start : words[span.stop - 1].end]
    keys = [key, handle(written.replace("&", " and "))] if "&" in written else [key]
    return [one for own in keys for one in lexicon.aliases.get(own, (own,))]


def _as_written(rows: list[HandleMatch], text: str, start: int, end: int) -> list[HandleMatch]:
    """A handle has no symbols, so this parts S24+ from S24, .NET from Net, and 3.1 from 31."""
    start -= bool(re.search(r"(?:^|\s)\.$", text[max(0, start - 2) : start]))
    if _GOES_ON.match(text, end):  # it is the "Python 3" of "Python 3.1"
        return []
    written = _SYMBOL.findall(text[start : end + (text[end : end + 1] == "+")])
    others = {row.entity for row in rows if row.written and _SYMBOL.findall(row.written) != written}
    others -= {row.entity for row in rows if row.written and _SYMBOL.findall(row.written) == written}
    return [row for row in rows if row.entity not in others]


def _is_a_relation(words: list[Word], span: range, rows: list[HandleMatch], lexicon: Lexicon) -> bool:
    """Whether the span is like "the CEO of Altex", which a sentence may open with but which names no entity."""
    own = [words[at] for at in span]
    is_a_phrase = any(one.stem in lexicon.vocabulary and other.plain == "of" for one, other in pairwise(own))
    return is_a_phrase and not any(row.written or row.strength == 1 for row in rows)


def entities_named(reader: Reader, lexicon: Lexicon, name: str) -> set[int]:
    """Returns the entities that match the whole name, with or without a leading article."""
    key = name_key(name)
    for own in dict.fromkeys((handle(key.stem), handle(key.stem.removeprefix("the ")))):
        rows = reader.named_by(lexicon.aliases.get(own, (own,)))
        if found := _named(range(0), rows, key.qualifier).entities:
            return found
    return set()


def _add_guesses(named: LinkedName, handles: dict[str, float], rows: dict[str, list[HandleMatch]]) -> None:
    for key, share in handles.items():
        for row in rows.get(key, ()):
            if row.fragment is not None and row.source is not None:
                named.add(row, min(share, 0.8))


def _is_one_word(words: list[Word], span: range) -> bool:
    return sum(words[at].plain not in STOP_WORDS for at in span) == 1


def _describes(words: list[Word], run: range, inside: list[LinkedName], lexicon: Lexicon) -> bool:
    """Whether the run is a known name preceded by descriptive words, such as "King" or "French"."""
    before = {words[at].plain for at in range(run.start, inside[-1].place.start)} if inside else set()
    fitting = DEMONYMS | HONORIFICS | OFFICES | DOCUMENTS | lexicon.titles | lexicon.fillers | {"sir", "dame"}
    return bool(before) and inside[-1].place.stop >= run.stop and before <= fitting


def _named(span: range, rows: list[HandleMatch], form: str | None) -> LinkedName:
    """Links a name to the rows that fit its legal form: "Acme GmbH" does not match Acme Inc."""
    fitting = [row for row in rows if row.qualifier == form] or [row for row in rows if not row.qualifier]
    named = LinkedName(span)
    if form and not any(row.qualifier == form for row in rows) and any(row.qualifier for row in rows):
        return named
    for row in fitting if form else rows:
        named.add(row)
    return named


def _capitals(words: list[Word], lexicon: Lexicon) -> set[int]:
    """Returns the positions of words capitalised as part of a name. Empty for text in all capitals or title case."""
    lettered = [at for at, word in enumerate(words) if word.text.lower() != word.text.upper()]
    found = {at for at in lettered if not words[at].text.islower() and words[at].text != "I"}
    if len(found) == len(lettered) and any(words[at].plain in ("is", "was", "did", "does", "who") for at in found):
        return set()
    found -= {
        at
        for at in found
        if words[at].text.isupper() and len(words[at].text) > 2 and words[at].stem in lexicon.vocabulary
    }
    return found - {0} if words and _is_common(words[0], lexicon) else found


def _is_common(word: Word, lexicon: Lexicon) -> bool:
    is_listed = word.plain in _COMMON or word.plain in lexicon.fillers or word.stem in lexicon.vocabulary
    return is_listed and word.text not in ACRONYMS


def _spans(words: list[Word], capitals: set[int], lexicon: Lexicon) -> Iterator[tuple[range, str]]:
    is_telling = [
        not _is_common(word, lexicon) or (at in capitals and not word.text.isupper()) for at, word in enumerate(words)
    ]
    for start in range(len(words)):
        key, tells, content = "", False, 0
        if (
            capitals
            and start not in capitals
            and words[start].plain in STOP_WORDS - ARTICLES
            and (start or 1 not in capitals)
        ):
            continue
        for end in range(start, min(len(words), start + _LONGEST_NAME)):
            word = words[end]
            key, tells = key + word.plain, tells or is_telling[end]
            content += word.plain not in _OUTSIDE_A_NAME and word.plain not in lexicon.fillers
            is_loose_end = word.plain == "s" or (word.plain in STOP_WORDS and word.text.islower() and bool(capitals))
            if (tells or content > 1) and not is_loose_end and not (key.isdecimal() and len(key) < 4):
                yield range(start, end + 1), bounded(key)


def _runs(text: str, words: list[Word], capitals: set[int], lexicon: Lexicon) -> Iterator[range]:
    """Yields the word range of each name, detected by capitalisation."""
    for name in find_names(text):
        own = [at for at, word in enumerate(words) if name.start <= word.start < name.end]
        own = list(dropwhile(lambda at: at not in capitals, own))
        if not all(_is_common(words[at], lexicon) for at in own):
            yield range(own[0], own[-1] + 1)
