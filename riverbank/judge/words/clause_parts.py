"""Picks out the parts of a clause that decide whether it entails another: its words, subject, phrases and denials."""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice, pairwise

from riverbank.judge.interface import Premise
from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.terms import term_of, terms_in
from riverbank.model.numerals import Notation
from riverbank.model.statements import Form, Scope, ScopedText
from riverbank.model.status import Modality
from riverbank.text.modality import Force, forbids
from riverbank.text.negation import AS_SEARCHED
from riverbank.text.stems import STOP_WORDS, plain_words, stem, stems, words
from riverbank.text.tokens import Token
from riverbank.text.words import comparison, grammar, stance
from riverbank.text.words.nouns import PRIVATIVE

# Words that `Force` accounts for, and those that change nothing.
_UNSPOKEN = STOP_WORDS.union(
    AS_SEARCHED,
    grammar.word_set("also currently then just however please per don doesn didn isn wasn aren won ll re ve yes"),
)
_DENYING = AS_SEARCHED.union(stance.NEGATED_WORDS, comparison.DENYING)
_LIMITING = {*stance.LIMITING, *((word,) for word in (*_DENYING, *stance.CONTRASTS, *comparison.ONLY))}
# In words: how far a denial inside a clause reaches.
_REACH = 4
_CONDITIONAL = grammar.word_set("if unless when whenever except only")
_CHOICE = re.compile(r"\b(?:either|(?:one|any|some)(?: or more)? of)\b", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(r"(?:during|while|after|before|until|outside|for|in|on|at) ([^,:]+)", re.IGNORECASE)
_REMARKS = frozenset(map(term_of, "general particular addition short summary practice example instance least".split()))
_PHRASE_END = re.compile(r"[,;:.)]\s|\b(?:but|because)\b")


def as_sentence(text: str) -> Analysis:
    """A claim has no page to say how it writes numbers."""
    return analyse(ScopedText(text, Scope(notation=Notation.UNKNOWN), Form.SENTENCE))


@lru_cache(maxsize=20_000)
def content_of(text: str) -> frozenset[str]:
    """Unlike a clause's terms, these include light verbs and prepositions that matter."""
    return frozenset(
        term_of(stance.NEGATED_WORDS.get(word, word)) for word in plain_words(text) if word not in _UNSPOKEN
    )


def has_a_qualifier(statement: str, text: str) -> bool:
    """Whether the statement has "deputy CFO" or "future CFO" where the text has only "CFO"."""
    said = set(stems(text))
    return any(
        word in PRIVATIVE | comparison.RANKS and stem(word) not in said and stem(head) in said
        for word, head in pairwise(plain_words(statement))
    )


def conditional_lead_ins(premise: Premise) -> list[str]:
    labels = premise.words.scope.lead_ins
    return [label for label in labels if not _CONDITIONAL.isdisjoint(plain_words(label)) or circumstance_of(label)]


def drops_a_choice(premise: Premise, claim: str) -> bool:
    """Whether the premise is one of several options, and the claim doesn't say so."""
    return any(map(_CHOICE.search, premise.words.scope.lead_ins)) and not _CHOICE.search(claim)


def circumstance_of(lead_in: str) -> str:
    """Its opening phrase, if that sets a time, a place or a group, as "During probation," does."""
    found = _CIRCUMSTANCE.match(lead_in)
    return found[0] if found and content_of(found[1]) - _REMARKS else ""


def is_warned_against(premise: Premise) -> bool:
    """Whether a lead-in or its heading says not to do it."""
    scope = premise.words.scope
    return any(map(forbids, (*scope.headings[-1:], *scope.lead_ins)))


def asserted_scope(premise: Premise) -> str:
    """A question in a heading asserts nothing, and a column's header counts only for its own cells."""
    scope = premise.words.scope
    return " > ".join(label for label in (scope.title, *scope.headings, *scope.lead_ins) if not label.endswith("?"))


def force_of(clause: Clause, analysis: Analysis) -> Force:
    if clause.is_yes_or_no:
        return Force(Modality.IS, analysis.text[slice(*clause.span)].lower() in ("no", "false"))
    return clause.force


def limiting_phrases(text: str) -> Counter[tuple[str, ...]]:
    said, sizes = plain_words(text), set(map(len, _LIMITING))
    phrases = (tuple(said[at : at + size]) for size in sizes for at in range(len(said) - size + 1))
    return Counter(phrase for phrase in phrases if phrase in _LIMITING)


def denied_words(analysis: Analysis, clause: Clause) -> set[str]:
    """The words just after each denial that gives no clause its force, and a word that denies itself."""
    cues = [cue for own in (*analysis.clauses, clause) for cue in own.force.cues]
    denied: set[str] = set()
    for word in words(analysis.text):
        if word.plain in _DENYING and not any(cue.start < word.end and word.start < cue.end for cue in cues):
            if word.plain in stance.NEGATED_WORDS:
                denied |= content_of(word.text)
            else:
                phrase = _PHRASE_END.split(analysis.text[word.end :], 1)[0]
                denied |= content_of(" ".join(islice(phrase.split(), _REACH)))
    return denied


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def own_text(analysis: Analysis, clause: Clause) -> str:
    """The text, blank but for the clause. One that shares its subject with an earlier clause spans that too."""
    text = " " * clause.span.start + analysis.text[slice(*clause.span)]
    for token in (token for other in analysis.clauses for token in other.tokens if token not in clause.tokens):
        text = blanked(text, token.start, token.end)
    return text


def without_values(text: str, clause: Clause) -> str:
    """The text, blank where the clause has its values and what gives its force."""
    values = ((value.start, value.end) for value in clause.quantities)
    for start, end in (*values, *((cue.start, cue.end) for cue in clause.force.cues)):
        text = blanked(text, start, end)
    return text


def prepositional_phrases(clause: Clause) -> list[list[Token]]:
    """Each runs to the next preposition. "Of" and "per" go on with the phrase that they are in."""
    phrases: list[list[Token]] = []
    for token in clause.tokens:
        if token.word in grammar.PREPOSITIONS - {"of", "per"}:
            phrases.append([])
        if phrases:
            phrases[-1].append(token)
    return phrases


def other_modals(clause: Clause) -> list[str]:
    """Those that don't give it its force: a hedge's, or a relative clause's."""
    cues = clause.force.cues if clause.verbs and not clause.tokens[0].word.endswith("ing") else ()
    return [token.word for token in clause.tokens if token.word in grammar.MODALS - {"will"} and token not in cues]


def subject_of(clause: Clause) -> set[str]:
    """All the terms before the verb."""
    end = next((at for at, token in enumerate(clause.tokens) if token in clause.verbs), 0)
    return set(terms_in(clause.tokens[:end]))
