"""Finds a model's files in the Hugging Face cache, and downloads those that it lacks."""

from riverbank.errors import ModelError, needs_extra

with needs_extra("local", "A model that runs on this machine"):
    from huggingface_hub import hf_hub_download, try_to_load_from_cache


def model_file(model: str, name: str) -> str:
    """A cached file is used as it is, so that a question makes no request to the hub."""
    try:
        cached = try_to_load_from_cache(model, name)
        return cached if isinstance(cached, str) else hf_hub_download(model, name)
    except Exception as error:  # the hub's client raises many kinds
        cause = " ".join(str(error).split())[:300]
        raise ModelError(f"The model {model} can't be loaded from Hugging Face: {cause}") from error
