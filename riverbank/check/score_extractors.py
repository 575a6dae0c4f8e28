"""Scores a profile's extractors against gold triples. Each example is scored separately, and no fact is stored."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from riverbank.compiler.extract import Extracted, extract
from riverbank.compiler.plan import Job
from riverbank.compiler.recipes import Recipe
from riverbank.compiler.tasks import Advance
from riverbank.errors import UsageError
from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.vocabulary import predicate_of
from riverbank.llm.meter import Meter
from riverbank.model.conflicts import Constraint, Contender, find_conflicts
from riverbank.model.extraction import Candidate, Extraction, Name, Proposal
from riverbank.model.names import name_key
from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Profile
from riverbank.model.status import Grade, Modality
from riverbank.model.terms import RDF_TYPE, digest, iri, local_name, shorten
from riverbank.results.compiles import Failure
from riverbank.results.evaluation import Band, Evaluation, Mistake
from riverbank.sources.examples import Example, Triple
from riverbank.sources.parse import parse
from riverbank.store.database import Database

_PATH = "-.md"
_BANDS = (0.9, 0.8, 0.7, 0.5, 0.0)


class _Claim(NamedTuple):
    triple: Triple
    score: float
    believed: bool


class RecordedTriples(Extractor):
    """Proposes the triples that some other system gave, each with its whole fragment as the quote."""

    name = "replay"

    def __init__(self, examples: Sequence[Example], recorded: Sequence[Example]) -> None:
        texts = {one.id: one.text for one in examples}
        self._triples: dict[str, list[Triple]] = defaultdict(list)
        for one in recorded:
            if one.id not in texts:
                raise UsageError(f"The triples to replay have the id `{one.id}`, which no gold example has.")
            for fragment in parse(_PATH, texts[one.id]).fragments:
                self._triples[fragment.text] += one.triples
        self.settings = digest(self._triples)

    def extract(self, passage: FragmentInContext) -> Extraction:
        text = passage.fragment.text
        return Extraction(proposals=tuple(Proposal(*triple, text) for triple in self._triples.get(text, ())))


def comparable(triple: Iterable[str]) -> tuple[str, ...]:
    """Normalises a triple: lowercases it, and drops text in parentheses and everything but letters and digits."""
    return tuple(re.sub(r"[\W_]", "", re.sub(r"\([^()]*\)", "", part).lower()) for part in triple)


def evaluate(
    database: Database, examples: Sequence[Example], recipe: Recipe, meter: Meter, advance: Advance
) -> Evaluation:
    started = time.perf_counter()
    sources = [Extracted(Job(one.id, "", "", None, recipe, None), parse(_PATH, one.text), "") for one in examples]
    extract(database, sources, advance)
    scored: list[tuple[_Claim, bool]] = []
    wrong, missed, golden = [], [], 0
    for example, source in zip(examples, sources, strict=True):
        gold = {comparable(triple): triple for triple in example.triples}
        claims = sorted(_claims(source, recipe.profile, gold.keys()), key=lambda claim: (claim.believed, claim.score))
        best = {comparable(claim.triple): claim for claim in claims}
        scored += [(claim, key in gold) for key, claim in best.items()]
        wrong += [Mistake(example.id, *one.triple) for key, one in best.items() if one.believed and key not in gold]
        missed += [Mistake(example.id, *one) for key, one in gold.items() if not (key in best and best[key].believed)]
        golden += len(gold)
    right = golden - len(missed)
    believed = right + len(wrong)
    return Evaluation(
        examples=len(examples),
        gold=golden,
        believed=believed,
        right=right,
        precision=_share(right, believed) or 0.0,
        recall=_share(right, golden) or 0.0,
        f1=_share(2 * right, believed + golden) or 0.0,
        bands=list(_bands(scored)),
        wrong=wrong,
        missed=missed,
        seconds=round(time.perf_counter() - started, 2),
        usage=meter.usage,
        failures=[Failure(*failure) for source in sources for failure in source.failures],
    )


def _claims(source: Extracted, profile: Profile, gold: Collection[tuple[str, ...]]) -> Iterator[_Claim]:
    """A gold triple may name its predicate by label, by IRI, by prefixed name or by local name."""
    aliases = Pool([profile]).aliases
    threshold = profile.editorial_policy.confidence_threshold
    groups: dict[tuple[str, str], list[Candidate]] = defaultdict(list)

    def label(name: Name) -> str:
        return aliases.get(name_key(name.text), name.text)

    for one in (one for results in source.results for found in results.values() for one in found.candidates):
        groups[name_key(label(one.subject)).stem, one.predicate] += [one] if one.predicate != RDF_TYPE else []
    for group in filter(None, groups.values()):
        predicate = predicate_of(group[0], profile)
        values = [label(one.object) if isinstance(one.object, Name) else one.object.lexical for one in group]
        firm = [
            Contender(
                at,
                iri(name_key(value).stem) if isinstance(one.object, Name) else one.object,
                value,
                one.denied,
                one.modality,
                frozenset([(one.valid_from, one.valid_until)]),
            )
            for at, (one, value) in enumerate(zip(group, values, strict=True))
            if one.grade(threshold) is Grade.FIRM
        ]
        disputed = {at for _, sides in find_conflicts(firm, Constraint(predicate)) for at in sides}
        believed = {one.fact for one in firm} - disputed
        for at, (one, value) in enumerate(zip(group, values, strict=True)):
            if not one.denied and (one.modality is Modality.IS or predicate.deontic):
                names = (
                    predicate.title,
                    local_name(predicate.iri),
                    predicate.iri,
                    shorten(predicate.iri, profile.prefixes),
                )
                triples = [(label(one.subject), name, value) for name in names]
                triple = next((triple for triple in triples if comparable(triple) in gold), triples[0])
                yield _Claim(triple, one.score, at in believed)


def _bands(scored: list[tuple[_Claim, bool]]) -> Iterator[Band]:
    for high, low in pairwise((2, *_BANDS)):
        inside = [is_right for claim, is_right in scored if low <= claim.score < high]
        yield Band(low, len(inside), sum(inside), _share(sum(inside), len(inside)))


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
