"""A finished run made from given tables, for testing what reads one."""

import numpy as np
import pyarrow as pa

from tercet.location import Location
from tercet.store.delta import Table
from tercet.store.manifest import MANIFEST, StageRecord, write_manifest

CELLS = [f"{outcome}_{change}" for outcome in ("negative", "positive") for change in ("decrease", "same", "increase")]


def random_triplets(pairs, seed=0):
    """A `triplets` table with random figures, in which both rankings follow the order of the pairs."""
    random, size = np.random.default_rng(seed), len(pairs)
    counts = {name: random.integers(11, 400, size) for name in CELLS}
    falling, ranks = np.sort(random.random(size))[::-1], np.arange(1, size + 1, dtype=np.int32)
    return pa.table(
        {
            "event": [event for event, _ in pairs],
            "concept": [concept for _, concept in pairs],
            **counts,
            "patients": random.integers(11, 60, size),
            "mi_score": falling / 10,
            "kind": ["procedure" if "line" in event else "prescription" for event, _ in pairs],
            "instances": sum(counts.values()),
            "mi_rank": ranks,
            "p_value": 1 - falling,
            "fdr": 1 - falling,
            "effect": falling,
            "effect_score": falling * 9,
            "effect_rank": ranks,
        }
    )


def finished_study(folder, **tables):
    """A study file whose output holds these tables."""
    output, record = Location.of(folder / "out"), StageRecord("0" * 16, {})
    for name, rows in tables.items():
        table = Table(output, name)
        writer = table.writer()
        writer.write(rows)
        record.tables[name] = table.replace(writer.close())
    write_manifest(output / MANIFEST, {"triplets": record})
    (folder / "study.yaml").write_text("source: {kind: mimic3, path: data}\n")
    return folder / "study.yaml"
