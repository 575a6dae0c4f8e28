"""The local judge's model on ONNX Runtime, against the same weights on torch."""

import numpy as np
import pytest

from riverbank.semantic import graphs
from riverbank.semantic.deberta import deberta
from riverbank.semantic.encoders import Entailer
from riverbank.semantic.models import ENTAILMENT_MODEL
from riverbank.semantic.runtime import session

FILLER = "The kitchen is cleaned every evening, and the plants are watered by the staff. "


def test_it_gives_the_log_odds_that_transformers_does_at_any_distance():
    pairs = [
        ("Laptops must be locked after 5 minutes.", "Laptops lock after a quarter of an hour."),
        ("Café 東京: staff get a `desk` each.", "Some people have desks."),
        ("Resellers get a bonus.", "The office is in Oslo."),
        (f"Dogs are welcome. {FILLER * 12}", "Dogs are banned."),
        (FILLER * 30, "Dogs are banned."),
    ]
    for pair, expected in zip(pairs, Entailer(ENTAILMENT_MODEL).judge(pairs), strict=True):
        found = deberta().judge(pair)
        assert (found[:2], found.is_read) == (pytest.approx(expected[:2], abs=0.3), expected.is_read)


def test_a_layer_in_bytes_survives_a_huge_channel_and_is_the_same_with_unsigned_weights(monkeypatch):
    chance = np.random.default_rng(0)
    weight, rows = (chance.normal(size=(count, 256)).astype(np.float32) for count in (64, 5))
    rows[:, 7], weight[:, 7] = 60, weight[:, 7] / 60

    def outputs():
        graph = graphs.Graph({"dense.weight": weight, "dense.bias": np.ones(64)})
        layer = graph.quantised_linear("dense", graph.input("rows", np.float32, rows.shape))
        return session(graph.serialised(layer)).run(None, {"rows": rows})[0]

    found = outputs()
    assert np.std(found - (rows @ weight.T + 1)) < 0.04 * np.std(found)
    monkeypatch.setattr(graphs, "_signed_sums_are_exact", lambda: False)
    assert outputs() == pytest.approx(found, abs=1e-4)
