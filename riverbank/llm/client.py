"""Sends requests to one model, with shared backoff, retries and failure handling, within the token and cost caps."""

import random
import threading
import time

from riverbank.errors import ModelError
from riverbank.llm.connection import LIMIT_NAMES, Connection
from riverbank.llm.endpoints import Endpoint
from riverbank.llm.errors import RequestError, StoppedError, TooLongError
from riverbank.llm.faults import Fault, FaultKind, ProviderError, diagnose
from riverbank.llm.messages import Prompt, Reply
from riverbank.llm.meter import CapError, Meter
from riverbank.llm.parsing import require_whole
from riverbank.model.profile.model_settings import Llm
from riverbank.model.usage import Usage

FIRST_PAUSE_SECONDS = 1.0
# Providers' quotas of tokens are by the minute.
QUOTA_SECONDS = 60.0
_TRIES, _FAILURES_IN_A_ROW, _LEAST_OUTPUT = 4, 5, 512
_LONGEST_PAUSE, _LONGEST_WAIT = 60, 15 * 60
# An upper bound on the bytes per token that any tokenizer reaches on our instructions.
_MOST_BYTES_A_TOKEN = 12
# Some gateways refuse a lower limit on output.
_PROBE_TOKENS = 16
_PROBE_TRIES = 3
_REFUSALS = (FaultKind.REFUSED, FaultKind.LIMIT_NAME, FaultKind.TEMPERATURE)
_TRANSIENT = (FaultKind.BUSY, FaultKind.PASSING, FaultKind.UNREACHABLE)
_NO_MORE_PROBES = (2**62, 2**62)


class _ProbeError(Exception):
    """The context window could not be probed just now."""


class Client:
    def __init__(self, endpoint: Endpoint, settings: Llm, meter: Meter) -> None:
        self._endpoint, self._meter = endpoint, meter
        self._connection = Connection(endpoint, settings)
        self._output_limit = settings.max_output_tokens
        self._takes_schemas = True
        self._first, self._probing = threading.Lock(), threading.Lock()
        self._answered_at, self._largest_answered = 0.0, 0
        self._failures = 0
        self._resume_at = 0.0
        self._stopped = threading.Event()
        self._why: Exception = StoppedError("the compile was stopped")
        self._seen_whole = (0, 0)
        self._limit_names = set(LIMIT_NAMES)
        if not self._connection.takes_temperature:
            self._drop_temperature()
        if deprecation := self._connection.deprecation:
            meter.notes.add(f"{endpoint} is deprecated by its provider. See {deprecation.source_url}")

    @property
    def _has_answered(self) -> bool:
        return self._largest_answered > 0

    def ask(self, prompt: Prompt) -> Reply:
        """Raises TooLongError if the prompt or the reply was truncated."""
        # Send requests one at a time until one succeeds, so that a bad key is tried only once.
        if not self._has_answered:
            with self._first:
                if not self._has_answered:
                    return self._ask(prompt)
        return self._ask(prompt)

    def close(self) -> None:
        self._stopped.set()
        self._connection.close()

    def _ask(self, prompt: Prompt) -> Reply:
        reply, allowed = self._send(prompt)
        if reply.finish == "content_filter":
            require_whole(reply)
        try:
            self._refuse_a_cut_prompt(prompt, reply)
        except _ProbeError as error:  # the reply is paid for, and nothing says that it was cut
            reply = reply._replace(may_be_partial=True)
            self._meter.notes.add(
                f"Could not check that {self._endpoint} read the whole of each prompt, as {error}. "
                "Its replies are kept, but any fragments that they are of give no absences until they change."
            )
        if reply.finish == "length" or reply.output_tokens >= allowed:
            if allowed < self._output_limit:
                raise self._meter.spent
            require_whole(reply._replace(finish="length", output_tokens=reply.output_tokens or allowed))
        return reply

    def _refuse_a_cut_prompt(self, prompt: Prompt, reply: Reply) -> None:
        """Some servers silently truncate a prompt, or drop its start to make room for the reply.

        To detect that, resend the prompt with one extra word for each token of the reply. If its token count grows by
        that much, both fitted. This is needed only when a request is larger than any before it.
        """
        if not self._endpoint.may_cut_prompts or not reply.input_tokens:
            return
        is_whole = reply.input_tokens * _MOST_BYTES_A_TOKEN >= prompt.size
        with self._probing:
            size, tokens = self._seen_whole
            if is_whole and (prompt.size > size or reply.input_tokens + reply.output_tokens > tokens):
                is_whole = self._has_room(prompt, reply, reply.input_tokens // 2) or self._has_room(prompt, reply, 0)
        if not is_whole:
            raise TooLongError(
                f"the server's context window, of about {reply.input_tokens + reply.output_tokens:,} tokens or less, "
                "can't hold the prompt and the reply; raise it (for Ollama, with OLLAMA_CONTEXT_LENGTH)"
            )

    def _has_room(self, prompt: Prompt, reply: Reply, spare: int) -> bool:
        more = max(reply.output_tokens, 16) + spare
        # Providers count the schema as input, so the probe needs it too.
        padded = Prompt(
            prompt.instructions, prompt.text + " one" * more, prompt.schema if self._takes_schemas else None
        )
        counted = self._probe(padded)
        if counted and counted - reply.input_tokens < 0.9 * more:
            return False
        self._seen_whole = max(self._seen_whole[0], prompt.size + 2 * spare), max(self._seen_whole[1], counted)
        return True

    def _probe(self, prompt: Prompt) -> int:
        """The server's count of the prompt's tokens, or 0 if it takes no probes."""
        for tries in range(1, _PROBE_TRIES + 1):
            try:
                return self._request(prompt, _PROBE_TOKENS)[0].input_tokens
            except CapError as error:
                raise _ProbeError("the cap left no room") from error
            except ProviderError as error:
                fault = diagnose(error, self._endpoint)
            if fault.kind is FaultKind.SET_UP:  # it says nothing of whether the server takes probes
                raise _ProbeError(fault.message)
            if fault.kind not in _TRANSIENT:
                self._seen_whole = _NO_MORE_PROBES
                return 0
            if tries < _PROBE_TRIES:
                self._stopped.wait(min(fault.retry_after or _backoff(tries), _LONGEST_PAUSE))
        raise _ProbeError("it was busy or failed")

    def _send(self, prompt: Prompt) -> tuple[Reply, int]:
        started = resized_at = time.monotonic()
        tries = 0
        with_schema = self._takes_schemas
        while True:
            while not self._stopped.is_set() and (pause := self._resume_at - time.monotonic()) > 0:
                self._stopped.wait(pause)
            wanted, limit_name = self._output_limit, self._connection.limit_name
            has_temperature = self._connection.temperature is not None
            try:
                answer = self._request(prompt if with_schema else prompt._replace(schema=None), wanted)
            except ProviderError as error:
                fault = diagnose(error, self._endpoint)
            else:
                self._takes_schemas &= with_schema
                self._failures, self._answered_at = 0, time.monotonic()
                self._largest_answered = max(self._largest_answered, prompt.tokens + answer[1])
                return answer
            is_over_quota = self._can_never_fit(fault, prompt.tokens + wanted, resized_at)
            if fault.kind is FaultKind.LIMIT_NAME and self._limit_names - {limit_name}:
                self._limit_names.discard(limit_name)
                (self._connection.limit_name,) = self._limit_names
            elif fault.kind is FaultKind.TEMPERATURE and has_temperature:
                self._drop_temperature()
            elif fault.kind in _REFUSALS and with_schema and prompt.schema:
                with_schema = False  # the instructions give the format too
            elif (fault.kind is FaultKind.OUTPUT_LIMIT or is_over_quota) and wanted > _LEAST_OUTPUT:
                self._output_limit, resized_at = min(self._output_limit, wanted // 2), time.monotonic()
            elif is_over_quota and self._has_answered:
                raise TooLongError(fault.message)
            else:
                tries += 1
                self._wait_or_give_up(fault, tries, time.monotonic() - started)

    def _can_never_fit(self, fault: Fault, tokens: int, first_sent_at: float) -> bool:
        """Azure refuses a request that is larger than its whole quota in the same words as one that has to wait."""
        if fault.kind is not FaultKind.BUSY or not fault.is_about_tokens or tokens <= self._largest_answered:
            return False
        unanswered_for = time.monotonic() - max(first_sent_at, self._answered_at)
        return unanswered_for > QUOTA_SECONDS or (fault.retry_after or 0) > _LONGEST_WAIT

    def _drop_temperature(self) -> None:
        if self._connection.temperature is not None:
            self._connection.temperature = None
            self._meter.notes.add(f"{self._endpoint} takes no `temperature`, so it ran without. Remove it under `llm`.")

    def _request(self, prompt: Prompt, wanted: int) -> tuple[Reply, int]:
        prices = self._endpoint.prices
        with self._meter.reserve(prompt.tokens, wanted, prices) as allowed:
            if self._stopped.is_set():
                raise self._why
            reply = self._connection.request(prompt, allowed)
            output_tokens = reply.output_tokens or Prompt("", reply.text).tokens
            self._meter.add(
                Usage.of(
                    reply.input_tokens or prompt.tokens, output_tokens, prices, reply.cache_read, reply.cache_written
                )
            )
        return reply, allowed

    def _wait_or_give_up(self, fault: Fault, tries: int, waited: float) -> None:
        message = f"{self._endpoint}: {fault.message}"
        pause = _backoff(tries)
        if fault.kind in (FaultKind.TOO_LONG, FaultKind.OUTPUT_LIMIT):
            raise TooLongError(fault.message)
        if fault.kind is FaultKind.SET_UP or (
            fault.kind is FaultKind.UNREACHABLE and not self._has_answered and tries > 1
        ):
            raise self._stop(ModelError(f"{message}."))
        if fault.kind is FaultKind.BUSY:
            pause = pause if fault.retry_after is None else max(fault.retry_after, FIRST_PAUSE_SECONDS / 10)
            if waited + pause > _LONGEST_WAIT:
                raise self._stop(
                    StoppedError(f"{message} for more than {_LONGEST_WAIT // 60} minutes; compile again later")
                )
            self._resume_at = max(self._resume_at, time.monotonic() + pause)
        elif fault.kind not in _REFUSALS and tries < _TRIES:
            self._stopped.wait(pause)
        else:
            self._failures += fault.kind not in _REFUSALS or not self._has_answered
            # One request may crash the server. Skip it, or it would block the others on every compile.
            if self._failures >= (2 if fault.kind is FaultKind.UNREACHABLE else _FAILURES_IN_A_ROW):
                raise self._stop(StoppedError(f"{message}; compile again to go on"))
            raise RequestError(fault.message)

    def _stop(self, why: Exception) -> Exception:
        self._why = why
        self._stopped.set()
        return why


def _backoff(tries: int) -> float:
    return min(FIRST_PAUSE_SECONDS * 2.0 ** min(tries - 1, 10), _LONGEST_PAUSE) * random.uniform(0.75, 1)
