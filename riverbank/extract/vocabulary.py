"""Maps a profile's predicates to and from the names that a model uses for them."""

import re
from collections import Counter
from contextlib import suppress

from riverbank.extract.rules.topics import is_name_like
from riverbank.model.bases import loosely
from riverbank.model.dates import UnreadableValueError
from riverbank.model.extraction import Candidate, Name
from riverbank.model.literals import DURATION, URI, match_value
from riverbank.model.profile.schema import STEP_ROLES, Predicate, Profile, words_of
from riverbank.model.terms import MONEY, PREDICATE_NAMESPACE, THING, XSD, local_name, shorten

_LONGEST_NAME = 5


class Vocabulary:
    """`offered` has the predicates that a model can find, each under its shortest name."""

    def __init__(self, profile: Profile) -> None:
        self._is_open = profile.is_open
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

    def predicate(self, name: str, value: str) -> Predicate | None:
        """Looks up a predicate. In open mode, an unknown name creates one, with its range inferred from `value`."""
        if known := self._known.get(loosely(name)):
            return known
        words = re.findall(r"[^\W_]+", words_of(name))
        if not self._is_open or not 0 < len(words) <= _LONGEST_NAME or len(name) > 80:
            return None
        iri = PREDICATE_NAMESPACE + words[0] + "".join(map(str.capitalize, words[1:]))
        return Predicate(iri=iri, range=_range_of(value.strip()))


def predicate_of(candidate: Candidate, profile: Profile) -> Predicate:
    """Returns the profile's predicate, or builds one for a predicate that a model proposed."""
    value = candidate.object
    proposed = THING if isinstance(value, Name) else value.datatype or THING
    return profile.by_iri.get(candidate.predicate) or Predicate(iri=candidate.predicate, range=proposed)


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
