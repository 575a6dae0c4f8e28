"""Runs an ensemble's vote on one fragment, and marks a claim as outvoted if too few members make it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from riverbank.extract.base import Extractor
from riverbank.model.extraction import Candidate, Extraction, Name
from riverbank.model.literals import entails
from riverbank.model.names import name_key
from riverbank.model.profile.schema import Profile
from riverbank.model.status import Grade
from riverbank.model.terms import RDF_TYPE, Term


def vote(
    results: Mapping[Extractor, Extraction], extractors: Sequence[Extractor], profile: Profile
) -> dict[Extractor, Extraction]:
    """A member that failed votes against every claim. One that can't search for a predicate abstains on it."""
    members = [one for one in extractors if one.weight]
    if not members or not profile.ensemble:
        return dict(results)
    threshold, needed = profile.editorial_policy.confidence_threshold, profile.ensemble.minimum_agreement
    firm: dict[tuple[object, ...], list[tuple[Extractor, Name | Term]]] = defaultdict(list)
    for member in members:
        for candidate in results[member].candidates if member in results else ():
            if candidate.grade(threshold) is Grade.FIRM:
                firm[_about(candidate)].append((member, candidate.object))

    def counted(candidate: Candidate) -> Candidate:
        agreeing = {member for member, value in firm[_about(candidate)] if _bears_out(value, candidate.object)}
        able = {one for one in members if one not in results or candidate.predicate not in results[one].unsearched}
        share = sum(one.weight for one in agreeing) / sum(one.weight for one in able | agreeing or members)
        return replace(candidate, outvoted=candidate.predicate != RDF_TYPE and round(share, 9) < needed)

    return {
        one: replace(found, candidates=tuple(map(counted, found.candidates))) if one.weight else found
        for one, found in results.items()
    }


def _about(candidate: Candidate) -> tuple[object, ...]:
    return name_key(candidate.subject.text).stem, candidate.predicate, candidate.denied, candidate.modality


def _bears_out(value: Name | Term, claimed: Name | Term) -> bool:
    if isinstance(value, Name) and isinstance(claimed, Name):
        return name_key(value.text).stem == name_key(claimed.text).stem
    return isinstance(value, Term) and isinstance(claimed, Term) and entails(value, claimed)
