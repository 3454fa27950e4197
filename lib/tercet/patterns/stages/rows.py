"""What the three origins of rows have in common: a ready table, index procedures, or stays.

Each is a module here with `recipe_of(context)`, the JSON that says how variables are made, which a saved
model carries, and `gather(context, recipe, wanted)`, which makes all of them or only the wanted ones.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.sources.extract_cells import Decimal
from tercet.store.workers import Results
from tercet.study.study import Study

Recipe = dict[str, Any]
MOST_CELLS = 200_000_000
"""Rows times variables. The search holds them all in one process."""
ID = ""
"""The column of stay ids in what tasks hand back: the one name that no variable can have."""


@dataclass(frozen=True)
class Columns:
    """Variables before they are read as numbers or categories."""

    stay_ids: pa.Array
    table: pa.Table
    labels: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """A variable in words, and its unit."""
    categorical: Collection[str] = ()
    decimal: Decimal | None = "."

    def of(self, cohort: pa.Table) -> pa.Table:
        """In the cohort's order."""
        return self.table.take(pc.index_in(cohort["stay_id"], self.stay_ids)) if self.table.num_columns else self.table


def joined(results: Results, names: Collection[str]) -> tuple[pa.Array, pa.Table]:
    """The ids and the named columns of the tasks' output `variables`. A column that no task had is empty."""
    rows = results.get("variables", pa.table({ID: pa.array([], pa.string())}))
    present, nothing = set(rows.column_names), pa.nulls(len(rows), pa.float64())
    return rows[ID].combine_chunks(), pa.table({name: rows[name] if name in present else nothing for name in names})


def refuse_too_many(rows: int, variables: int) -> None:
    if rows * variables > MOST_CELLS:
        raise InputError(
            f"{rows:,} rows by {variables:,} variables is more than the limit of {MOST_CELLS:,} values for a pattern "
            "search. Narrow the cohort, or use fewer variables."
        )


def covariate_names(stays: pa.Table) -> list[str]:
    """Those that training stays have, in the source's order."""
    covariates = stays.filter(pc.equal(stays["split"], "train"))["covariates"].drop_null().combine_chunks()
    return list(covariates.keys.unique().to_pylist())


def origin_of(study: Study) -> ModuleType:
    name = "table" if study.patterns.table else "procedure" if study.patterns.procedure else "stays"
    return import_module(f"tercet.patterns.stages.{name}")
