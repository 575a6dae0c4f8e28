"""Gives a bare common noun the scope of its heading: "records" under "Payroll" are not those under "Visitors"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from riverbank.extract.rules.phrases import Phrases
from riverbank.extract.rules.topics import without_numbering
from riverbank.model.document import Fragment
from riverbank.model.extraction import Candidate, Name, NameScope
from riverbank.model.profile.schema import Profile
from riverbank.text.lemmas import ends_in_s, lemma
from riverbank.text.words import grammar, nouns

_NEUTRAL = nouns.ABOUT_TOPIC | nouns.DOCUMENTS | grammar.FUNCTION_WORDS | {"rules", "requirements", "notes", "policies"}


def with_scoped_subjects(
    candidates: Sequence[Candidate], fragment: Fragment, profile: Profile, phrases: Phrases
) -> list[Candidate]:
    """Only the subjects of amounts and dates are scoped. Two sections with the same heading still share theirs."""
    scoped = []
    for one in candidates:
        predicate, name = profile.by_iri.get(one.predicate), one.subject
        has_an_amount = predicate and predicate.functional and predicate.datatype
        is_common = has_an_amount and fragment.headings and _is_common(name, fragment.text[slice(*one.span)])
        scope = _scope(name.text, fragment.headings, phrases) if is_common else ""
        scoped.append(replace(one, subject=Name(f"{name.text} ({scope})")) if scope else one)
    return scoped


def _is_common(name: Name, quote: str) -> bool:
    """A plural verb tells "Records are" from "Jenkins is", where a capital can't."""
    word = name.text.lower()
    if name.scope is not NameScope.GLOBAL or not (word.isalpha() and name.text[1:].islower()):
        return False
    agrees = re.search(rf"\b{name.text}\s+(?:are|were|have|must|shall|should|will|expire|time)\b", quote)
    return name.text.islower() or word in ("data", "information", "footage") or (ends_in_s(word) and bool(agrees))


def _scope(noun: str, headings: Sequence[str], phrases: Phrases) -> str:
    """The nearest heading that is about something other than the noun itself or a predicate."""
    for heading in map(without_numbering, reversed(headings)):
        words = re.findall(r"[^\W\d_]+", heading.lower())
        own = [word for word in words if word not in _NEUTRAL and lemma(word) != lemma(noun.lower())]
        if own and not (phrases.for_label(heading) or phrases.hinted_by(heading)):
            return heading
    return ""
