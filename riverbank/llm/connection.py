"""Sends single requests and batches to a model through Pydantic AI, from any thread."""

import os
import re
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, cast
from urllib.parse import parse_qs

from pydantic import TypeAdapter

from riverbank.errors import ModelError, needs_extra
from riverbank.llm.endpoints import Endpoint
from riverbank.llm.messages import Prompt, Reply
from riverbank.model.profile.model_settings import Llm
from riverbank.text.secrets.masking import MASK

with needs_extra("llm", "An LLM"):
    from anyio.from_thread import start_blocking_portal
    from pydantic_ai import ModelRequest, ModelResponse, ModelSettings, SystemPromptPart, UserError, UserPromptPart
    from pydantic_ai.direct import model_request
    from pydantic_ai.exceptions import AgentRunError
    from pydantic_ai.models import Model, ModelRequestParameters
    from pydantic_ai.models.batch import Batch, BatchRequest
    from pydantic_ai.output import OutputObjectDefinition

# Turns off Pydantic AI's parsing of thinking tags. parsing.py does that, and leaves a tag inside a quote alone.
_NO_TAGS = ("\0think", "\0/think")
_NO_KEY, _SHORTEST_KEY = "unused", 12
LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_AZURE_PATH = re.compile(r"(.*?)(?:/openai(?:/deployments/([^/]+).*|/(?:v1|responses|chat/).*)?)?/?")


class Connection:
    """The requests run on an event loop in a thread of its own, so a caller may have a loop running too."""

    def __init__(self, endpoint: Endpoint, settings: Llm, *, for_batches: bool = False) -> None:
        endpoint.require_settings()
        self._settings, self._is_anthropic = settings, endpoint.provider == "anthropic"
        self._name, self.temperature = endpoint.model, settings.temperature
        # Other servers may ignore max_completion_tokens, and OpenAI's own models may refuse max_tokens.
        is_openais = not endpoint.is_self_hosted or re.match(r"gpt-(?!oss)|o\d", endpoint.model)
        self.limit_name = LIMIT_NAMES[bool(is_openais) and endpoint.provider != "ollama"]
        # Don't mask a short key: it is a placeholder such as "none", which a reply may well contain.
        self._key = endpoint.key if len(endpoint.key) >= _SHORTEST_KEY else ""
        try:
            self._model = _model(endpoint, for_batches)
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
        if self._is_anthropic:
            given = self._native_settings(max_tokens)
        else:  # only the server knows which of these its model takes
            body = {"temperature": self.temperature, "reasoning_effort": self._settings.reasoning_effort}
            given = {"extra_body": _without_unset(body | {self.limit_name: max_tokens})}
        timeouts = dict.fromkeys(("timeout", "request_timeout"), self._settings.timeout)
        call = partial(
            model_request,
            self._model,
            [_message(prompt)],
            model_settings=cast(ModelSettings, given | timeouts),
            model_request_parameters=self._parameters(prompt),
        )
        return self._reply(self._portal.call(call))

    def submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        """Returns the batch's handle, as JSON."""
        settings = cast(ModelSettings, self._native_settings(self._settings.max_output_tokens))
        requests = (
            BatchRequest(
                custom_id=key,
                messages=[_message(prompt)],
                model_settings=settings,
                model_request_parameters=self._parameters(prompt),
            )
            for key, prompt in prompts.items()
        )
        encoded = [self._portal.call(self._model.batch_encode, request) for request in requests]
        return TypeAdapter(Batch).dump_json(self._portal.call(self._model.batch_create, encoded)).decode()

    def collect_batch(self, handle: str) -> dict[str, Reply | AgentRunError] | None:
        """Returns None while the batch is running."""
        try:
            batch = self._portal.call(self._model.batch_status, TypeAdapter(Batch).validate_json(handle))
        except UserError as error:
            raise ModelError(f"A batch can't be collected: {error}") from None
        if batch.status != "ended":
            return None
        outcomes: dict[str, Reply | AgentRunError] = {}
        for result in self._portal.call(self._model.batch_results, batch):
            try:
                request = BatchRequest(custom_id=result.custom_id, messages=[])
                outcomes[result.custom_id] = self._reply(self._model.batch_decode(result, request))
            except AgentRunError as error:
                outcomes[result.custom_id] = error
        return outcomes

    def _native_settings(self, max_tokens: int) -> dict[str, Any]:
        given = {
            "max_tokens": max_tokens,
            "temperature": self.temperature if self.takes_temperature else None,
            "thinking": self._settings.reasoning_effort,
            "anthropic_cache_instructions": self._is_anthropic or None,
        }
        return _without_unset(given)

    def _parameters(self, prompt: Prompt) -> ModelRequestParameters:
        if not (prompt.schema and self._model.profile.get("supports_json_schema_output")):
            return ModelRequestParameters()
        output = OutputObjectDefinition(prompt.schema, "reply", strict=True)
        return ModelRequestParameters(output_mode="native", output_object=output)

    def _reply(self, response: ModelResponse) -> Reply:
        usage = response.usage
        text = (response.text or "").replace(self._key, MASK) if self._key else response.text or ""
        counts = usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens
        return Reply(text, self._name, response.finish_reason, *counts)

    def close(self) -> None:
        """Cancels the requests in progress."""
        self._open.close()


def _message(prompt: Prompt) -> ModelRequest:
    return ModelRequest([SystemPromptPart(prompt.instructions), UserPromptPart(prompt.text)])


def _without_unset(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}


def _model(endpoint: Endpoint, for_batches: bool) -> Model:
    key, url, name = endpoint.key or _NO_KEY, endpoint.url, endpoint.model
    with needs_extra("llm", f"The provider {endpoint.provider}"):
        if endpoint.provider == "anthropic":
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            anthropic = AnthropicProvider(api_key=key, base_url=url)
            _restrain(anthropic.client, endpoint)
            return AnthropicModel(name, provider=anthropic)
        from pydantic_ai.models.ollama import OllamaModel
        from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.azure import AzureProvider
        from pydantic_ai.providers.ollama import OllamaProvider
        from pydantic_ai.providers.openai import OpenAIProvider

    profile = OpenAIModelProfile(thinking_tags=_NO_TAGS)
    model: OpenAIChatModel | OpenAIResponsesModel
    if for_batches:  # Pydantic AI batches through the Responses API alone
        model = OpenAIResponsesModel(name, provider=OpenAIProvider(base_url=url, api_key=key), profile=profile)
    elif endpoint.provider == "ollama":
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
