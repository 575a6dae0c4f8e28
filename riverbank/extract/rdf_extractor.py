"""The `rdf` extractor turns an RDF file's triples into candidates. It runs whichever extractors a profile lists."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from urllib.parse import unquote

from riverbank.extract.base import Extractor, FragmentError, FragmentInContext
from riverbank.extract.rules.findings import Findings
from riverbank.model.dates import UnreadableValueError
from riverbank.model.document import Triple
from riverbank.model.extraction import Extraction, Name, NameScope
from riverbank.model.literals import DATATYPES, NUMBERS, URI, match_value
from riverbank.model.names import name_key
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.model.terms import (
    PREFIXES,
    RDF,
    RDF_TYPE,
    RDFS,
    RECORD_NAMESPACES,
    STRING,
    THING,
    Term,
    digest,
    is_reserved,
    literal,
    local_name,
)

# Saved extractions are keyed by this, so raise it with any change to what is found.
VERSION = 1

_OF_SCHEMAS = (RDF, RDFS, PREFIXES["owl"], "http://www.w3.org/ns/shacl#")
_OF_THINGS = {
    RDFS + "comment",
    RDFS + "seeAlso",
    PREFIXES["owl"] + "sameAs",
    PREFIXES["owl"] + "NamedIndividual",
    THING,
}


class TripleExtractor(Extractor):
    name = "rdf"

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.settings = digest(VERSION, profile.model_dump(mode="json", include={"predicates", "date_order"}))

    def extract(self, passage: FragmentInContext) -> Extraction:
        findings = Findings(passage.fragment.span.start)
        for triple in passage.fragment.blocks:
            if not isinstance(triple, Triple):
                raise FragmentError("it reads only RDF files")
            if not _is_schema(triple):
                self._read(triple, findings)
            elif triple.predicate == RDFS + "label" and triple.labels[0]:  # another file may describe it
                findings.mention(_name(triple.subject, triple.labels[0]))
        return findings.extraction()

    def _read(self, triple: Triple, findings: Findings) -> None:
        subject = _name(triple.subject, triple.labels[0])
        predicate = self._profile.by_iri.get(triple.predicate)
        try:
            value = self._value(triple, predicate)
        except UnreadableValueError as error:
            findings.reject(subject, predicate or Predicate(iri=triple.predicate), triple.span, str(error), warn=True)
        else:
            findings.state(subject, triple.predicate, value, triple.span)

    def _value(self, triple: Triple, predicate: Predicate | None) -> Name | Term:
        """Parses the value as its declared predicate's range, so that it can be compared with values from text."""
        value = triple.object
        if triple.predicate == RDF_TYPE and value.kind == "iri":
            return value
        datatype = predicate.datatype if predicate else value.datatype if value.kind == "literal" else None
        if datatype is None:
            if value.kind == "literal" and not name_key(value.lexical).stem:
                raise UnreadableValueError("its value is empty")
            return Name(value.lexical) if value.kind == "literal" else _name(value, triple.labels[1])
        written = value.lexical if value.kind == "literal" or datatype == URI else _name(value, triple.labels[1]).text
        if datatype == STRING:
            if predicate and predicate.functional and value.language.partition("-")[0] not in ("", "en"):
                raise UnreadableValueError(f"{predicate.title} takes one value, so only an English one is read")
            return literal(written)
        if datatype not in DATATYPES:
            return value
        if value.datatype in NUMBERS and re.fullmatch(r"[-+.\d]+(?:[eE][-+]?\d{1,3})?", written):
            with suppress(InvalidOperation):
                written = f"{Decimal(written):f}"
        with suppress(*[UnreadableValueError] * (predicate is None)):
            found = match_value(written, 0, datatype, self._profile.date_order, predicate.unit if predicate else "")
            if found and not found.approximate and re.fullmatch(r"Z?|[+-]\d\d:\d\d", written[found.end :]):
                return found.term if predicate else value
        if predicate:
            raise UnreadableValueError(f'"{written[:60]}" is not a value of {predicate.title}')
        return literal(written)


def _is_schema(triple: Triple) -> bool:
    """Whether to skip it: labels become names, axioms belong in the ontology, and our records can't be forged."""
    word = triple.object.lexical if triple.predicate == RDF_TYPE else triple.predicate
    is_ours = any(one.lexical.startswith(RECORD_NAMESPACES) for one in (triple.subject, triple.object))
    is_of_a_thing = word in _OF_THINGS or (word.startswith(RDF) and triple.predicate != RDF_TYPE)
    return is_ours or is_reserved(word) or (word.startswith(_OF_SCHEMAS) and not is_of_a_thing)


def _name(term: Term, label: str) -> Name:
    if term.kind == "blank":
        return Name(label) if label else Name(f"unnamed {term.lexical}", NameScope.LOCAL, term.lexical)
    end = unquote(local_name(term.lexical.rstrip("/#"))).replace("_", " ")
    is_relative = term.lexical.startswith("file:///")  # such as <#me>, which differs in each file
    written = next(one for one in (label, end, term.lexical) if name_key(one).stem)
    return Name(written, NameScope.LOCAL if is_relative else NameScope.IRI, term.lexical)
