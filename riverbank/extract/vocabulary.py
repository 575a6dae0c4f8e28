"""Maps a profile's predicates to and from the names that a model uses for them."""

import re
from collections import Counter
from contextlib import suppress

from riverbank.extract.rules.topics import is_name_like
from riverbank.model.bases import loosely
from riverbank.model.dates import UnreadableValueError
from riverbank.model.extraction import Candidate, Name
from riverbank.model.literals import DURATION, URI, match_value
from riverbank.model.profile.common_predicates import COMMON, OTHER_NAME
from riverbank.model.profile.schema import STEP_ROLES, Predicate, Profile, words_of
from riverbank.model.terms import MONEY, PREDICATE_NAMESPACE, THING, XSD, local_name, shorten
from riverbank.text.words.grammar import PREPOSITIONS

# In words, and in characters.
_LONGEST_NAME, _LONGEST_WRITTEN = 5, 80


class Vocabulary:
    """`offered` has the predicates that a model can find, each under its shortest name.

    In open mode, it has the common predicates too, but for those that the profile has its own for.
    """

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        usable = [one for one in profile.predicates if one.role not in STEP_ROLES]
        shared = Counter(loosely(local_name(one.iri)) for one in usable)
        self.offered = {
            local_name(one.iri)
            if shared[loosely(local_name(one.iri))] == 1
            else shorten(one.iri, profile.prefixes): one
            for one in usable
        }
        self._known = {loosely(one.title): one for one in usable}
        self._known |= {loosely(name): one for one in usable for name in (one.iri, shorten(one.iri, profile.prefixes))}
        self._known |= {loosely(name): one for name, one in self.offered.items()}
        roles = {predicate.role for predicate in usable} - {None}
        for common in COMMON.values() if profile.is_open else ():
            if loosely(common.title) not in self._known and common.role not in roles:
                self.offered[local_name(common.iri)] = common
                self._known = {loosely(name): common for name in (common.title, *common.phrases)} | self._known

    def predicate(self, name: str, value: str) -> Predicate | None:
        """Looks up a predicate. In open mode, an unknown name creates one. Its range is inferred from `value`."""
        words = _without_a_filler(re.findall(r"[^\W_]+", words_of(name)))
        found = self._known.get(loosely(name))
        if not found and self._profile.is_open and 0 < len(words) <= _LONGEST_NAME and len(name) <= _LONGEST_WRITTEN:
            iri = PREDICATE_NAMESPACE + words[0] + "".join(map(str.capitalize, words[1:]))
            found = self._known.get("".join(words)) or Predicate(iri=iri)
        if found is None or found.role or found.iri in (*self._profile.by_iri, OTHER_NAME):
            return found
        return Predicate(iri=found.iri, range=_range_of(value.strip()))


def _without_a_filler(words: list[str]) -> list[str]:
    """Models write both "has owner" and "owner", and both "is part of" and "part of"."""
    filler = "is" if words and words[-1] in PREPOSITIONS else "has"
    return words[1:] if words[1:] and words[0] == filler else words


def predicate_of(candidate: Candidate, profile: Profile) -> Predicate:
    """Returns the profile's predicate, or builds one for a predicate that a model proposed."""
    value, common = candidate.object, COMMON.get(candidate.predicate)
    proposed = THING if isinstance(value, Name) else value.datatype or THING
    return profile.by_iri.get(candidate.predicate) or Predicate(
        iri=candidate.predicate, range=proposed, role=common.role if common else None
    )


def _range_of(value: str) -> str | None:
    is_year = re.fullmatch(r"1[5-9]\d\d|20\d\d", value)
    for datatype in (XSD + "date",) if is_year else (XSD + "decimal", XSD + "date", MONEY, DURATION, URI):
        with suppress(UnreadableValueError):
            found = match_value(value, 0, datatype, "dmy")
            if (
                found
                and found.end == len(value)
                and not (datatype == XSD + "decimal" and re.search(r"[^\d.,-]", value))
            ):
                return datatype
    return THING if is_name_like(value) and not value.islower() else None
