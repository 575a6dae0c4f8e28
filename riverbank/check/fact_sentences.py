"""Renders a fact as a sentence."""

from typing import NamedTuple

from riverbank.model.profile.pool import Pool
from riverbank.model.status import Modality
from riverbank.results.knowledge import Fact


class Worded(NamedTuple):
    """If `problem` is set, the predicate's template can't express the fact, and `sentence` is the fact's own text."""

    sentence: str
    problem: str | None = None


def in_a_sentence(pool: Pool, fact: Fact) -> Worded:
    """Uses the predicate's template if it has one, else the fact's own text."""
    template = next((one.templates[fact.predicate] for one in pool.profiles if fact.predicate in one.templates), None)
    if template is None or fact.kind != "fact":
        return Worded(fact.text)
    if fact.denied or (fact.modality is not Modality.IS and not pool.described[fact.predicate].deontic):
        return Worded(fact.text, f"Its template can't say a {'denial' if fact.denied else 'norm'}.")
    period = {
        name: value
        for piece in fact.evidence[:1]
        for name in ("valid_from", "valid_until")
        if (value := getattr(piece, name))
    }
    try:
        sentence = template.format(subject=fact.subject_label, object=fact.object_label, **period)
    except KeyError as error:
        return Worded(fact.text, f"Its template needs {{{error.args[0]}}}, which no source gives.")
    # A former value must never read as the present one.
    unsaid = fact.text.rpartition(fact.object_label)[2] if any(f"{{{name}}}" not in template for name in period) else ""
    return Worded(sentence.removesuffix(".") + unsaid + "." * sentence.endswith("."))
