"""Turns a candidate into a rejection."""

from riverbank.extract.vocabulary import predicate_of
from riverbank.model.extraction import Candidate, Name, Rejection
from riverbank.model.literals import spell
from riverbank.model.profile.schema import Profile


def rejected(candidate: Candidate, reason: str, profile: Profile) -> Rejection:
    value = candidate.object
    words = value.text if isinstance(value, Name) else spell(value)
    title = predicate_of(candidate, profile).title
    claim = f"{candidate.subject.text} — {title}: {'not ' * candidate.denied}{words}"
    return Rejection(candidate.subject, candidate.predicate, candidate.span, reason, claim=claim)
