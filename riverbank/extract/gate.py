"""The gate: what every extractor's candidates pass through on their way to being evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from riverbank.extract.assuming import with_assumptions
from riverbank.model.extraction import Candidate, Extraction, Name, Rejection
from riverbank.model.names import name_key
from riverbank.model.profile import Profile
from riverbank.model.status import Modality
from riverbank.model.terms import RDF_TYPE, THING, Term, iri


def gate(extraction: Extraction, text: str, profile: Profile) -> Extraction:
    """Turn the candidates that don't hold up into rejections, and add the types that the others state."""
    passed, rejections = [], list(extraction.rejections)
    for candidate in extraction.candidates:
        if reason := _fault(candidate, text, profile):
            rejections.append(Rejection(candidate.subject, candidate.predicate, candidate.span, reason))
        else:
            candidate, warning = with_assumptions(candidate, text[slice(*candidate.span)], profile)
            passed.append(candidate)
            if warning:
                rejections.append(Rejection(candidate.subject, candidate.predicate, candidate.span, warning, warn=True))
    return replace(extraction, candidates=(*passed, *_types(passed, profile)), rejections=tuple(rejections))


def _fault(candidate: Candidate, text: str, profile: Profile) -> str | None:
    start, end = candidate.span
    if not 0 <= start < end <= len(text):
        return "its quote is not in the fragment"
    if not all(name_key(end.text).stem for end in (candidate.subject, candidate.object) if isinstance(end, Name)):
        return "a name is empty"
    if candidate.predicate == RDF_TYPE:
        return None
    predicate = profile.by_iri.get(candidate.predicate)
    if predicate is None:
        return "its predicate is not in the profile"
    if isinstance(candidate.object, Term) != (predicate.datatype is not None):
        return "its value is not in the predicate's range"
    return "it relates a thing to itself" if candidate.object == candidate.subject else None


def _types(candidates: Iterable[Candidate], profile: Profile) -> Iterator[Candidate]:
    """Whatever has a predicate is in its domain. The first firm statement in the fragment is the evidence."""
    seen: set[tuple[Name, str]] = set()
    for candidate in candidates:
        predicate = profile.by_iri.get(candidate.predicate)
        if not predicate or candidate.denied or candidate.hedged or candidate.modality is not Modality.IS:
            continue
        for name, kind in ((candidate.subject, predicate.domain), (candidate.object, predicate.range)):
            if isinstance(name, Name) and kind and kind != THING and (name, kind) not in seen:
                seen.add((name, kind))
                yield replace(
                    candidate,
                    subject=name,
                    predicate=RDF_TYPE,
                    object=iri(kind),
                    valid_from=None,
                    valid_until=None,
                    assumptions=(),
                )
