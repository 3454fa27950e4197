import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from tercet.study.triplets import TripletSettings
from tercet.triplets.counts import CELLS
from tercet.triplets.ranking import apply_count_rule, precision_at_k, rank_concepts
from tercet.triplets.significance import false_discovery_rates


def test_the_count_rule():
    tables = {"ten": [5, 5, 0, 0, 0, 0], "eleven": [5, 6, 0, 0, 0, 0], "few patients": [11] * 6, "full": [11] * 6}
    rows = [
        {"event": name, **dict(zip(CELLS, cells, strict=True)), "patients": 9 if name == "few patients" else 10}
        for name, cells in tables.items()
    ]
    for rule, kept in (("total", ["eleven", "full"]), ("cell", ["full"])):
        assert (
            apply_count_rule(pa.Table.from_pylist(rows), TripletSettings(count_rule=rule))["event"].to_pylist() == kept
        )


def test_concepts_rank_by_summed_mi_and_then_by_readings():
    triplets = pa.table({"concept": ["a", "b", "b", "c"], "mi_score": [0.3, 0.2, 0.2, 0.0]})
    ranked = rank_concepts(triplets, {"a": 1, "b": 1, "c": 1, "d": 5, "e": 9})
    assert [row["concept"] for row in ranked] == ["b", "a", "c", "e", "d"]


def test_precision_at_k_takes_prescriptions_and_procedures_apart():
    events = ["p1", "d1", "d2", "d3", "d4", "d5"]
    kinds = ["procedure", "prescription", "administration", "prescription", "prescription", "prescription"]
    ranks = {"mi_rank": [1, 2, 3, 4, 5, 6], "effect_rank": [6, 5, 4, 3, 2, 1]}
    triplets = pa.table({"event": events, "concept": ["k"] * 6, "kind": kinds, **ranks})
    rows = precision_at_k(triplets, {("d1", "k"): True, ("d2", "k"): True, ("d3", "k"): False})
    found = {(row["ranking"], row["events"], row["k"]): row["precision"] for row in rows}
    assert found["mi", "prescriptions", 3] == pytest.approx(2 / 3)
    assert (found["mi", "prescriptions", 5], found["effect", "prescriptions", 3]) == (0.4, 0)
    assert found["mi", "procedures", 3] is None


def test_false_discovery_rates_equal_scipys():
    p = np.random.default_rng(0).random(200) ** 3
    np.testing.assert_allclose(false_discovery_rates(p), stats.false_discovery_control(p))
