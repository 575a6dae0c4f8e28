"""Writes requests as the lines of OpenAI's batch API, and reads that API's output or plain lines of replies."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, JsonValue, ValidationError

from riverbank.llm.channel import Outcome, Request
from riverbank.llm.errors import RequestError
from riverbank.llm.messages import Reply
from riverbank.llm.parsing import first_problem
from riverbank.text.secrets.masking import mask

_FORM = "Each line is an object with `custom_id`, and `reply` or a batch's `response`"


class Delivery(NamedTuple):
    """What came for one request. `place` says where, for messages. With no `request`, the line could not be read."""

    place: str
    request: str | None
    outcome: Outcome


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Response(BaseModel):
    status_code: int = 200
    body: dict[str, Any] | None = None


class _Line(BaseModel):
    custom_id: str
    reply: JsonValue = None
    response: _Response | None = None
    error: JsonValue = None


def request_line(request: Request, model: str) -> str:
    prompt, settings = request.prompt, request.settings
    body = {
        "model": model,
        "messages": [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.text}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": prompt.schema},
        },
        "max_completion_tokens": settings.max_output_tokens,
        "temperature": settings.temperature,
        "reasoning_effort": settings.reasoning_effort,
    }
    given = {key: value for key, value in body.items() if value is not None}
    return json.dumps({"custom_id": request.id, "method": "POST", "url": "/v1/chat/completions", "body": given})


def read_lines(text: str, name: str, model: str) -> Iterator[Delivery]:
    """`name` is the file's, for messages."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield delivery(json.loads(line, strict=False), f"{name}:{number}", model)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large"
            yield Delivery(f"{name}:{number}", None, RequestError(f"it is not valid JSON ({cause}). {_FORM}"))


def delivery(written: object, place: str, model: str) -> Delivery:
    try:
        line = _Line.model_validate(written)
        if not line.model_fields_set & {"reply", "response", "error"}:
            kind = "is a request, not a reply" if isinstance(written, dict) and "body" in written else "has no reply"
            return Delivery(place, None, RequestError(f"it {kind}. {_FORM}"))
        return Delivery(place, line.custom_id, _outcome(line, model))
    except ValidationError as invalid:
        cause = first_problem(invalid) if isinstance(written, dict) else "it is no object"
        return Delivery(place, None, RequestError(f"{cause}. {_FORM}"))


def _outcome(line: _Line, model: str) -> Reply | RequestError:
    if line.error or (line.response and line.response.status_code != 200):
        said = line.error or (line.response and line.response.body)
        return RequestError(f"the request failed: {mask(json.dumps(said))[:300]}")
    if line.response is None:
        return Reply(line.reply or "" if isinstance(line.reply, str | None) else json.dumps(line.reply), model)
    choice = _Completion.model_validate(line.response.body).choices[0]
    finish = "content_filter" if choice.message.refusal else choice.finish_reason
    return Reply(choice.message.content or "", model, finish)
