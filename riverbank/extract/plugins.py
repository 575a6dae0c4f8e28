"""Loads extractors from other packages, through the entry point group `riverbank.extractors`."""

from dataclasses import asdict
from importlib.metadata import EntryPoint

from pydantic import TypeAdapter

from riverbank.errors import ProfileError
from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.vocabulary import Vocabulary
from riverbank.model.extraction import Extraction, Proposal
from riverbank.model.plugin_types import Excerpt, Wanted
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest

GROUP = "riverbank.extractors"
_PROPOSALS = TypeAdapter(tuple[Proposal, ...])


class PluginExtractor(Extractor):
    def __init__(self, entry: EntryPoint, profile: Profile) -> None:
        try:
            self._function = entry.load()
        except Exception as error:
            raise ProfileError(f"The extractor `{entry.name}` ({entry.value}) can't be loaded: {error!r}") from error
        offered = Vocabulary(profile).offered.values()
        self._wanted = tuple(Wanted(one.iri, one.title, one.domain, one.range, one.phrases) for one in offered)
        self._unsearched = tuple(sorted(profile.by_iri.keys() - {one.iri for one in offered}))
        self.name = entry.name
        self.settings = digest(entry.value, entry.dist and entry.dist.version, self._wanted)

    def extract(self, passage: FragmentInContext) -> Extraction:
        fragment = passage.fragment
        proposals = self._function(Excerpt(fragment.text, passage.topic, fragment.headings), self._wanted)
        return Extraction(proposals=_PROPOSALS.validate_python([*map(asdict, proposals)]), unsearched=self._unsearched)
