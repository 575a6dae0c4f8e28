"""Defines the profile sections that control how answers are graded and what must not be revealed."""

from string import Formatter
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from riverbank.model.profile.model_settings import Share
from riverbank.model.profile.section import Section, Words

TEMPLATE_FIELDS = ("subject", "object", "valid_from", "valid_until")


class AnswerPolicy(Section):
    """The minimum confidence for each epistemic state, and the confidence given to support other than facts."""

    known: Share = 0.7
    uncertain: Share = 0.4
    without_context: Share = 0.5
    passage_confidence: Share = 0.6
    general_knowledge_confidence: Share = 0.5

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.uncertain > self.known:
            raise ValueError("`uncertain` should not be above `known`")
        return self


class Boundary(Section):
    id: Annotated[str, StringConstraints(pattern=r"^[\w.:-]{1,100}$")]
    predicate: Words | None = None
    source: Words | None = None
    sparql: Words | None = None
    refuse: bool = False
    message: Words | None = None
    timeout: Annotated[float, Field(gt=0, le=3600)] = 5

    @model_validator(mode="after")
    def _one_condition(self) -> Self:
        if sum(one is not None for one in (self.predicate, self.source, self.sparql)) != 1:
            raise ValueError("a boundary has one of `predicate`, `source` and `sparql`")
        return self


def _template(text: str) -> str:
    fields = [(name, form or conversion) for _, name, form, conversion in Formatter().parse(text) if name is not None]
    if (
        any(name not in TEMPLATE_FIELDS or more for name, more in fields)
        or not {"subject", "object"} <= dict(fields).keys()
    ):
        raise ValueError("it should have {subject} and {object}, and may have {valid_from} and {valid_until}")
    return text


Template = Annotated[Words, AfterValidator(_template)]
