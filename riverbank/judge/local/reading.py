"""Writes premises for the small models, and runs those."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from riverbank.judge.interface import Premise
from riverbank.semantic.models import ENTAILMENT_MODEL

if TYPE_CHECKING:
    from riverbank.semantic.encoders import Judgement

_LONGEST_SCOPE, _MOST_ITEMS = 160, 6


def passage(*premises: Premise) -> str:
    """The premises as one text, after the first one's scope."""
    scope = premises[0].words.scope._replace(columns="").text[-_LONGEST_SCOPE:].replace(" > ", ": ").rstrip(": ")
    in_order = sorted(premises, key=lambda premise: (premise.page, premise.place))
    parts = (part for own in in_order for part in (own.antecedent, own.sentence, *own.items[:_MOST_ITEMS]))
    text = " ".join(filter(None, dict.fromkeys(parts)))
    return f"{scope}: {text}" if scope else text


def read_with(model: str, question: str, texts: Sequence[str]) -> list[float]:
    from riverbank.semantic.cross_encoders import cross_encoder

    return cross_encoder(model).scores(question, list(texts))


def entailment(pairs: Sequence[tuple[str, str]]) -> list["Judgement"]:
    """Each pair is a premise and a hypothesis."""
    from riverbank.semantic.encoders import entailer

    return entailer(ENTAILMENT_MODEL).judge_with_states(pairs) if pairs else []
