"""A fact as a sentence."""

from riverbank.model.profile.pool import Pool
from riverbank.model.status import Modality
from riverbank.results.knowledge import Fact


class TemplateError(Exception):
    """Why a predicate's template can't say a fact."""


def sentence_for(pool: Pool, fact: Fact) -> str:
    """By its predicate's template, or as the fact's text where there is none."""
    template = next((one.templates[fact.predicate] for one in pool.profiles if fact.predicate in one.templates), None)
    if template is None:
        return fact.text
    if fact.denied or (fact.modality is not Modality.IS and not pool.described[fact.predicate].deontic):
        raise TemplateError(f"Its template can't say a {'denial' if fact.denied else 'norm'}.")
    period = {
        name: value
        for piece in fact.evidence[:1]
        for name in ("valid_from", "valid_until")
        if (value := getattr(piece, name))
    }
    try:
        sentence = template.format(subject=fact.subject_label, object=fact.object_label, **period)
    except KeyError as error:
        raise TemplateError(f"Its template needs {{{error.args[0]}}}, which no source gives.") from None
    # A former value must never read as the present one.
    unsaid = fact.text.rpartition(fact.object_label)[2] if any(f"{{{name}}}" not in template for name in period) else ""
    return sentence.removesuffix(".") + unsaid + "." * sentence.endswith(".")
