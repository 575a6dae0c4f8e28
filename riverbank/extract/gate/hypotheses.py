"""Turns a claim into an English sentence for a judge, using only its predicate's label."""

from riverbank.extract.gate.scene import Scene
from riverbank.extract.gate.stated_values import stated_values
from riverbank.extract.vocabulary import predicate_of
from riverbank.model.extraction import Candidate, Name
from riverbank.model.literals import DATES, spell
from riverbank.model.profile.schema import DUTY_ROLES, Predicate, Profile
from riverbank.model.status import Modality, modal_verb
from riverbank.model.terms import STRING
from riverbank.text.lemmas import ends_in_s, is_past, is_present_participle, is_verb
from riverbank.text.words import grammar

_FRAMES = {
    (Modality.IS, False): "",
    (Modality.IS, True): "It is not true that ",
    (Modality.MUST, False): "It is required that ",
    (Modality.MUST, True): "It is forbidden that ",
    (Modality.SHOULD, False): "It is advised that ",
    (Modality.SHOULD, True): "It is advised against that ",
    (Modality.MAY, False): "It is allowed that ",
    (Modality.MAY, True): "It is not required that ",
}


def in_words(candidate: Candidate, scene: Scene, profile: Profile) -> str:
    predicate = predicate_of(candidate, profile)
    subject, value = candidate.subject.text, _as_written(candidate, predicate, scene)
    if predicate.role in DUTY_ROLES and candidate.modality is not Modality.IS:
        return f"{subject} {modal_verb(candidate.modality, denied=candidate.denied)} {value}."
    sentence = hypothesis(subject, predicate, value)
    if candidate.valid_until:
        sentence = sentence.replace(" is ", " was ", 1)
    frame = _FRAMES[candidate.modality, candidate.denied]
    return frame + (f"the {sentence[4:]}" if frame and sentence.startswith("The ") else sentence)


def _as_written(candidate: Candidate, predicate: Predicate, scene: Scene) -> str:
    """The value as the quote writes it, because a small model can't tell that 875400000 is $875.4 million."""
    value = candidate.object
    if isinstance(value, Name):
        return value.text
    for segment in scene.segments if predicate.datatype != STRING else ():
        if candidate.span.overlaps(scene.passage.fragment.clip(segment.span)):
            for found in stated_values(segment, predicate, "dmy"):
                if found.term == value:
                    return segment.text.plain[slice(*found.place)]
    return spell(value)


def hypothesis(subject: str, predicate: Predicate, value: str) -> str:
    label = predicate.title.split("/")[0]
    first, last = label.lower().split()[0], label.lower().split()[-1]
    is_linked = last in grammar.PREPOSITIONS
    takes_an_object = first == last and ends_in_s(first) and is_verb(first)
    if (
        first in grammar.FINITE
        or takes_an_object
        or (is_linked and (ends_in_s(first) or is_verb(first)) and not is_past(first) and last != "of")
    ):
        return f"{subject} {label} {value}."
    if is_past(first) and (is_linked or first == last):
        if predicate.datatype in DATES:
            return f"{subject} was {label}{' in' * (not is_linked)} {value}."
        return f"{subject} {'is ' * is_linked}{label} {value}."
    if is_linked or (first == last and is_present_participle(first) and predicate.range_kind == "person"):
        return f"{subject} is {label} {value}."
    return f"The {label} of {subject} is {value}."
