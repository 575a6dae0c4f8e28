"""The one way from a run to its models: a saved reply if there is one, else a request, sent now or left waiting."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from riverbank.llm.endpoints import Defaults, Endpoint, ModelChoice
from riverbank.llm.errors import RequestError, StoppedError
from riverbank.llm.messages import Prompt, Reply
from riverbank.llm.meter import Meter
from riverbank.llm.parsing import require_whole
from riverbank.model.profile.model_settings import Llm
from riverbank.model.terms import digest

if TYPE_CHECKING:
    from riverbank.llm.client import Client

Outcome = Reply | RequestError | StoppedError


class Way(Enum):
    """How a run gets the replies that it lacks."""

    AT_ONCE = auto()
    AT_ONCE_IF_SET_UP = auto()  # with no model named, the requests wait
    BATCH = auto()
    DEFERRED = auto()


class Request(NamedTuple):
    id: str
    prompt: Prompt
    settings: Llm
    defaults: Defaults = Defaults()

    @classmethod
    def from_json(cls, written: str) -> "Request":
        identifier, prompt, settings, defaults = json.loads(written)
        return cls(identifier, Prompt(*prompt), Llm.model_validate(settings), Defaults(*defaults))

    def to_json(self) -> str:
        return json.dumps([self.id, self.prompt, self.settings.model_dump(exclude_defaults=True), self.defaults])


class WaitingError(Exception):
    """The request has no reply yet. Whoever catches this stores it."""

    def __init__(self, request: Request) -> None:
        super().__init__("it waits for a model's reply")
        self.request = request


class Channel:
    """`saved` looks up the reply that came for a request, and `is_held` says that one must not be sent again.

    `for_batch` gathers what a batch is to be made of.
    """

    def __init__(
        self,
        meter: Meter | None = None,
        way: Way = Way.AT_ONCE,
        saved: Callable[[str], Reply | None] = lambda _: None,
        is_held: Callable[[str], bool] = lambda _: False,
        defaults: Defaults | None = None,
    ) -> None:
        self.meter, self.way, self._saved = meter or Meter(), way, saved
        self.defaults, self._is_held = defaults or Defaults.from_environment(), is_held
        self.for_batch: dict[str, tuple[ModelChoice, Request]] = {}
        self._clients: dict[tuple[Endpoint, Llm], Client] = {}
        self._cancelled: set[ModelChoice] = set()
        self._connecting = threading.Lock()

    def sends_at_once(self, model: ModelChoice) -> bool:
        return self.way is Way.AT_ONCE or (self.way is Way.AT_ONCE_IF_SET_UP and model.is_named)

    def ask(self, model: ModelChoice, prompt: Prompt) -> Reply:
        """Raises WaitingError if the reply is yet to come, and TooLongError if the prompt or the reply was cut."""
        identifier = digest(model.provider, model.name, model.settings.max_output_tokens, prompt)
        if reply := self._saved(identifier):
            require_whole(reply)
            return reply
        if self.sends_at_once(model) and not self._is_held(identifier):
            return self.client(model).ask(prompt)
        request = Request(identifier, prompt, model.settings, self.defaults)
        self.leave_waiting(model, request)
        raise WaitingError(request)

    def leave_waiting(self, model: ModelChoice, request: Request) -> None:
        if self.way is Way.BATCH:
            self.for_batch[request.id] = model, request

    def send(self, model: ModelChoice, prompts: Mapping[str, Prompt]) -> Iterator[tuple[str, Outcome]]:
        """Sends the prompts side by side, and yields each one's key and outcome as it ends."""
        client, pool = self.client(model), ThreadPoolExecutor(model.settings.concurrency)
        try:
            keys = {pool.submit(client.ask, prompt): key for key, prompt in prompts.items()}
            fatal = None
            for future in as_completed(keys):
                error = future.exception()
                if error is None:
                    yield keys[future], future.result()
                elif isinstance(error, RequestError | StoppedError):
                    yield keys[future], error
                else:
                    fatal = fatal or error  # the replies that are on their way have been paid for
            if fatal:
                raise fatal
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def client(self, model: ModelChoice) -> "Client":
        """Connects on first use, so that a fully cached compile needs no key and no slow import."""
        key = model.endpoint, model.settings
        from riverbank.llm.client import Client

        with self._connecting:
            if model in self._cancelled:
                raise StoppedError("the compile was stopped")
            if key not in self._clients:
                self._clients[key] = Client(*key, self.meter)
            return self._clients[key]

    def cancel(self, model: ModelChoice) -> None:
        """Closes the channel, and refuses the model to any thread that has yet to connect to it."""
        self._cancelled.add(model)
        self.close()

    def close(self) -> None:
        """Cancels the requests in progress. Safe to call twice."""
        with self._connecting:
            for client in self._clients.values():
                client.close()
