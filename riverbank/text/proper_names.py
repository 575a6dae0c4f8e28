"""Finds named entities by joining capitalised words into names."""

from collections.abc import Callable, Container, Iterator, Sequence

from riverbank.model.document import Text
from riverbank.model.names import legal_form
from riverbank.model.words.quantities import CURRENCY_CODES, MONTHS, NUMBERS, WEEKDAYS
from riverbank.text.lemmas import ends_in_s, is_participle, is_past, is_present_participle, is_verb
from riverbank.text.tokens import END, Kind, Token, sentences
from riverbank.text.words import grammar, nouns, stance
from riverbank.text.words.verbs import INSTRUCTIONS

# Returns how many tokens, starting at an index, match one of the profile's phrases.
PhraseLength = Callable[[Sequence[Token], int], int]

_UNQUOTED = str.maketrans(dict.fromkeys('"“”', "|"))
_SHOUTED = frozenset("MUST SHALL SHOULD MAY NOT NEVER REQUIRED RECOMMENDED OPTIONAL".split())
_CALENDAR = frozenset((*MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)))
_CHAT = frozenset("fyi btw afaik iirc imo imho tbc".split())
_NEVER_FIRST = (
    grammar.FUNCTION_WORDS
    | grammar.FORMERLY
    | stance.HEDGE_ADVERBS
    | stance.HEDGE_WORDS
    | {"suppose", "imagine", "assume", "pretend"}
)
_DESCRIBING = (nouns.ORGANISATIONS | nouns.OCCUPATIONS | nouns.OFFICES) - {"bank", "studio", "enterprise", "business"}


def join_names(
    tokens: Sequence[Token], plain: str, phrase_length: PhraseLength = lambda *_: 0, titles: Container[str] = ()
) -> list[Token]:
    """Merges the tokens of each name into one. A word in `titles` continues a name after a comma."""
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.text == token.word and (token.text.islower() or token.kind is Kind.MARK):  # most tokens are these
            joined.append(token)
            index += 1
            continue
        if token.inner:
            inner = join_names(token.inner, plain, phrase_length, titles)
            joined.append(Token(token.kind, token.text, token.start, token.end, inner=inner))
            index += 1
            continue
        first = not joined or joined[-1].word in (":", "—") or (len(joined) == 1 and joined[0].kind is Kind.MARK)
        size = _role_length(tokens, index, phrase_length)
        end = (
            index if size or not _starts_name(tokens, index, first) else _name_end(tokens, index, phrase_length, titles)
        )
        if end == index or (end == index + 1 and token.kind is Kind.NAME):
            joined += tokens[index : index + (size or 1)]
            index += size or 1
        else:
            stop = tokens[end - 1].end
            joined.append(Token(Kind.NAME, plain[token.start : stop], token.start, stop))
            index = end
    return joined


def names_among(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yields the names in the output of `join_names`, including those in parentheses."""
    for token in tokens:
        if token.kind is Kind.NAME:
            yield token
        elif token.inner:
            yield from names_among(token.inner)


def find_names(plain: str, *, only_sure: bool = False) -> Iterator[Token]:
    """Finds the names in plain text by capitalisation. Quotation marks are ignored.

    With `only_sure`, a word that may be capitalised only because it starts a sentence counts only if it is the
    sentence's subject.
    """
    plain = plain.translate(_UNQUOTED)
    for sentence in sentences(Text(plain, ((0, 0),))):
        tokens = join_names(sentence, plain)
        unsure = {token.start for at, token in enumerate(tokens) if only_sure and _may_be_common(tokens, at)}
        yield from (name for name in names_among(tokens) if name.start not in unsure)


def _may_be_common(tokens: Sequence[Token], index: int) -> bool:
    text, following = tokens[index].text, _at(tokens, index + 1).word
    if (index and tokens[index - 1].word not in (":", "|", "*")) or not (text.isalpha() and text[1:].islower()):
        return False
    word = text.lower()
    if is_verb(word) or is_past(word) or word.endswith(("ly", "ing")):
        return True
    has_a_verb = following in grammar.FINITE or is_past(following) or ends_in_s(following)
    return not (
        index + 1 == len(tokens)
        or following == "'s"
        or (has_a_verb and (not ends_in_s(word) or following in ("is", "was")))
    )


def _at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if index < len(tokens) else END


def _capitalised(token: Token) -> bool:
    if token.kind is Kind.NAME:
        return not token.delimited
    if token.kind is not Kind.WORD or token.text in _SHOUTED or token.text in CURRENCY_CODES or token.text == "I":
        return False
    text = token.text
    # "Oslo-based" and "French-born" are adjectives. "iPhone" and "3M" are names.
    if "-" in text and text.rpartition("-")[2].strip().islower() and is_participle(token.word.replace(" ", "")):
        return False
    return text[0].isupper() or (text != text.lower() and not text[0].isspace())


def _role_length(tokens: Sequence[Token], index: int, phrase_length: PhraseLength) -> int:
    """The length of a capitalised phrase such as "Chief Executive Officer", unless it is part of a name."""
    token = tokens[index]
    size = phrase_length(tokens, index) if token.word and token.text != token.text.lower() else 0
    return size if size and (token.text.isupper() or size > 1 or not _capitalised(_at(tokens, index + size))) else 0


def _starts_name(tokens: Sequence[Token], index: int, first: bool) -> bool:
    token, following = tokens[index], _at(tokens, index + 1)
    if not _capitalised(token):
        return False
    word = token.word
    if token.kind is Kind.NAME:
        return True
    if word in _CHAT or (word in ("last", "next") and following.text in ("week", "month", "quarter", "year")):
        return False
    if word in _CALENDAR and not _capitalised(following) and following.word not in grammar.FINITE:
        return False
    if word.rstrip(".") in nouns.HONORIFICS and _capitalised(following):
        return False
    if word.rpartition("-")[2].strip() in nouns.DEMONYMS and not _capitalised(following):
        return False
    if not first or (token.text.isupper() and len(word) > 1):
        return word not in grammar.FUNCTION_WORDS or token.text.isupper() or _capitalised(following)
    if word in _NEVER_FIRST or word in NUMBERS or (word.endswith("ly") and following.word == ","):
        return False
    if following.word in grammar.FINITE or following.word in (",", "'s") or following.kind is Kind.ASIDE:
        return not is_present_participle(word) or following.word == ","
    if is_past(word) or is_present_participle(word):
        return _capitalised(following) and not is_present_participle(word)
    return word not in INSTRUCTIONS and not (word in _DESCRIBING and _capitalised(following))


def _name_end(tokens: Sequence[Token], start: int, phrase_length: PhraseLength, titles: Container[str]) -> int:
    end = start + 1
    if not tokens[start].text.isascii() and not tokens[start].text[-1].isascii() and tokens[start].text.isalpha():
        last = tokens[start].text[-1]
        if last.lower() == last.upper():
            return end  # a script without capitals: the lexer has already found the whole name
    while size := _continuation(tokens, start, end, titles):
        following = tokens[end]
        if following.text.isupper() and len(following.text) > 2 and phrase_length(tokens, end):
            break  # "Acme CEO Jane Doe" is two names
        end += size
    return end


def _continuation(tokens: Sequence[Token], start: int, index: int, titles: Container[str]) -> int:
    """How many tokens from `index` on continue the name."""
    token, following = _at(tokens, index), _at(tokens, index + 1)
    if token.kind is Kind.WORD and token.word in _CALENDAR and following.kind is Kind.NUMBER:
        return 0
    if _capitalised(token) or (token.text == "I" and following.word not in ("think", "believe", "am", "have")):
        return 1
    if token.kind is Kind.NUMBER or (token.kind is Kind.WORD and token.text[0].isdigit() and token.text[-1].isdigit()):
        is_year = len(token.text) == 4 and token.text.isdigit() and not tokens[index - 1].text.isupper()
        counts_something = following.kind is Kind.WORD and following.word not in grammar.FUNCTION_WORDS
        return 0 if is_year or (counts_something and not following.word.endswith(("s", "ed"))) else 1
    if token.word == "#" and following.kind is Kind.NUMBER:
        return 2
    if token.kind is Kind.NAME and token.delimited and not token.link:
        return 2 if _capitalised(following) and len(token.text.split()) <= 2 else 0  # a nickname
    if token.word == ",":
        return _after_comma(tokens, index, titles)
    if token.word == "and" and _capitalised(following) and _is_one_name(tokens, start, index):
        return 2
    size = 0
    while size < 2 and _at(tokens, index + size).word in grammar.NAME_PARTICLES:
        size += 1
    so_far = {one.word for one in tokens[start:index]} if token.word in ("for", "and") else set()
    if not size and so_far & nouns.INSTITUTIONS:
        is_rest = (token.word == "for" or so_far & {"of", "for"}) and following.word not in nouns.INSTITUTIONS
        size = 1 if is_rest and _at(tokens, index + 2).word not in nouns.INSTITUTIONS else 0
    if _at(tokens, index + size).word == "the" and (token.word == "of" or (not size and index == start + 1)):
        size += 1  # "Bank of the West", "Edward the Confessor"
    return size + 1 if size and _capitalised(_at(tokens, index + size)) else 0


def _is_one_name(tokens: Sequence[Token], start: int, joint: int) -> bool:
    """Whether the "and" at `joint` is inside a name, judging by its two sides and by a singular word after them."""
    end = joint + 1
    while _capitalised(_at(tokens, end)):
        end += 1
    before, first, after = tokens[joint - 1].word, tokens[joint + 1].word, _at(tokens, end).word
    opening = tokens[start - 1].word if start else ""
    if opening == "," and start > 1 and _capitalised(tokens[start - 2]):
        return False  # the end of a longer list
    is_the_subject = start == (opening == "the") and (after in ("is", "was", "has", "does") or _is_an_s_verb(after))
    is_one_unit = opening == "the" and (after in nouns.UNITS_OF_STAFF or tokens[end - 1].word in nouns.UNITS_OF_STAFF)
    starts_a_clause = start > 1 and (after in grammar.FINITE or ends_in_s(after))
    is_a_pair = joint == start + 1 and (first == before or {before, first} <= nouns.DEPARTMENTS) and not starts_a_clause
    ends_a_firm = first in nouns.FIRM_ENDINGS and (end == joint + 2 or bool(legal_form(tokens[end - 1].text)))
    return is_the_subject or is_a_pair or ends_a_firm or (is_one_unit and before not in nouns.UNITS_OF_STAFF)


def _is_an_s_verb(word: str) -> bool:
    return ends_in_s(word) and is_verb(word)


def _after_comma(tokens: Sequence[Token], index: int, titles: Container[str]) -> int:
    """ "Acme, Inc.", "King, Jr." and "Robert I, Count of Dreux" are one name each."""
    following = _at(tokens, index + 1)
    if following.kind is not Kind.WORD:
        return 0
    if following.word in grammar.NAME_SUFFIXES or (following.text[0].isupper() and legal_form(following.text)):
        return 0 if _capitalised(_at(tokens, index + 2)) else 2
    numbered = following.text[0].isdigit()
    title = _at(tokens, index + 1 + numbered)
    return 2 + numbered if title.word in titles and title.text[0].isupper() else 0
