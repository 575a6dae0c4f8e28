"""The `local` extractor: finds claims in prose on a CPU, guided by the predicates' labels, domains and ranges."""

from functools import cached_property
from typing import TYPE_CHECKING

from riverbank.errors import ProfileError
from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.gate.scene import Scene
from riverbank.extract.rules.phrases import Phrases
from riverbank.model.document import Span
from riverbank.model.extraction import Extraction, Rejection
from riverbank.model.literals import BOOLEAN
from riverbank.model.profile.schema import Predicate, Profile, Role
from riverbank.model.terms import digest
from riverbank.semantic.hub import revision_of
from riverbank.semantic.models import in_onnx

if TYPE_CHECKING:
    from riverbank.extract.local.finder import Finder

# Saved extractions are keyed by this, so raise it with any change to the features or the weights.
VERSION = 4


def predicates_in_prose(profile: Profile) -> list[Predicate]:
    """The predicates whose value can be a name or an amount in a sentence."""
    roles = (None, Role.FIELD, Role.LIFE_START, Role.LIFE_END)
    return [one for one in profile.predicates if one.role in roles and one.datatype != BOOLEAN]


class LocalExtractor(Extractor):
    name = "local"

    def __init__(self, profile: Profile) -> None:
        self._profile, self._phrases, self._predicates = profile, Phrases(profile), predicates_in_prose(profile)
        if not self._predicates:
            raise ProfileError(
                f"The profile `{profile.name}` has no predicate that the local extractor can look for. "
                "Add `predicates` or an `ontology`."
            )
        self._unsearched = tuple(sorted(profile.by_iri.keys() - {one.iri for one in self._predicates}))
        self.model = profile.local.entailment_model
        seen = profile.model_dump(mode="json", include={"predicates", "documents"}, exclude_defaults=True)
        models = {role: (model, revision_of(in_onnx(model))) for role, model in profile.local.model_dump().items()}
        self.settings = digest(VERSION, models, seen, *profile.words.titles)

    def extract(self, passage: FragmentInContext) -> Extraction:
        finder = self._finder
        from riverbank.extract.local.reader import is_readable

        scene = Scene(passage, self._profile, self._phrases)
        unread = [one for one in scene.segments if one.form in ("sentence", "value") and not is_readable(one)]
        found = finder.find(scene)
        unread += found.unread
        too_long = [Span(*(at - scene.origin for at in one.span)) for one in unread if one.form == "sentence"]
        return Extraction(
            proposals=tuple(found.proposals),
            rejections=tuple(Rejection(None, None, span, "the sentence is too long to read") for span in too_long),
            unsearched=tuple(self._profile.by_iri) if unread else self._unsearched,
        )

    @cached_property
    def _finder(self) -> "Finder":
        """Loads the models on first use, so that a fully cached compile loads none."""
        from riverbank.extract.local.finder import Finder

        return Finder(self._profile, self._predicates)
