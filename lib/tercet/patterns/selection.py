"""Rules applied to a table of stays in order, each leaving a line in the attrition table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import encode
from tercet.pipeline.context import Context
from tercet.store.contracts import contract
from tercet.store.parts import Part


@dataclass(frozen=True)
class Rule:
    demand: str
    """What a stay must meet."""
    failure: str
    """The same, said of a stay that does not."""
    setting: str
    passes: Callable[[np.ndarray], np.ndarray]
    """Which stays meet it, given which remain."""


@dataclass(frozen=True)
class Selection:
    cohort: pa.Table
    attrition: pa.Table
    excluded: pa.Table
    emptied_by: Rule | None


def select(stays: pa.Table, rules: Iterator[Rule]) -> Selection:
    patient, _ = encode(stays["patient_id"])
    remaining, failure = np.ones(len(stays), bool), np.full(len(stays), None, object)
    steps: list[dict[str, object]] = []
    emptied_by = None
    for rule in [Rule("All stays", "", "", lambda everything: everything), *rules]:
        removed = remaining & ~rule.passes(remaining)
        failure[removed] = rule.failure
        remaining = remaining & ~removed
        counts = {"stays": remaining.sum(), "patients": len(np.unique(patient[remaining])), "removed": removed.sum()}
        steps.append({"step": len(steps), "rule": rule.demand, **counts})
        emptied_by = rule if removed.any() and not remaining.any() else emptied_by
    excluded = pa.table({"stay_id": stays["stay_id"], "reason": pa.array(failure, pa.string())})
    return Selection(
        stays.filter(remaining).select(contract("cohort").schema.names),
        pa.Table.from_pylist(steps, contract("attrition").schema),
        excluded.filter(pc.is_valid(excluded["reason"])),
        emptied_by,
    )


def stays_of(stays: Part, bucket: int | None) -> pa.Table:
    rows = stays.read()
    return rows.filter(pc.equal(rows["bucket"], bucket))


def write_selection(context: Context, selection: Selection) -> None:
    """Write `cohort`, `attrition` and `excluded`. An empty cohort is for the caller to refuse."""
    excluded = selection.excluded
    if context.run.has("unusable_stays"):
        unusable = context.read("unusable_stays")
        excluded = pa.concat_tables([excluded.cast(unusable.schema), unusable])
    context.write("cohort", selection.cohort)
    context.write("attrition", selection.attrition)
    context.write("excluded", excluded)
