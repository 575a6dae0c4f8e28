"""Finds stated confidence that contradicts itself."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from riverbank.confidence.stated import Confidence
from riverbank.errors import needs_extra
from riverbank.model.bases import Strength
from riverbank.model.status import Level

Output = TypeVar("Output")
Check = Callable[[Any], Iterable[object] | str | None]


@dataclass(frozen=True)
class Problem:
    """`path` leads to the Confidence, as in `claims[2].confidence`."""

    path: str
    rule: Literal["high_on_weak_basis", "speculative_on_strong_basis", "no_reasoning"]
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


def check_all(output: object) -> list[Problem]:
    """The problems of every Confidence in the output, at any depth."""
    return [problem for path, found in _confidences(output, "", set()) for problem in _problems(path, found)]


def confidence_output_validator(*extra_checks: Check) -> Callable[[Output], Output]:
    """An output validator for a Pydantic AI agent, which sends the problems back to the model as a retry.

    Each extra check takes the whole output, and returns its own problems as text, or nothing.
    """
    with needs_extra("llm", "confidence_output_validator"):
        from pydantic_ai import ModelRetry

    def validate(output: Output) -> Output:
        problems: list[object] = [*check_all(output)]
        for check in extra_checks:
            found = check(output) or ()
            problems += [found] if isinstance(found, str) else found
        if problems:
            raise ModelRetry("\n".join(["Correct these and answer again:", *(f"- {one}" for one in problems)]))
        return output

    return validate


def _problems(path: str, stated: Confidence[Any]) -> Iterator[Problem]:
    level, basis = stated.level, stated.basis
    if level is Level.HIGH and basis.strength is Strength.WEAK:
        message = f"HIGH can't rest on the weak basis {basis}. Lower the level, or give a stronger basis."
        yield Problem(path, "high_on_weak_basis", message)
    if level is Level.SPECULATIVE and basis.strength is Strength.STRONG:
        message = f"SPECULATIVE doesn't go with the strong basis {basis}. Change the level or the basis."
        yield Problem(path, "speculative_on_strong_basis", message)
    if level is not Level.HIGH and not stated.reasoning.strip():
        yield Problem(path, "no_reasoning", f"{level} needs reasoning that says what is in doubt.")


def _confidences(value: object, path: str, above: set[int]) -> Iterator[tuple[str, Confidence[Any]]]:
    if id(value) in above:
        return
    if isinstance(value, Confidence):
        yield path, value
    above.add(id(value))
    for step, part in _parts(value):
        yield from _confidences(part, f"{path}{step}".removeprefix("."), above)
    above.remove(id(value))


def _parts(value: object) -> Iterable[tuple[str, object]]:
    if isinstance(value, BaseModel):
        return ((f".{name}", part) for name, part in value)
    if is_dataclass(value) and not isinstance(value, type):
        return ((f".{field.name}", getattr(value, field.name)) for field in fields(value))
    if isinstance(value, Mapping):
        return ((f"[{key!r}]", part) for key, part in value.items())
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        return ((f"[{index}]", part) for index, part in enumerate(value))
    return ()
