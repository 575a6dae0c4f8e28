"""Tries a profile's models, with no store."""

from riverbank.defaults import Names, PathLike
from riverbank.extract import model_check
from riverbank.profiles.loader import load_profile, working_profile
from riverbank.results.reports import ModelCheck


def check_models(profile: PathLike | None = None, extractor: Names = ()) -> list[ModelCheck]:
    """Tries each of the profile's models on one sentence. With none in the profile, it tries `llm`."""
    loaded = load_profile(working_profile(profile))
    named = [extractor] if isinstance(extractor, str) else list(extractor)
    names = named or [name for name in loaded.extractors if name != "rules"]
    is_set_up = loaded.model_name or not loaded.gate.entailment
    return [ModelCheck(*one) for one in model_check.check_models(loaded, names or ["llm"] * bool(is_set_up))]
