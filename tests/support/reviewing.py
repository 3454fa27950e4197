"""A finished run with triplets and bins and no source, for the workbench's tests."""

import pyarrow as pa

from support.finished import finished_study, random_triplets
from support.pages import HOSTILE
from tercet.knowledge.edges import EdgesFile
from tercet.knowledge.review import Review
from tercet.location import Location
from tercet.store.contracts import contract

WARD = "<b>ward</b>"
MARKUP = '<img src="x" onerror="document.title = 1">'
PAIRS = [
    *[("heparin", "ptt"), ("insulin", "glucose"), ("insulin", "potassium"), ("central line", "glucose")],
    *[("insulin", "ptt"), (MARKUP, MARKUP), *((name, name) for name in HOSTILE)],
    *[("furosemide", "potassium"), ("potassium chloride", "glucose")],
    *((f"drug {number}", "potassium") for number in range(110)),
]


def _bins(concept, origin, edges, counts):
    histogram = {"histogram_edges": [0.0, 1.0], "histogram": [0], "mean": 5.0, "sd": 2.0}
    values = {"values": list(counts), "value_counts": list(counts.values()), "readings": sum(counts.values())}
    own = {"origin": origin, "edges": edges}
    return {"concept": concept, **own, **{f"default_{name}": own[name] for name in own}, **values, **histogram}


def _effects(pairs):
    """Each event lowers its concept by 0.4, and the ranking follows the order of the pairs."""
    figures = {"effect": -0.4, "effect_low": -0.6, "effect_high": -0.2, "mean_before": 4.4, "mean_after": 3.9}
    figures |= {"finding": "lowers", "unit": "mmol/L", "horizon": "next reading", "effect_score": -4.0}
    figures |= {"effect_fdr": 0.01, "patients": 30, "starts": 60}
    rows = random_triplets(pairs).select(["event", "concept", "kind", "effect_rank"]).to_pylist()
    spans = [(-6, 0, 4.4, None), (0, 6, 3.9, 4.3), (6, 12, 4.0, 4.3)]
    curves = [
        {"event": event, "concept": concept, "patients": 30}
        | dict(zip(("from_hours", "to_hours", "observed", "expected"), span, strict=True))
        for event, concept in pairs
        for span in spans
    ]
    return {
        "effects": pa.Table.from_pylist([row | figures for row in rows], contract("effects").schema),
        "effect_curves": pa.Table.from_pylist(curves, contract("effect_curves").schema),
    }


def write_ranked_study(folder, pairs=PAIRS, rare=()):
    """Called again, it stands for a run that has ranked them otherwise. `rare` pairs have effects but no counts."""
    names = list(dict.fromkeys(concept for _, concept in PAIRS))
    bins = [_bins(name, "normal", [3.5, 5.0], {n / 10: 10 for n in range(100)}) for name in names]
    bins.append(_bins("motor", "edges", [6.0], {1.0: 20, 4.0: 28, 6.0: 52}))
    concepts = [{"concept": name, "label": name, "unit": name, "used": 9, "rejected": 0} for name in [*names, "motor"]]
    tables = {"concepts": pa.Table.from_pylist(concepts), "bins": pa.Table.from_pylist(bins)}
    return finished_study(folder, triplets=random_triplets(pairs), **tables, **_effects([*rare, *pairs]))


def saved_review(study):
    return Review.load(str(study.parent / "review.csv"))


def saved_notes(study):
    return {pair: decision.note for pair, decision in saved_review(study).decisions.items() if decision.note}


def saved_edges(study):
    return EdgesFile.load(Location.of(study.parent / "bins.yaml")).edges
