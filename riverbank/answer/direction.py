"""Which end of a relation a question names: "Who acquired Acme?" is not answered by what Acme acquired."""

import re
from functools import lru_cache

from riverbank.extract.base import Passage
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.model.extraction import Name
from riverbank.model.profile import Predicate, Profile
from riverbank.sources.parse import parse

NAMED, _ASKED = "Xnamed", "Xasked"
_WH = r"(?:who|whom|what|which)\b"
# Each turns one form of question into a statement, which the rules can then read.
_STATEMENTS = (
    (rf"{_WH}.*?\b(?:do|does|did) {NAMED} (.+)", rf"{NAMED} did \1 {_ASKED}"),
    (rf"{_WH}.*?\b(?:is|are|was|were) {NAMED} (.+)", rf"{NAMED} is \1 {_ASKED}"),
    (rf"{_WH} (.+)", rf"{_ASKED} \1"),
    (r"(?:what|which) \w+ (.+)", rf"{_ASKED} did \1"),
    (r"(?:what|which) \w+ (.+)", rf"{_ASKED} \1"),
)


@lru_cache(maxsize=8)
def _rules(predicates: tuple[Predicate, ...]) -> RulesExtractor:
    return RulesExtractor(Profile(name="questions", predicates=predicates))


def named_as_object(question: str, predicates: tuple[Predicate, ...]) -> set[str]:
    """The predicates whose subject the question asks for. In `question`, each name is NAMED."""
    words = " ".join(question.strip(" ?.!\n").split())
    for form, statement in _STATEMENTS:
        if found := re.fullmatch(form, words, re.IGNORECASE):
            document = parse("0.txt", f"{found.expand(statement)}.")
            candidates = [
                candidate
                for fragment in document.fragments
                for candidate in _rules(predicates).extract(Passage(fragment, "0", titled=False)).candidates
            ]
            if candidates:
                return {
                    one.predicate
                    for one in candidates
                    if one.subject.text == _ASKED and isinstance(one.object, Name) and one.object.text == NAMED
                }
    return set()
