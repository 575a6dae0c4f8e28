"""Runs the gate: checks every extractor's claims, and rejects those that can't become evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.gate.assumptions import with_assumptions
from riverbank.extract.gate.common_nouns import with_scoped_subjects
from riverbank.extract.gate.confirmation import WAITING, confirmed_by_an_llm, entailed, unconfirmed
from riverbank.extract.gate.grounding import ground
from riverbank.extract.gate.regions import in_their_regions
from riverbank.extract.gate.rejections import rejected
from riverbank.extract.gate.scene import Scene
from riverbank.extract.rules.phrases import Phrases
from riverbank.extract.vocabulary import Vocabulary
from riverbank.judge.interface import ClaimJudge
from riverbank.judge.llm.claims import FOR_FACTS
from riverbank.judge.local.entailment import EntailmentJudge
from riverbank.model.document import Triple
from riverbank.model.extraction import Candidate, Extraction, Gap, Name, NameScope, Rejection
from riverbank.model.names import name_key
from riverbank.model.profile.schema import Profile
from riverbank.model.status import Grade, Modality
from riverbank.model.terms import PREDICATE_NAMESPACE, RDF_TYPE, THING, Term, digest, iri
from riverbank.semantic.hub import revision_of

# What the judges say is saved under this, so raise it with any change to what the gate lets through. That has users
# pay for their confirmations again.
VERSION = 4


class Stage(NamedTuple):
    """A slow step of the gate. Its result is saved under `key`, and it runs beside the requests of its `extractor`."""

    key: str
    work: Callable[[Extraction, FragmentInContext], Extraction]
    extractor: Extractor | None = None


class Gate:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._phrases, self._vocabulary = Phrases(profile), Vocabulary(profile)
        self.is_slow = profile.gate.entailment
        seen = profile.model_dump(mode="json", include={"predicates", "documents", "date_order"}, exclude_defaults=True)
        self._grounding = digest(VERSION, profile.is_open, seen, *profile.words.titles)
        entailment = (profile.gate.model_dump(), revision_of(profile.gate.entailment_model)) if self.is_slow else ()
        self.settings = digest(self._grounding, entailment)

    def stages(self, extractor: Extractor, key: str) -> list[Stage]:
        """The judges that the extraction saved under `key` goes through. The first one `check`s it too."""
        stages: list[Stage] = []
        if extractor.judge:
            key = digest(key, self._grounding, FOR_FACTS)
            stages.append(Stage(key, partial(self._confirm, extractor.judge), extractor))
        if self.is_slow:
            stages.append(Stage(digest(key, self.settings), partial(self._entail, is_checked=bool(stages))))
        return stages

    def while_waiting(self, extraction: Extraction, passage: FragmentInContext) -> Extraction:
        """What stands in for the result of the stages until they have all ended."""
        checked = self.check(extraction, passage)
        return replace(checked, candidates=tuple(unconfirmed(own, WAITING) for own in checked.candidates))

    def _confirm(self, judge: ClaimJudge, extraction: Extraction, passage: FragmentInContext) -> Extraction:
        return confirmed_by_an_llm(self.check(extraction, passage), self.scene(passage), self._profile, judge)

    def _entail(self, extraction: Extraction, passage: FragmentInContext, *, is_checked: bool) -> Extraction:
        checked, settings = extraction if is_checked else self.check(extraction, passage), self._profile.gate
        judge = EntailmentJudge(settings.entailment_model, settings.entailment_threshold)
        return entailed(checked, self.scene(passage), self._profile, judge)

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
                rejections.append(rejected(candidate, reason, self._profile))
                continue
            candidate, warning = with_assumptions(candidate, passage.fragment, self._profile)
            passed.append(candidate)
            if warning:
                rejections.append(Rejection(candidate.subject, candidate.predicate, candidate.span, warning, warn=True))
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
