"""Submits requests to a provider's batch API, and collects their replies, perhaps in another process days later."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from pydantic import BaseModel

from riverbank.errors import ModelError
from riverbank.llm.channel import Request
from riverbank.llm.connection import Connection
from riverbank.llm.endpoints import Endpoint
from riverbank.llm.errors import RequestError
from riverbank.llm.faults import ProviderError, diagnose, is_lost_batch
from riverbank.llm.messages import Reply
from riverbank.llm.meter import Meter
from riverbank.model.profile.model_settings import Llm, Member, Provider
from riverbank.model.usage import Prices, Usage

# Well under both providers' limits, which are 50,000 requests and 200 MB.
_MOST_REQUESTS, _MOST_BYTES = 10_000, 50_000_000


class Receipt(BaseModel):
    """All that it takes to collect a batch, but for the key. `handle` is the provider's."""

    provider: Provider
    model: str
    server: Member
    handle: str

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.provider, self.model, self.server)


class Submitted(NamedTuple):
    receipt: Receipt
    requests: list[str]


def submit(endpoint: Endpoint, settings: Llm, requests: Sequence[Request], meter: Meter) -> Iterator[Submitted]:
    """Submits the requests whose longest possible replies fit under the caps, and raises CapError if some don't."""
    server = Member.model_validate(endpoint.server.model_dump(include=set(Member.model_fields), exclude_none=True))
    with _connected(endpoint, settings) as connection:
        prices = _batch_prices(endpoint)
        allowed = [one for one in requests if meter.set_aside(one.prompt.tokens, settings.max_output_tokens, prices)]
        for part in _parts(allowed):
            handle = connection.submit_batch({request.id: request.prompt for request in part})
            receipt = Receipt(provider=endpoint.provider, model=endpoint.model, server=server, handle=handle)
            yield Submitted(receipt, [request.id for request in part])
    if len(allowed) < len(requests):
        raise meter.spent


def collect(receipt: Receipt, meter: Meter) -> dict[str, Reply | RequestError] | None:
    """Returns the outcome of each request that has one, or None while it runs. Raises RequestError if all failed."""
    endpoint = receipt.endpoint
    with _connected(endpoint, Llm()) as connection:
        try:
            outcomes = connection.collect_batch(receipt.handle)
        except ProviderError as error:
            if not is_lost_batch(error):
                raise
            raise RequestError(diagnose(error, endpoint).message) from error
    if outcomes is None:
        return None
    for reply in outcomes.values():
        if isinstance(reply, Reply):
            cached = reply.cache_read, reply.cache_written
            meter.add(Usage.of(reply.input_tokens, reply.output_tokens, _batch_prices(endpoint), *cached))
    return {
        request: outcome if isinstance(outcome, Reply) else RequestError(diagnose(outcome, endpoint).message)
        for request, outcome in outcomes.items()
    }


@contextmanager
def _connected(endpoint: Endpoint, settings: Llm) -> Iterator[Connection]:
    if endpoint.provider not in ("openai", "anthropic"):
        raise ModelError(
            f"--batch works with the providers openai and anthropic, and not with {endpoint.provider}. "
            "Use --defer and `riverbank requests export`, or leave it out."
        )
    with closing(Connection(endpoint, settings, for_batches=True)) as connection:
        try:
            yield connection
        except ProviderError as error:
            raise ModelError(f"The batch API of {endpoint}: {diagnose(error, endpoint).message}.") from error


def _batch_prices(endpoint: Endpoint) -> Prices | None:
    return endpoint.prices and endpoint.prices.in_a_batch


def _parts(requests: Sequence[Request]) -> Iterator[list[Request]]:
    part: list[Request] = []
    size = 0
    for request in requests:
        if len(part) >= _MOST_REQUESTS or size >= _MOST_BYTES:
            yield part
            part, size = [], 0
        part.append(request)
        size += request.prompt.whole_size
    if part:
        yield part
