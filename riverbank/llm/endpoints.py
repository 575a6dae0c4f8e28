"""Resolves the model, the URL and the API key to use, from the profile or else the environment."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args
from urllib.parse import urlsplit

from riverbank.errors import ModelError, nearest, needs_extra
from riverbank.model.hosts import is_loopback
from riverbank.model.profile.model_settings import Llm, Member, Provider, Server
from riverbank.model.profile.schema import Profile
from riverbank.model.usage import Prices

_VARIABLES: dict[Provider, tuple[str, str]] = {
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "azure": ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"),
    "anthropic": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "ollama": ("OLLAMA_BASE_URL", "OLLAMA_API_KEY"),
}
_APPROVED_URLS = "RIVERBANK_MODEL_URLS"


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    server: Server

    @cached_property
    def url(self) -> str | None:
        """None means the provider's default URL."""
        url = self.server.base_url or os.environ.get(_VARIABLES[self.provider][0]) or None
        if self.provider == "ollama":
            url = (url or "http://localhost:11434").rstrip("/").removesuffix("/v1") + "/v1"
        if url and not re.match(r"https?://[^\s/]", url):
            raise ModelError(f"{_VARIABLES[self.provider][0]} should start with http:// or https://.")
        return url

    @property
    def key_variable(self) -> str | None:
        """The provider's default key is never sent to a URL that is set only by a profile."""
        return self.server.api_key_env or (None if self.server.base_url else _VARIABLES[self.provider][1])

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable or "", "").strip()

    @property
    def is_self_hosted(self) -> bool:
        return self.url is not None and self.provider != "azure"

    @property
    def may_cut_prompts(self) -> bool:
        """The providers' own servers refuse a prompt that is too long. Others may drop a part of it."""
        return self.is_self_hosted and not re.match(r"https://api\.(?:openai|anthropic)\.com(?:/|$)", self.url or "")

    @property
    def is_approved(self) -> bool:
        """A profile may come with someone else's repository, so its word alone sends nothing off this machine."""
        if not (url := self.server.base_url):
            return True
        given = [
            *os.environ.get(_APPROVED_URLS, "").replace(",", " ").split(),
            os.environ.get(_VARIABLES[self.provider][0], ""),
        ]
        try:
            return url.rstrip("/") in (own.rstrip("/") for own in given) or is_loopback(urlsplit(url).hostname or "")
        except ValueError:
            return False

    def require_settings(self) -> None:
        if not self.is_approved:
            raise ModelError(
                f"The profile would send your documents to {self.server.base_url}, an address that you have not given. "
                f"If you trust it, list it in {_APPROVED_URLS}."
            )
        if self.provider == "azure" and not self.url:
            raise ModelError(f"{self} needs an address: set {_VARIABLES['azure'][0]}, or `base_url` under `llm`.")
        if not self.key and (self.server.api_key_env or not self.is_self_hosted):
            raise ModelError(f"{self} needs a key: {self.how_to_set_the_key}.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise ModelError(f"{self.key_variable} holds characters that no key has.")

    @property
    def how_to_set_the_key(self) -> str:
        if self.key_variable:
            return f"set {self.key_variable}"
        return "name its variable, such as RIVERBANK_MY_KEY, as `api_key_env` beside the profile's `base_url`"

    @cached_property
    def prices(self) -> Prices | None:
        listed, own_input, own_output = self._listed_prices(), self.server.input_price, self.server.output_price
        if own_input is None or own_output is None:
            return listed
        if not (listed and listed.input):
            return Prices(own_input, own_output)
        return Prices(own_input, own_output, *(own_input * (one or 0) / listed.input for one in listed[2:]))

    def _listed_prices(self) -> Prices | None:
        if self.provider == "ollama":
            return None
        with needs_extra("llm", "An LLM"):
            from genai_prices import Usage, calc_price

        def price(**tokens: int) -> float:
            return float(calc_price(Usage(**tokens), self.model, provider_id=self.provider).total_price) * 1000

        try:
            cached = (price(input_tokens=1000, **{f"cache_{way}_tokens": 1000}) for way in ("read", "write"))
            return Prices(price(input_tokens=1000), price(output_tokens=1000), *cached)
        except LookupError:
            return None

    def __str__(self) -> str:
        return f"{self.model} at {re.sub(r'//[^/]*@|[?].*', _bare, self.url) if self.url else self.provider}"


def _bare(found: re.Match[str]) -> str:
    return "//" if found[0].startswith("//") else ""


class Defaults(NamedTuple):
    """What the environment gives for the profile keys of these names."""

    model_provider: str | None = None
    model_name: str | None = None
    prompt_text: str | None = None

    @classmethod
    def from_environment(cls) -> "Defaults":
        return cls._make(os.environ.get(f"RIVERBANK_{key.upper()}") or None for key in cls._fields)


def with_environment(profile: Profile, defaults: Defaults | None = None) -> Profile:
    """Fills in the profile's model and prompt from the environment, so that it can be used on another machine."""
    given = (defaults or Defaults.from_environment())._asdict()
    return profile.model_copy(update={key: getattr(profile, key) or value for key, value in given.items()})


class ModelChoice(NamedTuple):
    """The model that a profile or the environment names, if either does. Requests can wait without one."""

    provider: Provider | None
    name: str | None
    server: Server
    settings: Llm
    profile: str

    @classmethod
    def of(cls, profile: Profile, member: Member | None = None, defaults: Defaults | None = None) -> "ModelChoice":
        """An ensemble member that names no provider or URL uses the profile's own server."""
        named = with_environment(profile, defaults)
        provider = (member and member.model_provider) or named.model_provider
        if provider and provider not in get_args(Provider):
            raise ModelError(f"RIVERBANK_MODEL_PROVIDER names no provider. {nearest(provider, get_args(Provider))}")
        server: Server = member or profile.llm
        if member and not (member.model_provider or member.base_url):
            key_variable = member.api_key_env or profile.llm.api_key_env
            server = member.model_copy(update={"base_url": profile.llm.base_url, "api_key_env": key_variable})
        return cls(provider, (member and member.model_name) or named.model_name, server, profile.llm, profile.name)

    @property
    def is_named(self) -> bool:
        return bool(self.provider and self.name)

    @property
    def endpoint(self) -> Endpoint:
        if not (self.provider and self.name):
            raise ModelError(
                f"This needs a model. Set `model_provider` and `model_name` in the profile `{self.profile}`, or "
                "RIVERBANK_MODEL_PROVIDER and RIVERBANK_MODEL_NAME. With none, `compile --defer` leaves the requests "
                "for anyone to answer."
            )
        return Endpoint(self.provider, self.name, self.server)

    @property
    def prices(self) -> Prices | None:
        if self.is_named:
            return self.endpoint.prices
        own_input, own_output = self.server.input_price, self.server.output_price
        return None if own_input is None or own_output is None else Prices(own_input, own_output)
