"""Parses a claim that is given as a triple."""

import json
import re

from riverbank.check.propositions import ParsedPropositions, Proposition, PropositionEnd, Unread
from riverbank.errors import nearest
from riverbank.extract.rules.phrases import label_key
from riverbank.model.dates import DateOrder, UnreadableValueError
from riverbank.model.literals import match_value, spell
from riverbank.model.names import fold
from riverbank.model.profile.schema import Predicate, words_of
from riverbank.model.terms import RDF_TYPE, STRING, Term, iri, literal, local_name
from riverbank.read.reader import Reader
from riverbank.results.grades import ClaimState
from riverbank.retrieve.entity_linking import entities_named
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.store.term_ids import term_id

_NODE = r"<[^<>\s]+>|[A-Za-z][\w-]*:\S*[^\s.]"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_FORMS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"([^|]*)\|([^|]*)(?:\|(.*))?",
        r"(.+?) — ([^:]+):(.*)",  # the format of a fact's text
        rf"({_NODE}|{_QUOTED}|[^\s<\"]+)\s+({_NODE})(?:\s+(.*?))?(?:\s+\.)?",
        rf"({_NODE})\s+(a)\s+(.*?)(?:\s+\.)?",
    )
]
_LITERAL = re.compile(rf"({_QUOTED})(?:\^\^\S+|@[\w-]+)?", re.DOTALL)
_BLANK = re.compile(r"\?\w*|_+|\.{3}|…|\[\]|")


def as_triple(text: str, prefixes: dict[str, str]) -> tuple[str, str, str] | None:
    for form in _FORMS:
        if found := form.fullmatch(text.strip()):
            verb = found[2].strip()
            is_ours = (
                form in _FORMS[:2]
                or verb == "a"
                or verb[0] == "<"
                or "//" in verb
                or verb.partition(":")[0] in prefixes
            )
            if is_ours or re.fullmatch(_NODE, found[1]):
                return found[1], verb, found[3] or ""
    return None


def read_triple(reader: Reader, triple: tuple[str, str, str]) -> ParsedPropositions | Unread:
    subject, verb, value = (_unquoted(part.strip()) for part in triple)
    if _BLANK.fullmatch(subject):
        return Unread(ClaimState.UNDETERMINED, "The subject is missing.")
    holder = name_end(reader, subject)
    if _BLANK.fullmatch(verb):
        return Unread(ClaimState.PERCEIVED if holder.entities else ClaimState.UNDETERMINED, "The predicate is missing.")
    is_type = verb in ("a", "type", "is a") or _in_full(reader, verb) == RDF_TYPE
    predicates = [] if is_type else _predicates(reader, verb)
    if _BLANK.fullmatch(value):
        about = holder, tuple(one.iri for one in predicates)
        return Unread(ClaimState.EVIDENCED_INCOMPLETE, "The value is missing.", about)
    if is_type:
        return ParsedPropositions([Proposition(holder, RDF_TYPE, class_end(reader, value) or PropositionEnd(value))])
    if not predicates:
        known = [one.title for one in reader.pool.predicates.values()]
        hint = nearest(verb, known) if known else ""
        detail = f"Undecided: no fact is of the kind “{verb}”. {hint if hint.startswith('Did') else ''}"
        return Unread(ClaimState.SCOPE_BOUNDARY, detail.strip())
    reasons = []
    for predicate in sorted(predicates, key=lambda one: one.datatype in (None, STRING)):
        try:
            return ParsedPropositions(
                [Proposition(holder, predicate.iri, _value(reader, predicate, value), is_of_the_past=True)]
            )
        except UnreadableValueError as error:
            reasons.append(str(error))
    return Unread(ClaimState.UNDETERMINED, f"A value is missing: {reasons[0]}.")


def _unquoted(part: str) -> str:
    if found := _LITERAL.fullmatch(part):
        try:
            return str(json.loads(found[1], strict=False))
        except ValueError:
            return found[1][1:-1]
    return part


def _in_full(reader: Reader, written: str) -> str:
    prefix, colon, rest = written.partition(":")
    prefixes = reader.pool.prefixes
    return prefixes[prefix] + rest if colon and prefix in prefixes else written.removeprefix("<").removesuffix(">")


def name_end(reader: Reader, written: str) -> PropositionEnd:
    exact = term_id(iri(_in_full(reader, written)))
    if ":" in written and (
        reader.session.settle.entity_labels(ids=[exact]) or any(reader.session.read.is_in_a_fact(id=exact))
    ):
        return PropositionEnd(reader.labelled([exact])[1][exact], (exact,))
    return PropositionEnd(written, tuple(sorted(entities_named(reader, lexicon_of(reader.pool), written))))


def class_end(reader: Reader, written: str) -> PropositionEnd | None:
    names = [
        one for one in reader.pool.classes if one == _in_full(reader, written) or words_of(one) == words_of(written)
    ]
    return (
        PropositionEnd(written, tuple(term_id(iri(one)) for one in names), tuple(map(iri, sorted(names))))
        if names
        else None
    )


def _predicates(reader: Reader, verb: str) -> list[Predicate]:
    """Looks up predicates by IRI, then by label, then by a phrase, which may omit its last preposition."""
    every = list(reader.pool.predicates.values())
    key = label_key(verb)
    for fits in (
        lambda one: one.iri == _in_full(reader, verb),
        lambda one: fold(verb) in (fold(one.title), fold(local_name(one.iri)), words_of(one.iri)),
        lambda one: key in map(label_key, one.phrases),
        lambda one: any(
            key == other[:-1] and other[-1] in ("in", "on", "at") for other in map(label_key, one.phrases) if other
        ),
    ):
        if found := list(filter(fits, every)):
            return found
    return []


def date_orders(reader: Reader) -> list[DateOrder]:
    return sorted({one.date_order for one in reader.pool.profiles if one.date_order}) or ["dmy", "mdy"]


def _value(reader: Reader, predicate: Predicate, written: str) -> PropositionEnd:
    if predicate.datatype is None:
        return name_end(reader, written)
    terms = literals_for(reader, predicate, written)
    return PropositionEnd(" or ".join(map(spell, terms)), terms=terms)


def literals_for(reader: Reader, predicate: Predicate, written: str) -> tuple[Term, ...]:
    """Each value of the predicate's datatype that the text can mean. Raises UnreadableValueError if there is none."""
    if predicate.datatype is None or predicate.datatype == STRING:
        return (literal(written),)
    terms: dict[Term, None] = {}
    for order in date_orders(reader):
        found = match_value(written, 0, predicate.datatype, order, predicate.unit)
        if found and not written[found.end :].strip(" ."):
            terms[found.term] = None
    if not terms and re.fullmatch(r"P[\dYMDTHS.]+", written) and predicate.datatype.endswith("duration"):
        terms[literal(written, predicate.datatype)] = None
    if not terms:
        raise UnreadableValueError(f"“{written}” is no {words_of(predicate.datatype).removeprefix('g ')}")
    return tuple(terms)
