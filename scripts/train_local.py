"""Fits the local extractor's three networks, and writes riverbank/extract/local/weights.json.

    python scripts/train_local.py PATH/TO/text2kg

It reads only the train files. Each sentence is seen with its own ontology and with a small mixture of several, so that
the networks learn that often nothing fits. The final network is fitted on the logits of shortlist networks that have
not seen the sentence's ontology, so its scores hold for new ones. The figures printed are for such unseen ontologies.
"""

import json
import math
import random
import re
import sys
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch

from riverbank.check.score_extractors import comparable
from riverbank.extract.base import FragmentInContext
from riverbank.extract.gate.gate import Gate
from riverbank.extract.local.extractor import predicates_in_prose
from riverbank.extract.local.labels import Labels
from riverbank.extract.local.mentions import mention_features, possible_mentions
from riverbank.extract.local.network import WEIGHTS, Network, Networks
from riverbank.extract.local.reader import SentenceClaims, is_readable, read
from riverbank.extract.local.sentence import Sentence
from riverbank.extract.local.shortlist import Shortlist, final_features
from riverbank.extract.local.vectors import Vectors
from riverbank.model.dates import UnreadableValueError
from riverbank.model.extraction import Extraction, Name
from riverbank.model.literals import match_value
from riverbank.model.profile.model_settings import Local
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import XSD
from riverbank.profiles.loader import load_profile
from riverbank.semantic.embedders import embedder
from riverbank.semantic.encoders import entailer
from riverbank.sources.examples import Example, read_examples
from riverbank.sources.parse import parse
from riverbank.text.loose_match import letters_of

FOLDS, MIXTURES, NEGATIVES_KEPT, JUDGED = 5, 8, 0.12, 1600


class Setting:
    def __init__(self, profile: Profile, vectors: Vectors, *, is_own: bool) -> None:
        self.gate, self.profile, self.is_own = Gate(profile), profile, is_own
        self.labels = Labels(predicates_in_prose(profile), vectors)
        self.shortlist = Shortlist(profile, self.labels)


class Case(NamedTuple):
    example: Example
    passage: FragmentInContext
    setting: Setting
    fold: int


def load_cases(folder: Path, vectors: Vectors) -> list[Case]:
    profiles = {path.parent: load_profile(path) for path in sorted(folder.glob("*/ontology.ttl"))}
    cases = []
    for number, (home, profile) in enumerate(profiles.items()):
        others = [one for other in profiles.values() if other is not profile for one in other.predicates]
        own, mixed = Setting(profile, vectors, is_own=True), []
        for size in range(1, MIXTURES + 1):
            drawn = [*random.sample(others, size), *random.sample(profile.predicates, min(2 * size, 12))]
            predicates = tuple({one.title: one for one in drawn}.values())
            mixed.append(Setting(Profile(name="mixed", predicates=predicates), vectors, is_own=False))
        for example in read_examples(home / "train.jsonl"):
            document = parse("-.md", example.text)
            passage = FragmentInContext(document.fragments[0], document.topic, document.titled)
            cases += [Case(example, passage, setting, number % FOLDS) for setting in (own, random.choice(mixed))]
    return cases


def fit(features, truth, *, width, epochs, dropout, shift=0.0) -> Network:
    mean, spread = features.mean(0), features.std(0).clamp(min=0.1)
    inputs = (features - mean) / spread
    first, second = torch.nn.Linear(features.shape[1], width), torch.nn.Linear(width, 1)
    model = torch.nn.Sequential(torch.nn.Dropout(dropout), first, torch.nn.ReLU(), second)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    size = min(512, len(inputs) // 40)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=epochs * -(-len(inputs) // size))
    for batch in (batch for _ in range(epochs) for batch in torch.randperm(len(inputs)).split(size)):
        optimiser.zero_grad()
        logits = model(inputs[batch])[:, 0]
        torch.nn.functional.binary_cross_entropy_with_logits(logits, truth[batch]).backward()
        optimiser.step()
        schedule.step()
    scaled = first.weight.detach() / spread
    hidden = torch.cat([scaled, (first.bias.detach() - scaled @ mean)[:, None]], 1)
    return Network(hidden, torch.cat([second.weight, second.bias[:, None] + shift], 1).detach())


def fit_mentions(cases: list[Case], vectors: Vectors) -> Network:
    features, truth = [], []
    for case in (one for one in cases if one.setting.is_own):
        gold = {spelt(end) for subject, _, value in case.example.triples for end in (subject, value)}
        for segment in filter(is_readable, case.setting.gate.scene(case.passage).segments):
            sentence = Sentence(segment, vectors)
            if stretches := possible_mentions(sentence):
                features.append(mention_features(sentence, stretches, vectors))
                truth += [spelt(sentence.words(start, stop)) in gold for start, stop, _ in stretches]
    return fit(torch.cat(features), torch.tensor(truth).float(), width=24, epochs=12, dropout=0.1)


@cache
def spelt(written: str) -> str:
    for datatype in ("date", "decimal") if re.match(r'"?(?:\d|\w+ \d)', written) else ():
        with suppress(UnreadableValueError):
            if found := match_value(written.strip('"'), 0, XSD + datatype, "dmy"):
                return found.term.lexical.removesuffix(".0")
    return letters_of(re.sub(r"\(.*?\)", "", written))


def true_claims(case: Case, reading: SentenceClaims, vectors: Vectors) -> torch.Tensor:
    """1 for a true claim, though its names be spelt otherwise, and 0 for a false one.

    A claim whose predicate is a near synonym of the true one, and stands in for it in a mixture, has NaN.
    """
    ends, predicates = reading.ends, case.setting.labels.predicates
    text = letters_of(case.example.text)

    def places(name: str) -> list[int]:
        likeness = [SequenceMatcher(None, spelt(name), spelt(end.text)).ratio() for end in ends]
        least = 0.8 if spelt(name) in text or spelt(name)[:1].isdigit() else 0.55
        return [at for at, like in enumerate(likeness) if like == max(likeness) >= least]

    truth = torch.zeros(len(ends), len(ends), len(predicates))
    titles = vectors.of([one.title for one in predicates])
    for subject, label, value in case.example.triples:
        is_it = torch.tensor([comparable([one.title]) == comparable([label]) for one in predicates])
        words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)
        is_near = (titles @ vectors.of([words])[0] > 0.5) & (not case.setting.is_own)
        for pair in ((first, second) for first in places(subject) for second in places(value)):
            truth[pair][is_near & (truth[pair] == 0)] = torch.nan
            truth[pair][is_it] = 1
    return truth[tuple(reading.claims.triples.T)]


def fit_shortlists(cases: list[Case], vectors: Vectors, mentions: Network) -> list[Network]:
    """One that has not seen each fold, and last one that has seen all."""
    parts = []
    for case in cases:
        for reading in read(case.setting.gate.scene(case.passage), case.setting.labels, vectors, mentions):
            truth = true_claims(case, reading, vectors)
            kept = (truth == 1) | ((truth == 0) & (torch.rand(len(truth)) < NEGATIVES_KEPT))
            parts.append((reading.claims.features[kept], truth[kept], torch.full_like(truth[kept], case.fold)))
    features, truth, folds = map(torch.cat, zip(*parts, strict=True))
    shape = {"width": 64, "epochs": 16, "dropout": 0.2, "shift": math.log(NEGATIVES_KEPT)}
    return [fit(features[folds != fold], truth[folds != fold], **shape) for fold in range(FOLDS + 1)]


def judge(cases: list[Case], vectors: Vectors, mentions: Network, shortlists: list[Network]):
    """Each listed claim's case, proposal, final features and truth."""
    for number, case in enumerate(cases):
        scene, labels = case.setting.gate.scene(case.passage), case.setting.labels
        for reading in read(scene, labels, vectors, mentions):
            listed = case.setting.shortlist.of(scene, *reading, shortlists[case.fold](reading.claims.features))
            judgements = entailer(Local().entailment_model).judge([(one.premise, one.hypothesis) for one in listed])
            if listed and all(judgement.is_read for judgement in judgements):
                truth = true_claims(case, reading, vectors)
                for one, features in zip(listed, final_features(listed, judgements), strict=True):
                    yield number, one.proposal, features, truth[one.row]


def fit_final(rows: list) -> Network:
    known = [(features, truth) for *_, features, truth in rows if not truth.isnan()]
    features, truth = map(torch.stack, zip(*known, strict=True))
    return fit(features, truth, width=12, epochs=20, dropout=0)


def report(cases: list[Case], rows: list) -> None:
    networks = [fit_final([row for row in rows if cases[row[0]].fold != fold]) for fold in range(FOLDS)]
    scores: dict[tuple, float] = {}
    for number, proposal, features, _ in rows:
        case = cases[number]
        checked = case.setting.gate.check(Extraction(proposals=(proposal,)), case.passage)
        for one in checked.candidates if case.setting.is_own else ():
            value = one.object.text if isinstance(one.object, Name) else one.object.lexical
            key = (number, comparable((one.subject.text, case.setting.profile.by_iri[one.predicate].title, value)))
            scores[key] = max(scores.get(key, 0), float(networks[case.fold](features).sigmoid()))
    gold = {
        (at, comparable(one)) for at, case in enumerate(cases) for one in case.example.triples if case.setting.is_own
    }
    for threshold in (0, 0.5, 0.6, 0.7, 0.8, 0.9):
        found = {key for key, score in scores.items() if score >= threshold}
        right = len(found & gold)
        figures = right / len(found), right / len(gold), 2 * right / (len(found) + len(gold))
        print("from {:.1f}: precision {:.3f}  recall {:.3f}  F1 {:.3f}".format(threshold, *figures))


def save(networks: Networks) -> None:
    def rounded(matrix: torch.Tensor) -> list[list[float]]:
        return [[round(weight, 3) for weight in row] for row in matrix.tolist()]

    saved = {name: list(map(rounded, network)) for name, network in networks._asdict().items()}
    WEIGHTS.write_text(json.dumps(saved, separators=(",", ":")) + "\n", encoding="ascii")


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    vectors = Vectors(embedder())
    cases = load_cases(Path(sys.argv[1]), vectors)
    mentions = fit_mentions(cases, vectors)
    shortlists = fit_shortlists(cases, vectors, mentions)
    cases = random.sample(cases, JUDGED)
    rows = list(judge(cases, vectors, mentions, shortlists))
    report(cases, rows)
    save(Networks(mentions, shortlists[-1], fit_final(rows)))
