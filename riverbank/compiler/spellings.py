"""Converts a name to its spelling in the store, using source-wide context such as acronym definitions."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from riverbank.model.entity_resolution import Rank, Spelling
from riverbank.model.extraction import Name, NameScope
from riverbank.model.names import DOCUMENT, IRI, LOCAL, Key, bounded, fold, name_key, tidy
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest


class Speller:
    def __init__(
        self, path: str, topic: str, profile: Profile, names: Iterable[Name], acronyms: Iterable[tuple[str, str]]
    ) -> None:
        self._path, self._topic = path, topic
        self._namespace = profile.entity_namespace or ""
        self._series = fold(profile.documents.series or "") if profile.documents else ""
        self._acronyms = sorted(set(acronyms))
        self._spellings: dict[Name, Spelling] = {}

        forms: dict[str, set[Key]] = defaultdict(set)
        for name in names:
            if name.scope is NameScope.IRI:
                self.spell(name)
            if name.scope in (NameScope.GLOBAL, NameScope.TITLE) and (key := name_key(name.text)).qualifier:
                forms[key.stem].add(key)
        # If a source mentions "Acme Inc." and no other Acme, a bare "Acme" refers to it.
        self._legal = {Key(stem): keys.pop() for stem, keys in forms.items() if len(keys) == 1}
        meanings: dict[Key, set[Key]] = defaultdict(set)
        for short, full in self._acronyms:
            meanings[name_key(short)].add(self._key(full))
        self._defined = {short: keys.pop() for short, keys in meanings.items() if len(keys) == 1}

    def spell(self, name: Name) -> Spelling:
        if name not in self._spellings and name.scope is NameScope.IRI:
            rank = Rank.TEXT if fold(name.key).endswith(fold(name.text).replace(" ", "_")) else Rank.TITLE
            key = Key(IRI + digest(name.key))
            self._spellings[name] = Spelling(tidy(name.text), key, rank, name.key, name_key(name.text).stem)
        elif name not in self._spellings:
            key, rank = self._identify(name)
            self._spellings[name] = Spelling(tidy(name.text), key, rank, self._namespace)
        return self._spellings[name]

    def definitions(self, topic: Name) -> list[Spelling]:
        """Returns the short names that this source defines: its acronyms, and the ways other documents cite it."""
        found = [self.spell(Name(full))._replace(short=name_key(short).stem) for short, full in self._acronyms]
        # A name in a text gets an IRI in the profile's namespace, and an RDF file may use the same IRI.
        for name, spelling in self._spellings.items() if self._namespace else ():
            if name.scope is NameScope.IRI and name.key.startswith(self._namespace):
                own = name.key.removeprefix(self._namespace).replace("_", " ")
                found += [spelling._replace(written=own, rank=Rank.REFERENCE, short=name_key(own).stem)] * bool(own)
        if topic.scope is NameScope.DOCUMENT:
            shorts = [_link_stem(self._path)]
            shorts += map(self._series_stem, self._own_numbers())
            found += [self.spell(topic)._replace(short=short) for short in shorts]
        return found

    @property
    def spellings(self) -> Iterable[Spelling]:
        return self._spellings.values()

    def serial_names(self) -> list[str]:
        """Returns the document's names in its series, such as "ADR 12"."""
        return [f"{self._series} {number}" for number in self._own_numbers()]

    def _own_numbers(self) -> list[str]:
        numbers = (self._number(text) for text in (posixpath.basename(self._path), self._topic))
        return list(filter(None, numbers))[:1]

    def _identify(self, name: Name) -> tuple[Key, Rank]:
        here = DOCUMENT + digest(self._path)
        if name.scope is NameScope.DOCUMENT:
            return Key(bounded(fold(name.text)), here), Rank.TITLE
        if name.scope is NameScope.LOCAL:
            # With the topic in its stem, a local name keeps its entity when its file is renamed.
            within = digest(fold(self._topic), name.key)[:12]
            return Key(bounded(f"{LOCAL}{fold(name.text)}{LOCAL}{within}"), here), Rank.TEXT
        if name.scope is NameScope.LINK:
            target = unquote(re.split("[#?]", name.key)[0])
            return Key(_link_stem(posixpath.join(posixpath.dirname(self._path), target))), Rank.REFERENCE
        if self._series and (found := re.fullmatch(rf"{re.escape(self._series)}[ #-]*0*(\d+)", fold(name.text))):
            return Key(self._series_stem(found[1])), Rank.REFERENCE
        key = self._key(name.text)
        if key in self._defined:
            return self._defined[key], Rank.REFERENCE
        return key, Rank.TITLE if name.scope is NameScope.TITLE else Rank.TEXT

    def _key(self, written: str) -> Key:
        key = name_key(written)
        return self._legal.get(key, key)

    def _number(self, text: str) -> str | None:
        """Parses a leading series number. A date at the start of a file name doesn't count."""
        pattern = rf"(?:{re.escape(self._series)}[ #_-]*)?0*(\d+)(?![\d]|[-.]\d)"
        found = re.match(pattern, text, re.IGNORECASE) if self._series else None
        return found[1] if found else None

    def _series_stem(self, number: str) -> str:
        """Includes the folder in the stem, because each folder numbers its records separately."""
        return bounded(f"{DOCUMENT}{self._series} {number} {digest(posixpath.dirname(self._path))[:12]}")


def _link_stem(path: str) -> str:
    path = posixpath.normpath(path)
    return bounded(f"{DOCUMENT}{fold(posixpath.basename(path))} {digest(path)[:12]}")
