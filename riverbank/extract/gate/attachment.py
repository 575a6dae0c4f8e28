"""Detects, without a model, when a sentence mentions a claim's subject and value but doesn't relate them."""

from collections.abc import Iterator, Sequence

from riverbank.model.profile.schema import Predicate
from riverbank.text.clause_scopes import ClauseScopes
from riverbank.text.lemmas import is_past, is_present_participle, lemma, lemmas
from riverbank.text.tokens import END, Kind, Token, phrase_at
from riverbank.text.words import grammar, links, nouns

_UNFULFILLED = lemmas(links.UNFULFILLED)
_SOMEBODY_ELSE = links.OTHERS | nouns.ORGANISATIONS | nouns.PEOPLE


def misattached(tokens: Sequence[Token], subject: range, value: range, predicate: Predicate) -> str | None:
    """Returns why the claim doesn't hold, or None. `subject` or `value` is empty if it is not in the sentence."""
    return next(_Sentence(tokens, predicate).faults(subject, value), None)


def has_foreign_negation(tokens: Sequence[Token]) -> bool:
    return any(
        token.text in links.FOREIGN_NEGATIONS
        or token.text.startswith(("n'", "n’"))
        or any(one in token.text for one in links.UNSPACED_NEGATIONS)
        for token in tokens
    )


class _Sentence:
    def __init__(self, tokens: Sequence[Token], predicate: Predicate) -> None:
        self._tokens, self._predicate = tokens, predicate
        self._own = lemmas(" ".join((predicate.title, *predicate.phrases)).lower().split())

    def faults(self, subject: range, value: range) -> Iterator[str]:
        if any(self._is_excluded(end) for end in (subject, value) if end):
            yield "its quote leaves it out"
        if not value:
            return
        if any(one.word in grammar.NEGATIONS for one in self._at(value.stop).inner[:2]):
            yield "a remark beside it denies something"
        if self._counts_something_else(value):
            yield "its number counts something else"
        if subject.stop <= value.start:
            if self._is_unfulfilled(subject.stop, value.start):
                yield "its quote does not say that it came about"
            if subject and self._is_of_another(subject, value):
                yield "its quote says it of something else"

    def _at(self, index: int) -> Token:
        return self._tokens[index] if 0 <= index < len(self._tokens) else END

    def _is_excluded(self, end: range) -> bool:
        start = end.start - (self._at(end.start - 1).word in grammar.ARTICLES)
        return any(at + phrase_at(self._tokens, at, links.EXCLUDING) == start for at in range(max(start - 3, 0), start))

    def _is_unfulfilled(self, start: int, stop: int) -> bool:
        """Detects unrealised or ended events: "failed to acquire", "blocked X from acquiring", "stopped using"."""
        for at in range(max(start, stop - 4), stop):
            word = self._at(at).word
            governs = self._at(at - 1).word == "to" or is_present_participle(word)
            if governs and word and word not in grammar.FUNCTION_WORDS:
                leading = [one.word for one in self._tokens[max(at - 4, 0) : at] if one.word]
                if any(lemma(one) in _UNFULFILLED - self._own for one in leading) and "never" not in leading:
                    return True
        return False

    def _counts_something_else(self, value: range) -> bool:
        """In "40 employees and 300 customers", only one number has the predicate's word after it."""

        def is_named(at: int) -> bool:
            after = [one.word for one in self._tokens[at + 1 : at + 3]]
            return any(word not in grammar.FUNCTION_WORDS and lemma(word) in self._own for word in after if word)

        following = self._at(value.stop)
        has_noun = following.kind is Kind.WORD and following.word not in grammar.FUNCTION_WORDS
        if self._at(value.start).kind is not Kind.NUMBER or not has_noun or is_named(value.stop - 1):
            return False
        return any(is_named(at) for at, token in enumerate(self._tokens) if token.kind is Kind.NUMBER)

    def _is_of_another(self, subject: range, value: range) -> bool:
        between = self._tokens[subject.stop : value.start]
        verbs = [at for at, one in enumerate(between) if one.word in grammar.FINITE or is_past(one.word)]
        if not verbs:
            return self._has_other_subject(subject, value)
        # "Cedar, a customer of Dogwood, is based in Paris."
        before = [one.word for one in self._tokens[: subject.start]]
        is_in_apposition = "," in before and before[-1] in grammar.PREPOSITIONS and self._at(0).kind is Kind.NAME
        if is_in_apposition and between[0].word == "," and between[1].word in grammar.FINITE:
            return True
        # "Acme's main competitor is based in Dublin", but not "Acme's founder is Jane Doe".
        head, rest = between[verbs[0] - 1].word, between[verbs[0] :]
        is_owned = between[0].word == "'s" and head in _SOMEBODY_ELSE and lemma(head) not in self._own
        says_more = any(one.word and one.word not in grammar.AUXILIARIES | grammar.ARTICLES for one in rest)
        return (is_owned and says_more and not any(one.kind is Kind.MARK for one in between)) or (
            self._has_other_subject(subject, value)
        )

    def _has_other_subject(self, subject: range, value: range) -> bool:
        """Whether the value's clause has another name as its subject: "Alder is in Oslo and Birch is in Bergen"."""
        clause = ClauseScopes(self._tokens).owner[value.start]
        first = next(
            (at for at in clause.tokens if self._at(at).word not in (*grammar.COORDINATORS, "while", "whereas")), None
        )
        if first is None or not subject.stop < first < value.start or self._at(first).kind is not Kind.NAME:
            return False
        named = "".join(one.text for one in self._tokens[subject.start : subject.stop])
        is_again = self._at(first).text in named or named in self._at(first).text
        verb = self._at(first + 1).word
        return (
            not is_again
            and verb not in grammar.FUNCTION_WORDS - grammar.FINITE
            and self._at(first + 1).kind is Kind.WORD
        )
