"""Writes premises for the small models, and runs those."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from riverbank.judge.interface import Premise
from riverbank.semantic.judgements import Judgement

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


def entailment(pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
    """Each pair is a premise and a hypothesis."""
    from riverbank.semantic.deberta import deberta

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(deberta().judge, pairs)) if pairs else []
