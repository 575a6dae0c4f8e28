"""Classifies a failed request, so that the client can retry, fail the request or stop the compile."""

import re
from enum import Enum, auto
from typing import NamedTuple

from pydantic_ai import exceptions

from riverbank.llm.endpoints import Endpoint
from riverbank.text.secrets.masking import MASK, mask

ProviderError = exceptions.AgentRunError
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too long|too many tokens", re.IGNORECASE)
_OUTPUT_LIMIT = re.compile(r"max_(?:completion_)?tokens|in the completion|output tokens")
_NEVER_FITS = re.compile(r"too large|must be reduced|reduce (?:your|the) (?:message|prompt)", re.IGNORECASE)
_UNKNOWN_PARAMETER = re.compile(
    r"unsupported|not support|unrecogni[sz]ed|unknown (?:parameter|field)|extra (?:input|field)|deprecated",
    re.IGNORECASE,
)


class FaultKind(Enum):
    SET_UP = auto()  # no request can succeed until someone acts
    BUSY = auto()
    UNREACHABLE = auto()
    PASSING = auto()
    TOO_LONG = auto()
    OUTPUT_LIMIT = auto()
    LIMIT_NAME = auto()  # it knows the limit on output by its other name
    TEMPERATURE = auto()
    REFUSED = auto()


class Fault(NamedTuple):
    kind: FaultKind
    message: str
    retry_after: float | None = None
    is_about_tokens: bool = False


def diagnose(error: ProviderError, endpoint: Endpoint) -> Fault:
    status = getattr(error, "status_code", 0) or 0
    whole = _text_of(error)
    # A long message may go on to repeat the request, and any may repeat the key.
    text, masked = whole[:300], mask(whole.replace(endpoint.key, MASK) if endpoint.key else whole)[:300]
    said = f"{status}: {masked}" if status else masked
    wait = getattr(error, "retry_after", None)
    if status == 402 or isinstance(error, exceptions.ModelQuotaExceededError):
        return Fault(FaultKind.SET_UP, f"the account has no credit or quota left ({said})")
    if status in (401, 403) or isinstance(error, exceptions.ModelAuthenticationError):
        return Fault(FaultKind.SET_UP, f"the key was refused ({said}); {endpoint.how_to_set_the_key}")
    if status in (404, 405) or isinstance(error, exceptions.ModelNotFoundError):
        hint = f"run `ollama pull {endpoint.model}`" if endpoint.provider == "ollama" else "check `model_name`"
        hint += ", and that the address ends in /v1" * (endpoint.is_self_hosted and endpoint.provider == "openai")
        return Fault(FaultKind.SET_UP, f"there is no such model ({said}); {hint}")
    if status == 429 and _NEVER_FITS.search(text):
        return Fault(FaultKind.OUTPUT_LIMIT, f"the request is larger than the rate limit allows ({said})")
    if status in (400, 422) and _UNKNOWN_PARAMETER.search(text):
        if "temperature" in text:
            return Fault(FaultKind.TEMPERATURE, f"the request was refused ({said})")
        if re.search(r"max_(?:completion_)?tokens", text) and not _NEVER_FITS.search(text):
            return Fault(FaultKind.LIMIT_NAME, f"the request was refused ({said})")
    if status in (429, 529) or (wait is not None and status >= 500):
        return Fault(FaultKind.BUSY, f"the server is busy ({said})", wait, "token" in text)
    if status in (400, 422) and _OUTPUT_LIMIT.search(text):
        return Fault(FaultKind.OUTPUT_LIMIT, f"the reply may not be that long ({said})")
    if status == 413 or isinstance(error, exceptions.ModelContextWindowExceededError) or _TOO_LONG.search(text):
        return Fault(FaultKind.TOO_LONG, f"the prompt is longer than the context window ({said})")
    if isinstance(error, exceptions.ModelTimeoutError | exceptions.ModelRequestTimeout):
        return Fault(FaultKind.PASSING, "no reply came in time; raise `timeout` or lower `concurrency` under `llm`")
    if isinstance(error, exceptions.ModelConnectionError):
        return Fault(FaultKind.UNREACHABLE, "the server can't be reached; check the address, and that it is running")
    if 400 <= status < 500 and status not in (408, 409):
        return Fault(FaultKind.REFUSED, f"the request was refused ({said})")
    return Fault(FaultKind.PASSING, f"the server failed ({said})")


def is_lost_batch(error: ProviderError) -> bool:
    """Whether the provider no longer has a batch, or can give none of its results."""
    return getattr(error, "status_code", None) in (400, 404)


def _text_of(error: Exception) -> str:
    body = getattr(error, "body", None) if getattr(error, "status_code", None) else None
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return " ".join(str(body or error).split())
