"""Splits text into sentences and tokens. A date, code span, quotation or parenthesis is a single token."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple
from unicodedata import normalize

from riverbank.model.amounts import one_of
from riverbank.model.dates import DATE_PATTERN
from riverbank.model.document import Span, Text
from riverbank.model.names import legal_form
from riverbank.model.words.foreign_scales import ABBREVIATED
from riverbank.model.words.quantities import WEEKDAYS
from riverbank.text.lemmas import ends_in_s, is_past, is_verb, lemma, lemmas
from riverbank.text.words import grammar
from riverbank.text.words.grammar import ABBREVIATIONS, FINAL_ABBREVIATIONS, FUNCTION_WORDS, NEGATIONS
from riverbank.text.words.nouns import LETTERED
from riverbank.text.words.stance import CONDITIONS, DUTIES, HEDGE_ADVERBS, HEDGE_VERBS
from riverbank.text.words.verbs import AFFIRMING, COMMON, INSTRUCTIONS


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    DATE = auto()
    NUMBER = auto()
    MARK = auto()
    ASIDE = auto()
    OPAQUE = auto()  # speech, a URL or a stretch of code: nothing in it is the document's own claim


@dataclass(slots=True)
class Token:
    """`word` is the lower-case form of a WORD or a MARK. It is empty otherwise, so a name never matches a word list.

    Everything that reads a text gets the same tokens, so none may be changed. A frozen class is too slow to make.
    """

    kind: Kind
    text: str
    start: int
    end: int
    word: str = ""
    inner: Sequence["Token"] = ()
    delimited: bool = False
    link: str = ""


class _Whole(NamedTuple):
    """A stretch of text that is one token, whatever it holds."""

    kind: Kind
    text: str
    start: int
    end: int
    delimited: bool = True
    link: str = ""


_WORD, _MARK, _ASIDE = Kind.WORD, Kind.MARK, Kind.ASIDE  # enum member lookup is slow
_KINDS = {"opaque": Kind.OPAQUE, "date": Kind.DATE, "number": Kind.NUMBER, "unspaced": Kind.NAME}
END = Token(Kind.MARK, "", 0, 0)

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff\u00ad])"
_CUES = (*NEGATIONS, *HEDGE_ADVERBS, *(phrase[0] for phrase in (*DUTIES, *CONDITIONS)))
_UNSPACED_CUES = tuple(cue for cue in _CUES if not cue.isascii())
_CONTRACTION = re.compile(r"(?i)(\w+?)(n['’]t)|(can)(not)|(.+)(['’](?:s|re|ll|ve|d))")
_INITIAL = re.compile(r"[A-Z]\.")
_REPORTING = lemmas(AFFIRMING | HEDGE_VERBS)
_OPENS_A_CLAUSE = grammar.SUBORDINATORS | grammar.RELATIVES | {"that", ";", ":", ","}
_IN_FULL = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'re": "are", "'ll": "will", "'ve": "have"}
_MARKS = {"，": ",", "、": ",", "；": ";", "：": ":", "。": ".", "？": "?", "！": "!", "（": "(", "）": ")", "--": "—"}
_CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”", "«": "»", "„": "“", "‘": "’"}
_OPENERS_AND_APOSTROPHES = frozenset((*_CLOSERS, "'", "’"))
_STOPS = frozenset(".!?。！？")
_CODE_NAME = re.compile(r"[\w@][\w./:@-]*")
# Enough to keep a few pages between the extractors' reading of them and the search for their statements.
_TEXTS_KEPT = 1024
_LONGEST_TITLE, _LONGEST_ASIDE, _DEEPEST = 12, 120, 4


@lru_cache(maxsize=32)
def _lexer(unspaced_phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Builds the tokenizer's pattern. Scripts without spaces are split only at known phrases."""
    known = one_of((*unspaced_phrases, *_UNSPACED_CUES))
    return re.compile(
        # Fast path for most words: no other pattern can start at a plain word followed by another such word.
        rf"(?=\S)(?:(?P<plain>(?!(?i:{one_of(('cannot', *WEEKDAYS))}))[A-Za-z]++(?=,? (?!(?i:of|the)\s)[A-Za-z]))"
        r"|(?P<punctuation>[,:;()|]|\.(?![A-Z]))"
        r"|(?P<colour>\x1b\[[0-9;]*m)|(?P<opaque>(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]])"
        # The lookaheads save trying long lists: a date has a digit within three words, and an abbreviation has a dot.
        rf"|(?P<date>(?=\d|(?=[A-Za-z]{{3}})(?:[^\W\d]++[.,\s]++){{1,3}}\d){DATE_PATTERN})"
        r"|(?P<number>\d+(?:[.,]\d+)*(?![^\W\u3040-\u9fff]|-[^\W\d]|[.,]\d))"
        rf"|(?P<known>{known})|(?P<unspaced>(?:(?!{known})[{UNSPACED}])+)"
        rf"|(?P<word>(?:[^\W\d_]\.){{2,}}|[A-Zc]\.(?= ?\w|\n)|No\.(?= ?\d)"
        rf"|(?=\w++\.)(?i:{one_of(ABBREVIATIONS)})\.(?!\w)"
        rf"|(?<=\d\s)(?i:{one_of(ABBREVIATED)})\.(?=\s+\S)"
        r"|(?<![^\s(])\.[A-Z]{2,}\b"
        rf"|@?{_LETTER}+(?:(?:[-'’./&@]|-[ \n](?!and\b|or\b|to\b)){_LETTER}+)*(?:\+\+|#|(?<=\d)\+(?!\w))?)"
        r"|(?P<mark>--|\S))"
    )


def sentences(
    text: Text, *, names: Sequence[str] = (), unspaced_phrases: tuple[str, ...] = (), links: bool = False
) -> list[list[Token]]:
    """Each of `names` becomes one token. If `links` is set, so does the text of a link to another file."""
    return list(map(list, _sentences(text.plain, _whole_tokens(text, names, links), unspaced_phrases)))


@lru_cache(maxsize=_TEXTS_KEPT)
def _sentences(plain: str, wholes: tuple[_Whole, ...], unspaced_phrases: tuple[str, ...]) -> list[list[Token]]:
    tokens = _nest(_lex(plain, wholes, _lexer(unspaced_phrases)), plain, 0)
    found: list[list[Token]] = [[]]
    for index, token in enumerate(tokens):
        found[-1].append(token)
        if token.text[-1:] not in _STOPS and token.kind is not _ASIDE:
            continue
        if _INITIAL.fullmatch(token.text) and not token.delimited and _letter_ends_sentence(found[-1], tokens, index):
            letter = Token(Kind.NAME, token.text[0], token.start, token.end - 1)
            found[-1][-1:] = [letter, Token(Kind.MARK, ".", letter.end, token.end, ".")]
            found.append([])
        elif index + 1 < len(tokens) and _ends_sentence(token, tokens[index + 1], plain):
            found.append([])
    return [sentence for sentence in found if sentence]


def sentence_spans(plain: str) -> list[Span]:
    """The sentence spans of a plain text. They cover everything but the white space between sentences."""
    starts = [tokens[0].start for tokens in sentences(Text(plain, ((0, 0),)))][1:]
    pieces = zip([0, *starts], [*starts, len(plain)], strict=True)
    return [Span(start, start + len(words)) for start, end in pieces if (words := plain[start:end].rstrip())]


def split_sentences(plain: str) -> list[str]:
    return [plain[start:end].strip() for start, end in sentence_spans(plain)]


def tokenize(plain: str) -> list[Token]:
    return all_tokens(Text(plain, ((0, 0),)))


def all_tokens(text: Text) -> list[Token]:
    return [token for sentence in sentences(text) for token in sentence]


def is_relative_link(target: str) -> bool:
    return bool(target) and not re.match(r"[a-z][a-z0-9+.-]*:|[#/]", target, re.IGNORECASE)


def phrase_at(tokens: Sequence[Token], index: int, phrases: Sequence[tuple[str, ...]]) -> int:
    """The length of the longest phrase that starts at `index`, or 0."""
    first = tokens[index].word if index < len(tokens) else ""
    longest = 0
    for phrase in phrases if first else ():
        if phrase[0] == first and tuple(token.word for token in tokens[index : index + len(phrase)]) == phrase:
            longest = max(longest, len(phrase))
    return longest


def _whole_tokens(text: Text, names: Sequence[str], links: bool) -> tuple[_Whole, ...]:
    plain = text.plain
    whole = []
    for mark in text.marks:
        start, end = max(mark.start, 0), min(mark.end, len(plain))
        if mark.kind == "code":
            kind = Kind.NAME if _CODE_NAME.fullmatch(plain[start:end]) else Kind.OPAQUE
            whole.append(_Whole(kind, plain[start:end], start, end))
        elif mark.kind == "page":
            whole.append(_Whole(Kind.NAME, mark.target, start, end))
        elif links and mark.kind == "link" and is_relative_link(mark.target):
            whole.append(_Whole(Kind.NAME, plain[start:end], start, end, link=mark.target))
    for parts in (re.findall(r"\w+|\S", name) for name in names):
        if not all(part in plain for part in parts):
            continue  # compiling its pattern takes longer than reading a sentence
        for found in re.finditer(r"(?<![\w-])" + r"\s*".join(map(re.escape, parts)), plain):
            if not re.match(r"\w|-\w", plain[found.end() : found.end() + 2]):
                whole.append(_Whole(Kind.NAME, found[0], *found.span(), delimited=False))
    return tuple(sorted(whole, key=lambda token: (token.start, -token.end)))


def _lex(plain: str, wholes: Sequence[_Whole], lexer: re.Pattern[str]) -> list[Token]:
    tokens: list[Token] = []
    cursor = 0
    for whole in (*wholes, None):
        if whole and whole.start < cursor:
            continue
        for found in lexer.finditer(plain, cursor, whole.start if whole else len(plain)):
            group, written, (start, end) = found.lastgroup, found[0], found.span()
            if group == "plain":
                tokens.append(Token(_WORD, written, start, end, written.lower()))
            elif group in ("punctuation", "mark"):
                tokens.append(Token(_MARK, written, start, end, _MARKS.get(written, written)))
            elif group in ("word", "known"):
                tokens += _words(written, start, end)
            elif group in _KINDS:  # ANSI colour codes, pasted from a terminal, are dropped
                tokens.append(Token(_KINDS[group], written, start, end))
        if whole:
            kind, written, start, cursor, delimited, link = whole
            tokens.append(Token(kind, written, start, cursor, delimited=delimited, link=link))
            if plain[cursor : cursor + 2] in ("'s", "’s"):
                tokens.append(Token(_WORD, "'s", cursor, cursor + 2, "'s"))
                cursor += 2
    return tokens


def _words(written: str, start: int, end: int) -> tuple[Token, ...]:
    """The word, or the two words of a contraction."""
    contraction = _CONTRACTION.fullmatch(written) if not written.isalpha() or len(written) == 6 else None
    if not contraction:
        return (Token(_WORD, written, start, end, normalize("NFC", written.lower())),)
    first, second = (part for part in contraction.groups() if part)
    clitic = second.lower().replace("’", "'")
    if clitic == "'s" and first.lower() in FUNCTION_WORDS:
        clitic = "is"
    host = _IN_FULL.get(first.lower(), first.lower()) if clitic == "n't" else first.lower()
    joint = start + len(first)
    return Token(_WORD, first, start, joint, host), Token(_WORD, second, joint, end, _IN_FULL.get(clitic, clitic))


def _nest(tokens: list[Token], plain: str, depth: int) -> list[Token]:
    nested: list[Token] = []
    cursor = 0
    for index in [at for at, token in enumerate(tokens) if token.word in _OPENERS_AND_APOSTROPHES]:
        if index < cursor:
            continue
        nested += tokens[cursor:index]
        token = tokens[index]
        close = _closer(tokens, index) if token.word in _CLOSERS and depth < _DEEPEST else None
        if close is None:
            is_possessive = token.word in ("'", "’") and index and tokens[index - 1].end == token.start
            nested.append(replace(token, word="'s") if is_possessive and plain[token.start - 1] == "s" else token)
            cursor = index + 1
            continue
        inner, end = tokens[index + 1 : close], tokens[close].end
        if token.word in "([":
            nested.append(Token(_ASIDE, plain[token.start : end], token.start, end, "", _nest(inner, plain, depth + 1)))
        elif inner:
            nested += _quotation(inner, plain, token.start, end)
        cursor = close + 1
    return nested + tokens[cursor:]


def _closer(tokens: list[Token], index: int) -> int | None:
    opener, closer = tokens[index].word, _CLOSERS[tokens[index].word]
    depth = 0
    for position in range(index + 1, min(len(tokens), index + _LONGEST_ASIDE)):
        if tokens[position].word == closer:
            if not depth:
                return position
            depth -= 1
        elif tokens[position].word == opener:
            depth += 1
    return None


def _quotation(inner: list[Token], plain: str, start: int, end: int) -> list[Token]:
    """A quoted title becomes a NAME, and speech is OPAQUE. A final comma or full stop moves outside the quote."""
    tucked = [replace(inner.pop(), start=end - 1, end=end)] if len(inner) > 1 and inner[-1].word in (",", ".") else []
    written = plain[inner[0].start : inner[-1].end]
    is_speech = len(inner) > _LONGEST_TITLE or any(token.text in ("is", "was", "are", "were") for token in inner)
    kind = Kind.OPAQUE if is_speech or not any(character.isalnum() for character in written) else Kind.NAME
    return [Token(kind, written, start, end - len(tucked), delimited=True), *tucked]


def _ends_sentence(token: Token, following: Token, plain: str) -> bool:
    spaced = token.end < following.start
    if token.word in (".", "!", "?"):
        if plain.endswith("/etc", 0, token.start) and following.text.islower():
            return False
        return (spaced or not token.text.isascii() or following.text[:1].isupper()) and following.word != ","
    if following.kind is Kind.ASIDE or not following.text[:1].isupper():
        return False
    if token.kind is Kind.ASIDE:
        return plain[token.end - 2] == "."
    if not token.text.endswith(".") or token.delimited:
        return False
    last = token.text.split()[-1]
    # "Nordic A.S." can end a sentence. "A.S. Roma" only starts a name.
    follows_a_name = last != token.text or re.search(r"[A-Z]\S*\s+$", plain[max(token.start - 40, 0) : token.start])
    if last[:-1].lower() in FINAL_ABBREVIATIONS or (len(last) > 2 and legal_form(last) and follows_a_name):
        return not legal_form(following.text)
    return following.word in FUNCTION_WORDS and len(following.text) > 1 and token.word not in ("e.g.", "i.e.", "vs.")


def _letter_ends_sentence(so_far: list[Token], tokens: list[Token], index: int) -> bool:
    """Whether a capital letter and a dot end the sentence, rather than being an initial.

    They do when there is a clause on each side: "depends on C. Mailer depends on Redis".
    """
    after = tokens[index + 1 : index + 7]
    if len(so_far) < 2 or not after or _INITIAL.fullmatch(after[0].text) or not after[0].text[:1].isupper():
        return False
    if so_far[-2].word in LETTERED or (after[0].word in FUNCTION_WORDS and len(after[0].text) > 1):
        return True
    clause = list(takewhile(lambda token: token.word not in _OPENS_A_CLAUSE, reversed(so_far[-40:])))[::-1]
    verbs = [token for at, token in enumerate(clause) if at and _is_finite(clause, at)]
    if not verbs or lemma(verbs[-1].word) in _REPORTING:
        return False
    if after[0].word in INSTRUCTIONS and after[1:] and after[1].word in grammar.DETERMINERS:
        return True
    subject = len(
        list(takewhile(lambda token: token.kind is not Kind.MARK and token.word not in FUNCTION_WORDS, after))
    )
    return any(_is_finite(after, at) for at in range(1, min(subject + 1, len(after))))


def _is_finite(tokens: list[Token], index: int) -> bool:
    token, following = tokens[index], tokens[index + 1] if index + 1 < len(tokens) else END
    if token.word in grammar.FINITE or not token.text.islower():
        return token.word in grammar.FINITE
    follows_a_plural = ends_in_s(tokens[index - 1].word) and token.word in COMMON
    is_active = is_past(token.word) and following.word not in grammar.PREPOSITIONS
    return follows_a_plural or is_active or (ends_in_s(token.word) and is_verb(token.word))
