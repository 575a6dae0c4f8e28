"""Defines the profile sections that configure models. Profiles are stored, so no section may hold an API key."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from riverbank.model.profile.section import Section, Words

Provider = Literal["openai", "azure", "anthropic", "ollama"]
Share = Annotated[float, Field(ge=0, le=1)]
Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s@?#/]+[^\s?#]*", url):
        raise ValueError("it should be an http:// or https:// URL, with no password or query in it")
    return url


def _variable(name: str) -> str:
    # A profile may come with the documents, so it must not be able to send an arbitrary secret to its own URL.
    if not re.fullmatch(r"RIVERBANK_\w*KEY\w*", name):
        raise ValueError("it should name an environment variable like RIVERBANK_MY_KEY, and never be the key itself")
    return name


class Server(Section):
    """Prices are in US dollars for a million tokens."""

    base_url: Annotated[str, AfterValidator(_address)] | None = None
    api_key_env: Annotated[str, AfterValidator(_variable)] | None = None
    input_price: Price | None = None
    output_price: Price | None = None


class Llm(Server):
    open: bool = False
    concurrency: Annotated[int, Field(ge=1, le=256)] = 4
    max_output_tokens: Annotated[int, Field(ge=16)] = 8192
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    reasoning_effort: Literal["minimal", "low", "medium", "high", "xhigh"] | None = None
    timeout: Annotated[float, Field(gt=0, le=86400)] = 300


class Local(Section):
    embedding_model: Words = "sentence-transformers/all-MiniLM-L6-v2"
    entailment_model: Words = "cross-encoder/nli-deberta-v3-xsmall"


class GateSettings(Section):
    entailment: bool = False
    entailment_model: Words = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    entailment_threshold: Share = 0.9


class Member(Server):
    extractor: Words = "llm"
    model_provider: Provider | None = None
    model_name: Words | None = None
    weight: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1


class Ensemble(Section):
    members: Annotated[tuple[Member, ...], Field(min_length=2)]
    minimum_agreement: Share = 0.6
