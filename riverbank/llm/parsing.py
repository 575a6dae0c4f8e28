"""Finds the JSON in a model's reply, past its thinking, code fences and other text."""

import json
import re
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from riverbank.llm.errors import CutReplyError, LoopError, MalformedError, RequestError
from riverbank.llm.messages import Reply
from riverbank.text.secrets.masking import mask

_Item = TypeVar("_Item", bound=BaseModel)
_LANDMARK = re.compile(r'(?P<opens><think(?:ing)?>)|(?P<closes></think(?:ing)?>)|\{(?=\s*")|\[(?=\s*\{)')
_NOTHING = re.compile(r"(?:.*</think(?:ing)?>)?\s*(?:```\w*)?\s*\[\s*\]\s*(?:```)?\s*", re.DOTALL)
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
_SAME_TWICE = re.compile(r"(.{100,}?)\1", re.DOTALL)


def storable(written: object) -> object:
    text = str(written).lower() if isinstance(written, bool) else written
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text) if isinstance(text, str) else text


Text = Annotated[str, BeforeValidator(storable)]
LOWER = BeforeValidator(lambda written: written.strip().lower() if isinstance(written, str) else written)


def list_in(reply: str, key: str) -> list[Any] | None:
    """Returns the last complete list outside the model's thinking, either bare or under `key`, or else None."""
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
        items = value.get(key) if isinstance(value, dict) else value
        if isinstance(items, list) and not is_thinking:
            answer = items
    return answer


def require_list(reply: str, key: str) -> list[Any]:
    if (items := list_in(reply, key)) is not None:
        return items
    if not reply.strip():
        raise MalformedError("the reply is empty")
    raise MalformedError(f'the reply has no JSON with "{key}": {mask(reply)[:100]!r}')


def require_items(reply: str, key: str, kind: type[_Item]) -> list[_Item]:
    try:
        return [kind.model_validate(item) for item in require_list(reply, key)]
    except ValidationError as invalid:
        raise MalformedError(f"the reply is malformed ({first_problem(invalid)})") from None


def require_whole(reply: Reply) -> None:
    """Raises if the reply was withheld, or cut at the limit on output."""
    if reply.finish == "content_filter":
        raise RequestError("the model refused, or the provider's content filter withheld the reply")
    if reply.finish != "length":
        return
    if _SAME_TWICE.match(reply.text[::-1]):
        raise LoopError(reply.text)
    after = f" after {reply.output_tokens:,} tokens" if reply.output_tokens else ""
    raise CutReplyError(
        f"the reply was cut{after}; raise `max_output_tokens` under `llm`, or the server's context window"
    )


def first_problem(invalid: ValidationError) -> str:
    problem = invalid.errors()[0]
    cause = "input should be an object" if problem["type"] == "model_type" else problem["msg"].lower()
    return f"{'.'.join(map(str, problem['loc'])) or 'it'}: {cause}"
