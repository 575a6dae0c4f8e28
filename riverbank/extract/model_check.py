"""Tests a profile's models on one known sentence, and reports what is wrong."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from riverbank.errors import RiverbankError
from riverbank.extract.base import Extractor, FragmentError, FragmentInContext
from riverbank.extract.gate.gate import Gate
from riverbank.extract.registry import make_extractors
from riverbank.llm.channel import Channel
from riverbank.llm.errors import RequestError, StoppedError
from riverbank.model.profile.schema import Predicate, Profile
from riverbank.model.terms import PREDICATE_NAMESPACE, XSD
from riverbank.sources.parse import parse

_SENTENCE = "Borealis Instruments was founded in 1987."
_FOUNDED = Predicate(iri=f"{PREDICATE_NAMESPACE}yearFounded", label="founding year", range=f"{XSD}gYear")


class Checked(NamedTuple):
    extractor: str
    model: str | None
    ok: bool
    detail: str


def check_models(profile: Profile, names: list[str]) -> Iterator[Checked]:
    """Uses the profile's own prompt plus one predicate, so that a context window too small for it is detected."""
    own = {key: getattr(profile, key) for key in Profile.model_fields}
    trial = Profile.model_validate({**own, "predicates": (*profile.predicates, _FOUNDED), "gate": {}})
    document = parse("sample.md", _SENTENCE)
    passage = FragmentInContext(document.fragments[0], document.topic, document.titled)
    for name in names:
        channel = Channel()
        try:
            extractors = make_extractors(trial, [name], channel)
        except RiverbankError as error:
            yield Checked(name, None, False, str(error))
        else:
            for one in extractors:
                works, detail = _try(one, passage, trial)
                yield Checked(one.name, one.model, works, " ".join([detail, *sorted(channel.meter.notes)]))
                channel.meter.notes.clear()
    if profile.gate.entailment:
        yield Checked("gate", profile.gate.entailment_model, *_try_entailment(profile.gate.entailment_model))


def _try(extractor: Extractor, passage: FragmentInContext, profile: Profile) -> tuple[bool, str]:
    started = time.monotonic()
    try:
        with closing(extractor):
            gate, found = Gate(profile), extractor.extract(passage)
            judges = gate.stages(extractor, "")
            found = judges[0].work(found, passage) if judges else gate.check(found, passage)
    except (RiverbankError, FragmentError, RequestError, StoppedError) as error:
        return False, str(error)
    took = f"It answered in {time.monotonic() - started:.1f} s"
    if any("1987" in str(one.object) for one in found.candidates if not one.unconfirmed):
        return True, f'{took}, and found the year in "{_SENTENCE}"'
    why = f" ({found.rejections[0].reason})" if found.rejections else ""
    return True, f'{took}, but missed the year in "{_SENTENCE}"{why}. A stronger model may be needed.'


def _try_entailment(model: str) -> tuple[bool, str]:
    try:
        from riverbank.semantic.encoders import entailer

        true, false = entailer(model).judge([(_SENTENCE, _SENTENCE), (_SENTENCE, _SENTENCE.replace("1987", "2014"))])
    except RiverbankError as error:
        return False, str(error)
    works = true.entailment > 0 > false.entailment
    return works, "It tells a true claim from a false one." if works else "It can't tell a true claim from a false one."
