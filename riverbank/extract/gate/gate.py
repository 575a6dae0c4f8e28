"""Runs the gate: checks every extractor's claims, and rejects those that can't become evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from riverbank.extract.base import FragmentInContext
from riverbank.extract.gate.assumptions import with_assumptions
from riverbank.extract.gate.common_nouns import with_scoped_subjects
from riverbank.extract.gate.entailment import doubts
from riverbank.extract.gate.grounding import ground
from riverbank.extract.gate.regions import in_their_regions
from riverbank.extract.gate.scene import Scene
from riverbank.extract.rules.phrases import Phrases
from riverbank.extract.vocabulary import Vocabulary, predicate_of
from riverbank.model.document import Triple
from riverbank.model.extraction import Candidate, Extraction, Gap, Name, NameScope, Rejection
from riverbank.model.literals import spell
from riverbank.model.names import name_key
from riverbank.model.profile.schema import Profile
from riverbank.model.status import Grade, Modality
from riverbank.model.terms import PREDICATE_NAMESPACE, RDF_TYPE, THING, Term, digest, iri
from riverbank.semantic.hub import revision_of

# Entailment checks are saved under this, so raise it with any change to what the gate lets through.
VERSION = 2


class Gate:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._phrases, self._vocabulary = Phrases(profile), Vocabulary(profile)
        self.is_slow = profile.gate.entailment
        seen = {"predicates", "documents", "date_order", "gate"}
        self.settings = digest(
            VERSION,
            profile.is_open,
            profile.model_dump(mode="json", include=seen, exclude_defaults=True),
            profile.gate.entailment_model,
            *([revision_of(profile.gate.entailment_model)] if self.is_slow else []),
            *profile.words.titles,
        )

    def scene(self, passage: FragmentInContext) -> Scene:
        return Scene(passage, self._profile, self._phrases)

    def check(self, extraction: Extraction, passage: FragmentInContext) -> Extraction:
        """Turns proposals into candidates, and the candidates that don't hold up into rejections."""
        if any(isinstance(block, Triple) for block in passage.fragment.blocks[:1]):
            return extraction  # RDF triples were copied, not interpreted
        if extraction.proposals is not None:
            extraction = self._grounded(extraction, self.scene(passage))
        text = passage.fragment.text
        passed, rejections = [], list(extraction.rejections)
        scoped = with_scoped_subjects(extraction.candidates, passage.fragment, self._profile, self._phrases)
        for candidate, void in in_their_regions(scoped, passage.fragment, self._profile):
            if reason := void or self._fault(candidate, text):
                rejections.append(_rejected(candidate, reason, self._profile))
                continue
            candidate, warning = with_assumptions(candidate, passage.fragment, self._profile)
            passed.append(candidate)
            if warning:
                rejections.append(Rejection(candidate.subject, candidate.predicate, candidate.span, warning, warn=True))
        if self.is_slow and passed:
            reasons = doubts(passed, self.scene(passage), self._profile)
            rejections += [_rejected(one, reason, self._profile) for one, reason in reasons.items()]
            passed = [one for one in passed if one not in reasons]
        return replace(extraction, candidates=tuple(passed), rejections=tuple(rejections))

    def _grounded(self, extraction: Extraction, scene: Scene) -> Extraction:
        found = dict.fromkeys(ground(one, scene, self._profile, self._vocabulary) for one in extraction.proposals or ())
        # A malformed claim could have had any predicate, so all of them count as unsearched.
        is_murky = any(one.predicate is None for one in extraction.rejections)
        return replace(
            extraction,
            proposals=None,
            unsearched=tuple(self._profile.by_iri) if is_murky else extraction.unsearched,
            candidates=(*extraction.candidates, *(one for one in found if isinstance(one, Candidate))),
            rejections=(*extraction.rejections, *(one for one in found if isinstance(one, Rejection))),
            gaps=(*extraction.gaps, *(one for one in found if isinstance(one, Gap))),
            mentions=tuple(dict.fromkeys(one for one in scene.mentions() if one.scope is not NameScope.LOCAL)),
            acronyms=tuple(dict.fromkeys((*extraction.acronyms, *scene.acronyms()))),
        )

    def _fault(self, candidate: Candidate, text: str) -> str | None:
        start, end = candidate.span
        if not 0 <= start < end <= len(text):
            return "its quote is not in the fragment"
        if not all(name_key(end.text).stem for end in (candidate.subject, candidate.object) if isinstance(end, Name)):
            return "a name is empty"
        if not 0 <= candidate.score <= 1:
            return "its score is not between 0 and 1"
        if predicate := self._profile.by_iri.get(candidate.predicate):
            if isinstance(candidate.object, Term) != (predicate.datatype is not None):
                return "its value is not in the predicate's range"
        elif candidate.predicate != RDF_TYPE and not candidate.predicate.startswith(PREDICATE_NAMESPACE):
            return "its predicate is not in the profile"
        return "it relates a thing to itself" if candidate.object == candidate.subject else None


def _rejected(candidate: Candidate, reason: str, profile: Profile) -> Rejection:
    value = candidate.object
    words = value.text if isinstance(value, Name) else spell(value)
    title = predicate_of(candidate, profile).title
    claim = f"{candidate.subject.text} — {title}: {'not ' * candidate.denied}{words}"
    return Rejection(candidate.subject, candidate.predicate, candidate.span, reason, claim=claim)


def with_types(extraction: Extraction, profile: Profile) -> Extraction:
    return replace(extraction, candidates=(*extraction.candidates, *_types(extraction.candidates, profile)))


def _types(candidates: Sequence[Candidate], profile: Profile) -> Iterator[Candidate]:
    """Infers types from each predicate's domain and range. The evidence comes from a firm candidate if there is one."""
    threshold = profile.editorial_policy.confidence_threshold
    seen = {(one.subject, one.object) for one in candidates if one.predicate == RDF_TYPE}
    for candidate in sorted(candidates, key=lambda one: one.grade(threshold) is not Grade.FIRM):
        predicate = profile.by_iri.get(candidate.predicate)
        if not predicate or candidate.denied or candidate.hedged or candidate.modality is not Modality.IS:
            continue
        kinds = [(candidate.subject, predicate.domain), (candidate.object, predicate.range)]
        if profile.documents and candidate.subject.scope is NameScope.DOCUMENT and candidate.level:
            kinds.append((candidate.subject, profile.documents.type))
        for name, kind in kinds:
            if isinstance(name, Name) and kind and kind != THING and (name, iri(kind)) not in seen:
                seen.add((name, iri(kind)))
                yield replace(
                    candidate,
                    subject=name,
                    predicate=RDF_TYPE,
                    object=iri(kind),
                    valid_from=None,
                    valid_until=None,
                    assumptions=(),
                )
