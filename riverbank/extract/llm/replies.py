"""Turns the claims in a model's reply into proposals."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from riverbank.confidence import Confidence
from riverbank.llm.parsing import LOWER, Text, first_problem, list_in, storable
from riverbank.model.extraction import Proposal
from riverbank.model.status import Attribution, Level, Modality, stated_score

CLAIMS = "claims"
_LONGEST_REASONING = 500
# The last whole claim of a cut reply ends at one of the last few closing braces.
_BRACES_TRIED = 10


class _Claim(BaseModel):
    quote: Text
    subject: Text
    predicate: Text
    value: Annotated[Text, Field(validation_alias=AliasChoices("value", "object"))]
    denied: bool | None = None
    modality: Annotated[Modality | None, LOWER] = None
    attribution: Annotated[Attribution, LOWER] = Attribution.SOURCED
    confidence: Confidence | None = None


def finished_claims(reply: str) -> list[Any]:
    """Returns the claims that a cut reply has written to their end."""
    ends = [found.end() for found in re.finditer("}", reply)][-_BRACES_TRIED:]
    return next(filter(None, (list_in(reply[:end] + "]}", CLAIMS) for end in reversed(ends))), [])


def proposals_in(claims: list[Any], near: int) -> Iterator[Proposal | tuple[str, str]]:
    """Yields a proposal for each valid claim, and the claim's text with the reason for each malformed one."""
    for written in claims:
        try:
            claim = _Claim.model_validate(written)
        except ValidationError as invalid:
            yield str(storable(json.dumps(written, ensure_ascii=False)[:300])), first_problem(invalid)
            continue
        stated = claim.confidence
        yield Proposal(
            claim.subject,
            claim.predicate,
            claim.value,
            claim.quote,
            score=stated_score(stated.level if stated else Level.LOW, claim.attribution),
            denied=bool(claim.denied),
            modality=claim.modality,
            attribution=claim.attribution,
            level=stated.level if stated else None,
            basis=stated.basis.value if stated else None,
            reasoning=str(storable(stated.reasoning[:_LONGEST_REASONING])) or None if stated else None,
            near=near,
        )
