"""Decides a claim with the entailment model and the threshold that a profile names for its gate."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from riverbank.judge.interface import Claim, Decision, Premise
from riverbank.judge.local.reading import passage


class EntailmentJudge(NamedTuple):
    """It reads all of a claim's premises as one text."""

    model: str
    threshold: float

    def decide(self, claims: Sequence[Claim], premises: Sequence[Premise]) -> list[Decision]:
        from riverbank.semantic.encoders import entailer

        pairs = [(passage(*(premises[at] for at in claim.premises)), claim.text) for claim in claims]
        decisions = []
        for claim, judgement in zip(claims, entailer(self.model).judge(pairs), strict=True):
            if not judgement.is_read:
                decisions.append(Decision(reason="its quote is too long for the entailment model to read"))
                continue
            share = 1 / (1 + math.exp(-judgement.entailment))
            reason = f'its quote does not entail "{claim.text}" (the model gives it {share:.2f})'
            decisions.append(Decision(claim.premises if share >= self.threshold else (), reason=reason))
        return decisions
