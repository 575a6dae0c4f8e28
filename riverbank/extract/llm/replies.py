"""Parses a model's reply into proposals, skipping its thinking, code fences and other text."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from riverbank.confidence import Confidence
from riverbank.model.extraction import Proposal
from riverbank.model.status import Attribution, Level, Modality, stated_score

_LANDMARK = re.compile(r'(?P<opens><think(?:ing)?>)|(?P<closes></think(?:ing)?>)|\{(?=\s*")|\[(?=\s*\{)')
_NOTHING = re.compile(r"(?:.*</think(?:ing)?>)?\s*(?:```\w*)?\s*\[\s*\]\s*(?:```)?\s*", re.DOTALL)
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
_LONGEST_REASONING = 500


def _storable(written: object) -> object:
    text = str(written).lower() if isinstance(written, bool) else written
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text) if isinstance(text, str) else text


_Text = Annotated[str, BeforeValidator(_storable)]
_LOWER = BeforeValidator(lambda written: written.strip().lower() if isinstance(written, str) else written)


class _Claim(BaseModel):
    quote: _Text
    subject: _Text
    predicate: _Text
    value: Annotated[_Text, Field(validation_alias=AliasChoices("value", "object"))]
    denied: bool | None = None
    modality: Annotated[Modality | None, _LOWER] = None
    attribution: Annotated[Attribution, _LOWER] = Attribution.SOURCED
    confidence: Confidence | None = None


def claims_in(reply: str) -> list[Any] | None:
    """Returns the last complete list of claims outside the model's thinking, or None."""
    answer: list[Any] | None = [] if _NOTHING.fullmatch(reply) else None
    at, is_thinking = 0, False
    while answer != [] or at:
        if not (found := _LANDMARK.search(reply, at)):
            break
        at = found.end()
        if found.lastgroup:
            is_thinking = found.lastgroup == "opens"
            answer = answer if is_thinking else None
            continue
        try:
            value, at = _DECODER.raw_decode(reply, found.start())
        except RecursionError:
            return None
        except json.JSONDecodeError as error:
            answer, at = None, max(at, error.pos)  # any earlier JSON was a draft, or is part of this broken one
            continue
        claims = value.get("claims") if isinstance(value, dict) else value
        if isinstance(claims, list) and not is_thinking:
            answer = claims
    return answer


def proposals_in(claims: list[Any], near: int) -> Iterator[Proposal | tuple[str, str]]:
    """Yields a proposal for each valid claim, and the claim's text with the reason for each malformed one."""
    for written in claims:
        try:
            claim = _Claim.model_validate(written)
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            field = ".".join(map(str, problem["loc"])) or "it"
            yield str(_storable(json.dumps(written, ensure_ascii=False)[:300])), f"{field}: {problem['msg'].lower()}"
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
            reasoning=str(_storable(stated.reasoning[:_LONGEST_REASONING])) or None if stated else None,
            near=near,
        )
