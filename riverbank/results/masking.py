"""Masks secrets and replaces names in a result that is meant for a prompt, an answer or a comment."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import is_dataclass, replace
from functools import partial
from typing import Any, TypeVar, cast

from riverbank.results.fixes import Fix
from riverbank.results.knowledge import Evidence, Fact
from riverbank.text.secrets.masking import Redactor

_Result = TypeVar("_Result")
_NO_TEXT = frozenset((type(None), bool, int, float))


def masked(result: _Result, sources: Collection[str] = (), *, assembled: str | None = None) -> _Result:
    """Masks, in all its texts, whatever one of them or of their `sources` shows to be a secret.

    `assembled` is one of its texts that was put together from masked parts.
    """
    texts = {*sources, *_texts(result)} - {assembled or ""}
    if not (redactor := Redactor(texts)):
        return result
    return cast(_Result, _rewritten(result, lambda text: redactor.known(text) if text == assembled else redactor(text)))


def replaced(result: _Result, replacements: Mapping[str, str]) -> _Result:
    """Replaces whole words and phrases in all its texts."""
    if not replacements:
        return result
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(replacements, key=len, reverse=True)))})(?!\w)")
    return cast(_Result, _rewritten(result, partial(pattern.sub, lambda found: replacements[found[0]])))


def without_reasoning(result: _Result) -> _Result:
    return cast(_Result, _rewritten(result, partial(replace, reasoning=None), Evidence))


def _texts(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if type(value := waiting.pop()) is str:
            yield value
        elif type(value) in _NO_TEXT:
            continue
        elif isinstance(value, list | tuple):
            waiting += value
        elif isinstance(value, dict):
            waiting += value.values()
        elif is_dataclass(value):
            waiting += vars(value).values()
            if isinstance(value, Fact) and value.scope:  # a table's header or a heading may be its label
                yield f"{value.scope.rpartition(' > ')[2]}\n{value.text}"
            elif isinstance(value, Fix):
                yield from (f"{value.scope.rpartition(' > ')[2]}\n{text}" for text in (value.old, value.new) if text)


def _rewritten(value: Any, rewrite: Callable[[Any], Any], kind: type = str) -> Any:
    """Rewrites each value of that kind, at any depth."""
    if type(value) is kind:
        return rewrite(value)
    if isinstance(value, list | tuple):
        return type(value)(_rewritten(item, rewrite, kind) for item in value)
    if isinstance(value, dict):
        return {key: _rewritten(item, rewrite, kind) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **_rewritten(vars(value), rewrite, kind))
    return value
