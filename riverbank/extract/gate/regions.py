"""Weakens the claims that stand in a template's branch, in one of several tabs, or under a title that doubts them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from riverbank.extract.rules.findings import HEDGED
from riverbank.model.document import Fragment, Region, RegionKind, Span
from riverbank.model.extraction import Candidate, Name, NameScope
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import RDF_TYPE, Term
from riverbank.text.factuality import Factuality, heading_frame


def in_their_regions(
    candidates: Sequence[Candidate], fragment: Fragment, profile: Profile
) -> Iterator[tuple[Candidate, str]]:
    """Yields each candidate, with the reason to reject it if there is one."""
    around = {one: _regions(one, fragment) for one in candidates if one.predicate != RDF_TYPE}
    in_tabs = [one for one, regions in around.items() if any(region.kind is RegionKind.TAB for region in regions)]
    values: dict[tuple[Name, str], set[Name | Term]] = defaultdict(set)
    for one in in_tabs:
        if (predicate := profile.by_iri.get(one.predicate)) and predicate.functional:
            values[one.subject, one.predicate].add(one.object)
    for one in candidates:
        frame = Factuality()
        for region in around.get(one, ()):
            # Where tabs give different values, each holds only in its tab.
            differs = region.kind is RegionKind.TAB and len(values[one.subject, one.predicate]) > 1
            is_conditional = differs or region.kind is RegionKind.BRANCH
            frame = frame.within(Factuality(hedged=True) if is_conditional else heading_frame(region.label))
        # A step and a document have a key, and their names are only labels.
        names = [end for end in (one.subject, one.object) if isinstance(end, Name) and not end.key]
        names = [name for name in names if name.scope is not NameScope.DOCUMENT]
        void = "a name in it is a template's variable" * any("{{" in name.text for name in names)
        yield replace(one, hedged=True, score=min(one.score, HEDGED)) if frame.hedged else one, frame.void or void


def _regions(candidate: Candidate, fragment: Fragment) -> list[Region]:
    """Leaves out those whose label the value repeats, as the text of a whole section does."""
    words = candidate.object.lexical if isinstance(candidate.object, Term) else ""
    regions = fragment.regions_of(Span(*(fragment.span.start + at for at in candidate.span)))
    return [one for one in regions if f"{one.label}:\n" not in words]
