"""Sends single requests to a model through Pydantic AI, from any thread."""

import json
import os
import re
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, cast
from urllib.parse import parse_qs

from riverbank.errors import ModelError, needs_extra
from riverbank.extract.gate.scene import MASK
from riverbank.extract.llm.endpoints import Endpoint
from riverbank.model.profile.model_settings import Llm

with needs_extra("llm", "The llm extractor"):
    from anyio.from_thread import start_blocking_portal
    from pydantic_ai import ModelRequest, ModelSettings, SystemPromptPart, UserError, UserPromptPart
    from pydantic_ai.direct import model_request
    from pydantic_ai.models import Model, ModelRequestParameters
    from pydantic_ai.output import OutputObjectDefinition

# Turns off Pydantic AI's parsing of thinking tags. replies.py does that, and leaves a tag inside a quote alone.
_NO_TAGS = ("\0think", "\0/think")
_NO_KEY, _SHORTEST_KEY = "unused", 12
LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_AZURE_PATH = re.compile(r"(.*?)(?:/openai(?:/deployments/([^/]+).*|/(?:v1|responses|chat/).*)?)?/?")


class Prompt(NamedTuple):
    instructions: str
    text: str
    schema: dict[str, Any] | None = None

    @property
    def size(self) -> int:
        return len(f"{self.instructions}{self.text}".encode(errors="replace"))

    @property
    def whole_size(self) -> int:
        """With the schema, which providers count as input."""
        return self.size + (len(json.dumps(self.schema)) if self.schema else 0)

    @property
    def tokens(self) -> int:
        """Overestimates: common tokenizers use one token for about four bytes of English or one Chinese character."""
        return self.whole_size // 3 + 20


class Reply(NamedTuple):
    """The counts are 0 where the server gives none. With `may_be_partial`, the model may not have seen all the text."""

    text: str
    finish: str | None
    input_tokens: int
    output_tokens: int
    cache_read: int = 0
    cache_written: int = 0
    may_be_partial: bool = False


class Connection:
    """The requests run on an event loop in a thread of its own, so a caller may have a loop running too."""

    def __init__(self, endpoint: Endpoint, settings: Llm) -> None:
        endpoint.require_settings()
        self._settings, self._is_anthropic = settings, endpoint.provider == "anthropic"
        self.temperature = settings.temperature
        # Other servers may ignore max_completion_tokens, and OpenAI's own models may refuse max_tokens.
        is_openais = not endpoint.is_self_hosted or re.match(r"gpt-(?!oss)|o\d", endpoint.model)
        self.limit_name = LIMIT_NAMES[bool(is_openais) and endpoint.provider != "ollama"]
        # Don't mask a short key: it is a placeholder such as "none", which a reply may well contain.
        self._key = endpoint.key if len(endpoint.key) >= _SHORTEST_KEY else ""
        try:
            self._model = _model(endpoint)
        except (UserError, ValueError) as error:
            raise ModelError(f"{endpoint} can't be set up: {error}") from None
        # Taken out of the profile, where it would make each request raise a Python warning.
        self.deprecation = self._model.profile.pop("deprecation", None)
        self._open = ExitStack()
        self._portal = self._open.enter_context(start_blocking_portal())
        self._open.callback(self._portal.call, self._portal.stop, True)
        self._open.enter_context(self._portal.wrap_async_context_manager(self._model))

    @property
    def takes_temperature(self) -> bool:
        """False where Pydantic AI would drop it."""
        return not self._model.profile.get("anthropic_disallows_sampling_settings")

    def request(self, prompt: Prompt, max_tokens: int) -> Reply:
        given: dict[str, Any] = {} if self.temperature is None else {"temperature": self.temperature}
        if self._is_anthropic:
            given |= {"max_tokens": max_tokens, "anthropic_cache_instructions": True}
        else:  # only the server knows which of these its model takes
            given = {"extra_body": given | {self.limit_name: max_tokens}}
        timeouts = dict.fromkeys(("timeout", "request_timeout"), self._settings.timeout)
        settings = cast(ModelSettings, given | timeouts)
        parameters = ModelRequestParameters()
        if prompt.schema and self._model.profile.get("supports_json_schema_output"):
            output = OutputObjectDefinition(prompt.schema, "claims", strict=True)
            parameters = ModelRequestParameters(output_mode="native", output_object=output)
        message = ModelRequest([SystemPromptPart(prompt.instructions), UserPromptPart(prompt.text)])
        response = self._portal.call(
            partial(model_request, self._model, [message], model_settings=settings, model_request_parameters=parameters)
        )
        usage = response.usage
        text = (response.text or "").replace(self._key, MASK) if self._key else response.text or ""
        return Reply(
            text,
            response.finish_reason,
            usage.input_tokens,
            usage.output_tokens,
            usage.cache_read_tokens,
            usage.cache_write_tokens,
        )

    def close(self) -> None:
        """Cancels the requests in progress."""
        self._open.close()


def _model(endpoint: Endpoint) -> Model:
    key, url, name = endpoint.key or _NO_KEY, endpoint.url, endpoint.model
    with needs_extra("llm", f"The provider {endpoint.provider}"):
        if endpoint.provider == "anthropic":
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            anthropic = AnthropicProvider(api_key=key, base_url=url)
            _restrain(anthropic.client, endpoint)
            return AnthropicModel(name, provider=anthropic)
        from pydantic_ai.models.ollama import OllamaModel
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.azure import AzureProvider
        from pydantic_ai.providers.ollama import OllamaProvider
        from pydantic_ai.providers.openai import OpenAIProvider

    profile = OpenAIModelProfile(thinking_tags=_NO_TAGS)
    model: OpenAIChatModel
    if endpoint.provider == "ollama":
        model = OllamaModel(name, provider=OllamaProvider(base_url=url, api_key=key), profile=profile)
    elif endpoint.provider == "azure":
        address, deployment, version = _at_azure(url or "")
        azure = AzureProvider(azure_endpoint=address, api_key=key, api_version=version)
        model = OpenAIChatModel(deployment or name, provider=azure, profile=profile)
    else:
        model = OpenAIChatModel(name, provider=OpenAIProvider(base_url=url, api_key=key), profile=profile)
    _restrain(model.client, endpoint)
    return model


def _at_azure(url: str) -> tuple[str, str | None, str | None]:
    """The address for the SDK, and the deployment and the API version if the URL, as the portal shows it, has them."""
    path, _, query = url.partition("?")
    found = _AZURE_PATH.fullmatch(path)
    assert found
    if found[1].endswith("/v1"):
        return found[1], None, None
    version = None if "/openai/v1" in path else parse_qs(query).get("api-version", [os.getenv("OPENAI_API_VERSION")])[0]
    return found[1] if version else f"{found[1]}/openai/v1", found[2], version


def _restrain(client: Any, endpoint: Endpoint) -> None:
    """Turns off the provider SDK's own retries, which would ignore the other requests and the caps.

    Also drops the headers that it takes from the environment, which must not go to a URL set only by a profile.
    """
    client.max_retries = 0
    if endpoint.server.base_url:
        client.organization, client.project, client._custom_headers = None, None, {}
