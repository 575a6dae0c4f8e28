"""Detects fields and sections with no value: they are empty, hold a placeholder, or say that there is none."""

import re
from collections.abc import Sequence

from riverbank.extract.rules.phrases import label_key
from riverbank.model.amounts import one_of
from riverbank.model.document import Block, Code, Table, Text, prose, walk
from riverbank.model.extraction import AbsenceKind
from riverbank.model.profile.schema import Predicate
from riverbank.text.tokens import Kind, Token, all_tokens, phrase_at, sentences
from riverbank.text.words import stance
from riverbank.text.words.verbs import INSTRUCTIONS

_POINTERS = frozenset("see also refer to read the check follow more info for details here and at in docs".split())
_MAY_BE_A_PLACEHOLDER = re.compile(rf"\W*{one_of(one[0] for one in stance.PLACEHOLDERS)}(?!\w)", re.IGNORECASE)
_LOUD_PLACEHOLDERS = frozenset(("todo", "tbd", "fixme", "wip", "tba", "tbc"))


def blank_text(text: Text, predicate: Predicate) -> AbsenceKind | None:
    return _blank([text], predicate)


def blank_blocks(blocks: tuple[Block, ...], predicate: Predicate) -> AbsenceKind | None:
    for block in walk(blocks):
        if isinstance(block, Table) or (isinstance(block, Code) and not _is_placeholder_code(block)):
            return None
    has_code = any(isinstance(block, Code) and block.text.plain for block in walk(blocks))
    return _blank(list(prose(blocks)), predicate) if not has_code or any(prose(blocks)) else AbsenceKind.PLACEHOLDER


def is_placeholder(text: Text) -> bool:
    if not _MAY_BE_A_PLACEHOLDER.match(text.plain):
        return False
    tokens = _bare(all_tokens(text))
    return bool(tokens) and _is_placeholder(text, tokens)


def is_code(text: Text) -> bool:
    """Whether the text is one piece of code, and neither a placeholder nor a template's variable."""
    is_whole = any(mark.kind == "code" and mark.start <= 0 and mark.end >= len(text.plain) for mark in text.marks)
    return is_whole and not text.plain.startswith("{{") and text.plain.lower() not in _LOUD_PLACEHOLDERS


def is_pointer(text: Text) -> bool:
    """Whether the text is only a link, with at most a few words that introduce it, such as "see also"."""
    rest = text.plain
    for mark in text.marks:
        if mark.kind in ("link", "page"):
            start = max(mark.start, 0)
            rest = rest[:start] + " " * len(rest[start : mark.end]) + rest[mark.end :]
    rest = re.sub(r"https?://\S+", " ", rest)
    if rest == text.plain:
        return False
    words = re.findall(r"\w+", rest.lower())
    return all(word in _POINTERS for word in words) or (words[0] == "see" and len(words) < 8)


def _is_placeholder_code(code: Code) -> bool:
    return not code.text.plain or code.text.plain.strip("#/-<!> ").lower() in _LOUD_PLACEHOLDERS


def _blank(texts: list[Text], predicate: Predicate) -> AbsenceKind | None:
    parts = [(text.cut(tokens[0].start, tokens[-1].end), _bare(tokens)) for text in texts for tokens in sentences(text)]
    if not any(tokens for _, tokens in parts):
        return (
            AbsenceKind.PLACEHOLDER if any(re.search(r"[?…]|\.\.", text.plain) for text in texts) else AbsenceKind.EMPTY
        )
    parts = [(text, tokens) for text, tokens in parts if tokens]
    placeholders = [_is_placeholder(text, tokens) for text, tokens in parts]
    if any(placeholders):
        rest = (text for (text, _), placeholder in zip(parts, placeholders, strict=True) if not placeholder)
        return AbsenceKind.PLACEHOLDER if all(map(is_pointer, rest)) else None
    words = [token.word for _, tokens in parts for token in tokens]
    instructs = any(tokens[0].word in INSTRUCTIONS - {"see"} for _, tokens in parts[1:])
    if _says_none(parts[0][1], predicate) and len(parts) <= 2 and not instructs and stance.CONTRASTS.isdisjoint(words):
        return AbsenceKind.STATED_NONE
    return None


def _bare(tokens: list[Token]) -> list[Token]:
    """Strips the enclosing brackets and leading punctuation."""
    if len(tokens) <= 2 and tokens[0].kind is Kind.ASIDE and tokens[-1].kind is not Kind.WORD:
        tokens = list(tokens[0].inner)
    start = next((index for index, token in enumerate(tokens) if token.kind is not Kind.MARK), len(tokens))
    return tokens[start:]


def _is_placeholder(text: Text, tokens: Sequence[Token]) -> bool:
    size = phrase_at(tokens, 0, stance.PLACEHOLDERS)
    if not size:
        return False
    if all(token.kind in (Kind.MARK, Kind.ASIDE) or token.word == "yet" for token in tokens[size:]):
        return True
    # "TODO: write this" is a placeholder. "TODO" on its own line above real text is not.
    first_line, _, below = text.plain.partition("\n")
    stands_alone = len(re.findall(r"\w+", first_line)) == size
    return tokens[0].word in _LOUD_PLACEHOLDERS and (
        not stands_alone or is_pointer(text.cut(len(first_line))) or not below
    )


def _says_none(tokens: Sequence[Token], predicate: Predicate) -> bool:
    def ends_there(index: int) -> bool:
        for token in tokens[index:]:
            if token.kind is Kind.MARK or token.word in ("and", "because", "as", "since"):
                return True
            if token.word not in stance.NOTHING_TAILS and token.kind is not Kind.ASIDE:
                return False
        return True

    size = phrase_at(tokens, 0, stance.NOTHING)
    if (
        size
        and ends_there(size)
        and not (tokens[0].word == "no" and predicate.datatype and "boolean" in predicate.datatype)
    ):
        return True
    nouns = {key[-1] for phrase in (predicate.title, *predicate.phrases) if (key := label_key(phrase))} | {"one"}
    words = [token.word for token in tokens]
    for index, word in enumerate(words):
        negated = word == "no" or (word in ("any", "a", "an") and "not" in words[max(index - 3, 0) : index])
        if negated and (index == 0 or words[index - 1] in ("is", "are", "has", "have", "currently")):
            for noun in range(index + 1, min(index + 4, len(words))):
                if label_key(words[noun]) and label_key(words[noun])[-1] in nouns and ends_there(noun + 1):
                    return True
    return False
