"""Creates extractors from their names."""

from collections.abc import Sequence
from importlib.metadata import entry_points

from riverbank.errors import ProfileError, nearest
from riverbank.extract.base import Extractor
from riverbank.extract.rdf_extractor import TripleExtractor
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.llm.channel import Channel
from riverbank.llm.endpoints import ModelChoice
from riverbank.model.profile.model_settings import Member
from riverbank.model.profile.schema import Profile

ENSEMBLE = "ensemble"


def make_extractors(profile: Profile, names: Sequence[str], channel: Channel | None = None) -> list[Extractor]:
    """The name `ensemble` expands to one extractor for each member."""
    channel = channel or Channel()
    extractors = [_make(profile, name, None, channel) for name in dict.fromkeys(names) if name != ENSEMBLE]
    if ENSEMBLE in names:
        if not profile.ensemble:
            raise ProfileError(f"The profile `{profile.name}` has no `ensemble` to extract with.")
        for member in profile.ensemble.members:
            extractors.append(_make(profile, member.extractor, member, channel))
            extractors[-1].weight = member.weight
    seen = [(one.name, one.model) for one in extractors]
    for name, model in (one for one in seen if seen.count(one) > 1):
        raise ProfileError(f"The profile `{profile.name}` extracts with {model or name} twice.")
    return extractors


def _make(profile: Profile, name: str, member: Member | None, channel: Channel) -> Extractor:
    if name == "rules":
        return RulesExtractor(profile)
    if name == TripleExtractor.name:
        return TripleExtractor(profile)
    if name == "llm":
        from riverbank.extract.llm.extractor import LlmExtractor

        return LlmExtractor(profile, ModelChoice.of(profile, member, channel.defaults), channel)
    if name == "local":
        from riverbank.extract.local.extractor import LocalExtractor

        return LocalExtractor(profile)
    from riverbank.extract.plugins import GROUP, PluginExtractor

    plugins = entry_points(group=GROUP)
    if name not in plugins.names:
        known = ("rules", "llm", "local", ENSEMBLE, *plugins.names)
        raise ProfileError(f"There is no extractor `{name}`. {nearest(name, known)}")
    return PluginExtractor(plugins[name], profile)
