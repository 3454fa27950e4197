"""A study's rows with their variables, from a task over timelines or from a ready table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa

from tercet.errors import InputError
from tercet.expressions.quantities import Checked
from tercet.expressions.stay_facts import people_at
from tercet.knowledge.events import EventNames
from tercet.patterns.definitions import columns_at
from tercet.pipeline.context import Context
from tercet.sources.extract_cells import Decimal
from tercet.store import machine
from tercet.store.workers import Outputs
from tercet.timelines.rows import ROW_ORDER, TaskRows

Recipe = dict[str, Any]
"""The JSON that says how variables are made, which a saved model carries."""
COMPARATOR, _VARIABLE = "comparator ", "variable "
_BYTES_PER_VALUE = 80
"""At the peak of a run, in the process that holds every row's variables."""
_VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Rows:
    about: pa.Table
    """The columns of `task_rows`, those that subgroups go by, and each comparator's, named after `COMPARATOR`."""
    variables: pa.Table
    """Before they are read as numbers or categories."""
    labels: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """A variable in words, and its unit."""
    categorical: Collection[str] = ()
    decimal: Decimal | None = "."


def refuse_too_many(rows: int, variables: int) -> None:
    if (needed := rows * variables * _BYTES_PER_VALUE) > (memory := machine.memory_bytes()):
        raise InputError(
            f"A pattern search on {rows:,} rows by {variables:,} variables needs about {needed / machine.GIB:.1f} GB, "
            f"and this machine has {memory / machine.GIB:.1f} GB. Predict less often, narrow the cohort, or lower "
            "`patterns.max_concepts`."
        )


def _gather(expressions: Mapping[str, Checked], event_names: EventNames, batch: TaskRows) -> Outputs:
    for rows in batch.slices(max(1, _VALUES_AT_ONCE // max(len(expressions), 1))):
        about = {name: own[name] for own in (rows.table(), people_at(rows)) for name in own.column_names}
        yield "rows", pa.table(about | columns_at(expressions, event_names, rows))


def at_task_rows(
    context: Context, event_names: EventNames, variables: Mapping[str, Checked], comparators: Mapping[str, Checked]
) -> Rows:
    """In an order that depends on nothing but the rows' own content. There must be some."""
    refuse_too_many(context.read("attrition")["rows"][-1].as_py(), len(variables))
    expressions = {_VARIABLE + name: checked for name, checked in variables.items()}
    expressions |= {COMPARATOR + name: Checked(checked.node) for name, checked in comparators.items()}
    rows = context.map_rows(partial(_gather, expressions, event_names))["rows"].sort_by(ROW_ORDER)
    own = [_VARIABLE + name for name in variables]
    about = [name for name in rows.column_names if not name.startswith(_VARIABLE)]
    return Rows(rows.select(about), rows.select(own).rename_columns(list(variables)))
