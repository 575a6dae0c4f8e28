"""Turns what recurs in some documents into predicates and absence rules, each with its count and an example."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from riverbank.compiler.draft.survey import Sighting, sightings
from riverbank.compiler.locations import as_text, shown
from riverbank.errors import SourceError
from riverbank.extract.rules.phrases import Phrases, label_key
from riverbank.model import literals
from riverbank.model.dates import UnreadableValueError
from riverbank.model.terms import MONEY, XSD
from riverbank.profiles.loader import load_profile
from riverbank.profiles.template import shipped
from riverbank.sources.content import read_content
from riverbank.sources.find import scan
from riverbank.sources.formats import holds_triples
from riverbank.sources.parse import parse

_RANGES = {f"xsd:{name}": XSD + name for name in ("boolean", "duration")} | {"pgc:money": MONEY}
_RANGES |= {f"xsd:{name}": XSD + name for name in ("integer", "decimal", "date", "anyURI")}
_DOCUMENT = "ex:Document"
_LEAST_COUNT, _MOST_PREDICATES, _LONGEST_EXAMPLE, _VALUES_TRIED = 3, 40, 60, 200
# The share of values that must fit a range, and of records that must have a label for its absence to be notable.
_NEARLY_ALL, _MOST = 0.9, 0.6


class Draft(NamedTuple):
    """`keys` maps keys of the profile to their YAML."""

    keys: dict[str, str]
    predicates: int
    sources: int
    warnings: list[str]


@dataclass(eq=False)
class _Recurring:
    seen: list[Sighting]
    name: str = ""
    domain: str = ""

    @cached_property
    def label(self) -> str:
        return Counter(one.label for one in self.seen).most_common(1)[0][0]

    @cached_property
    def records(self) -> set[tuple[str, int, str]]:
        return {one.record for one in self.seen}

    @property
    def recurs(self) -> bool:
        """A column of one table in a page doesn't, however many rows it has. One of a data file does."""
        places = {record[:2] for record in self.records}
        return len(self.records) >= _LEAST_COUNT and (len(places) > 1 or self.seen[0].is_data)

    @property
    def sources(self) -> int:
        return len({record[0] for record in self.records})

    @property
    def form(self) -> str:
        return self.seen[0].form

    @cached_property
    def range(self) -> str:
        tried = self.seen[:: len(self.seen) // _VALUES_TRIED + 1] if self.form != "section" else []
        fitting = (
            name
            for name, datatype in _RANGES.items()
            if tried and sum(_fits(one, datatype) for one in tried) >= _NEARLY_ALL * len(tried)
        )
        return next(fitting, "xsd:string")

    @property
    def is_functional(self) -> bool:
        """Whether each record has one value, and that is no list and no prose."""
        is_many = sum(not one.is_code and (", " in one.value or len(one.value.split()) > 6) for one in self.seen)
        is_single = self.range != "xsd:string" or is_many <= (1 - _NEARLY_ALL) * len(self.seen)
        return self.form != "section" and is_single and len(self.records) >= _NEARLY_ALL * len(self.seen)


def _fits(one: Sighting, datatype: str) -> bool:
    if "version" in one.label.lower() or re.match(r"0\d+$", one.value):
        return False
    with suppress(UnreadableValueError):
        found = literals.match_value(one.value, 0, datatype, "dmy")
        if found and datatype in literals.NUMBERS and not re.fullmatch(r"-?[\d,. ]+", one.value[: found.end]):
            return False  # it has a unit
        return bool(found and (one.form == "quantity" or not one.value[found.end :].strip(". ")))
    return False


def draft_profile(folder: Path, extends: str) -> Draft:
    base = load_profile(shipped(extends))
    phrases, found, warnings, sources = Phrases(base), scan(folder.resolve()), [], 0
    groups: dict[tuple[str, tuple[str, ...]], list[Sighting]] = defaultdict(list)
    for file in (one for one in found.files if not holds_triples(one.name)):
        try:
            for one in sightings(
                as_text(file.relative_to(folder.resolve())), parse(file.name, read_content(file).text), phrases
            ):
                groups[one.form, label_key(one.label)].append(one)
            sources += 1
        except SourceError as error:
            warnings.append(f"{shown(file)}: {error}")
    warnings += [f"{shown(path)}: {reason}" for path, reason in found.unlisted.items()]
    if not sources:
        raise SourceError(f"{folder}: it has no document that can be read. {' '.join(warnings[:1])}".strip())
    chosen = _chosen([_Recurring(seen) for seen in groups.values()])
    usual = [one for one in chosen if one.form == "section" and one.sources >= _MOST * sources]
    # Where sources share their sections, and no label describes their parts, each source is the thing described.
    has_parts = any(one.form == "label" and len({at[:2] for at in one.records}) > 2 * one.sources for one in chosen)
    kind = base.documents.type if base.documents else _DOCUMENT * (bool(usual) and not has_parts)
    rules = [*_record_rules(chosen), *(_rule(one, kind, f"{one.sources} of {sources} sources") for one in usual)]
    keys = {"predicates": "".join(map(_predicate, chosen)), "absence_rules": "".join(rules)}
    if kind == _DOCUMENT:
        keys["predicates"] += f"\n# Each source is the subject of its own sections.\ndocuments: {{type: {kind}}}\n"
    return Draft({key: f"{key}:\n{text}" for key, text in keys.items() if text}, len(chosen), sources, warnings)


def _chosen(every: list[_Recurring]) -> list[_Recurring]:
    """The commonest, each with a name of its own."""
    named: dict[str, _Recurring] = {}
    for one in sorted(every, key=lambda one: (-len(one.records), one.label)):
        is_typed = one.form != "quantity" or one.range != "xsd:string"
        if one.recurs and is_typed and len(named) < _MOST_PREDICATES:
            one.name = _camel_case(one.label)
            named.setdefault(one.name, one)
    return list(named.values())


def _camel_case(label: str) -> str:
    first, *rest = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", label).lower()) or ["record"]
    return str(first) + "".join(map(str.capitalize, rest))


def _record_rules(chosen: list[_Recurring]) -> Iterator[str]:
    """Labels that come together describe one class, which the commonest of them gives to its subjects."""
    labels = [one for one in chosen if one.form == "label"]
    for at, one in enumerate(labels):
        main = next(
            (big for big in labels[:at] if len(big.records & one.records) >= _NEARLY_ALL * len(one.records)), one
        )
        kind = Counter(seen.kind for seen in main.seen).most_common(1)[0][0]
        if kind and main is not one and len(one.records) >= _MOST * len(main.records):
            name = _camel_case(" ".join(label_key(kind)[-2:]) if label_key(kind) != ("name",) else "")
            main.domain = one.domain = main.domain or f"ex:{name[0].upper()}{name[1:]}"
            yield _rule(
                one, main.domain, f"{len(main.records & one.records)} of the {len(main.records)} with {main.name}"
            )


def _rule(one: _Recurring, kind: str, count: str) -> str:
    fields = {
        "predicate": f"ex:{one.name}",
        "subject_class": kind,
        "summary": f"Nothing is given for {one.label.lower()}.",
    }
    return f"  # {count} have it.\n{_entry(fields)}"


def _predicate(one: _Recurring) -> str:
    example = next((seen for seen in one.seen if seen.value), one.seen[0])
    words = " ".join(f"{example.label}{':' * (one.form != 'quantity')} {example.value}".split())
    comment = f"{len(one.seen)} times in {one.sources} source(s), as in {example.record[0]}: {words[:_LONGEST_EXAMPLE]}"
    fields = {
        "iri": f"ex:{one.name}",
        "label": one.label.lower(),
        "domain": one.domain,
        "range": one.range,
        "functional": one.is_functional,
        "role": {"label": "field", "section": "section"}.get(one.form),
        "phrases": [one.label] * (one.form == "quantity" or label_key(one.label) != label_key(one.label.lower())),
    }
    return f"  # {''.join(filter(str.isprintable, comment))}\n{_entry(fields)}"


def _entry(fields: dict[str, object] | dict[str, str]) -> str:
    lines = (f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items() if value)
    return (
        "  - " + "\n    ".join(re.sub(r'^(\w+: )"([a-z]+:\w+|field|section)"$', r"\1\2", line) for line in lines) + "\n"
    )
