"""Reads entities with their names, and finds pairs that are likely duplicates."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations

from riverbank.errors import NotFoundError
from riverbank.model.names import DOCUMENT, LOCAL, Key, is_acronym_of, name_key
from riverbank.model.terms import iri
from riverbank.read.lookup import find_things, stored_among
from riverbank.read.reader import Reader
from riverbank.results.pages import Label
from riverbank.results.reports import Duplicate, Entity
from riverbank.settle.names import read_naming
from riverbank.store.rows import NameRow
from riverbank.store.term_ids import storable, term_id
from riverbank.store.terms import read_terms

# Larger blocks are skipped: sharing a common word such as "John" does not suggest that two names match.
_LARGEST_BLOCK = 50
_LEAST_LIKENESS = 0.88


def entities(reader: Reader, ids: Collection[int]) -> dict[int, Entity]:
    labels = dict(reader.session.settle.entity_labels(ids=ids))
    terms = read_terms(reader.session, (*labels, *labels.values()))
    names: dict[int, set[str]] = defaultdict(set)
    for name in reader.session.upkeep.names_of_entities(ids=ids):
        names[name.entity].add(name.written)
    return {
        one: Entity(terms[one].lexical, terms[labels[one]].lexical, sorted(names[one])) for one in ids if one in labels
    }


class NamedEntity:
    """Resolves an argument to exactly one entity. `name` is the stored spelling that matched."""

    def __init__(self, reader: Reader, argument: str) -> None:
        found = find_things(reader, argument).entities
        names = reader.session.upkeep.names_of_entities(ids=found)
        exact = [name for name in names if name_key(name.written) == name_key(argument)] or names
        if len({name.entity for name in exact}) != 1:
            options = "".join(f"\n  {one.iri}  {one.label}" for one in entities(reader, found).values())
            raise NotFoundError(f'"{argument}" is not one entity that a source mentions.{options}')
        self.name = exact[0]
        # Every key of the entity. Its label may be a declared name that no text uses.
        self.keys = {own_key(name) for name in names if name.entity == self.name.entity}
        if (declared := name_key(entities(reader, found)[self.name.entity].label)) in reader.pool.aliases:
            self.keys.add(declared)


def own_key(name: NameRow) -> Key:
    """Returns the key from the name's spelling alone. One that is local to some sources keeps its stored key."""
    return name.spelling.key if {DOCUMENT, LOCAL} & {*name.stem, *name.qualifier} else name_key(name.written)


def likely_duplicates(reader: Reader, limit: int | None) -> list[Duplicate]:
    rows = reader.session.upkeep.public_names()
    by_key = {name_key(written): entity for written, entity in rows}
    apart = {
        frozenset((by_key.get(one), by_key.get(other))) for one, other in read_naming(reader.session, reader.pool).apart
    }
    blocks: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for written, entity in rows:
        for mark in _marks(written):
            blocks[mark].add((written, entity))
    reasons: dict[tuple[int, int], tuple[int, str]] = {}
    for block in (block for block in blocks.values() if len(block) <= _LARGEST_BLOCK):
        for (one, first), (other, second) in combinations(block, 2):
            if first != second and frozenset((first, second)) not in apart and (reason := _likeness(one, other)):
                pair = min(first, second), max(first, second)
                reasons[pair] = min(reason, reasons.get(pair, reason))
    shared = {row[:2]: row[2] for row in reader.session.upkeep.shared_values(list(reasons))}
    best = sorted(reasons, key=lambda pair: (reasons[pair][0], -shared[pair], pair))[:limit]
    known = entities(reader, {one for pair in best for one in pair})
    return [Duplicate(known[pair[0]], known[pair[1]], reasons[pair][1], shared[pair]) for pair in best]


def _words(written: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name_key(written).stem) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.removeprefix("the "))


def _marks(written: str) -> Iterator[str]:
    """Yields the name's blocking keys. Two names are compared only if they share one."""
    words = _words(written) or [""]
    joined = "".join(words)
    yield from (joined, joined[:4], joined[-4:], words[0], words[-1])
    yield "".join(word[0] for word in written.split() if word[0].isupper()).lower()


def _likeness(one: str, other: str) -> tuple[int, str] | None:
    """Returns a rank and a reason why the two names may mean one entity. A lower rank is a stronger reason."""
    (short, short_words), (long, long_words) = sorted(
        ((name, _words(name)) for name in (one, other)), key=lambda pair: len("".join(pair[1]))
    )
    if not short_words or re.findall(r"\d+", short) != re.findall(r"\d+", long):
        return None
    if "".join(short_words) == "".join(long_words):
        differ = name_key(short).qualifier != name_key(long).qualifier
        return (2, "the same but for a legal form") if differ else (0, "the same but for accents, spaces or marks")
    if len(long_words) > 1 and is_acronym_of(short, long):
        return 3, "one is the other's initials"
    if SequenceMatcher(None, " ".join(short_words), " ".join(long_words)).ratio() >= _LEAST_LIKENESS:
        return 1, "nearly the same spelling"
    rest = iter(long_words)
    shares_an_end = short_words[0] == long_words[0] or short_words[-1] == long_words[-1]
    return (4, "one is part of the other") if shares_an_end and all(word in rest for word in short_words) else None


def labels(reader: Reader, iris: Iterable[str]) -> dict[str, Label]:
    """Leaves out the IRIs that are no entity, fact or statement."""
    names = {term_id(iri(storable(one))): one for one in iris}
    claims = stored_among(reader.session, names)
    found = {names[one]: Label("entity", entity.label) for one, entity in entities(reader, names).items()}
    return found | {names[one]: Label(claim.kind, claim.text) for one, claim in reader.facts(claims).items()}
