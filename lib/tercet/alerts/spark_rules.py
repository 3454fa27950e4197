"""Trying rules on an `incidents` table of any size."""

from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, functions

from tercet.alerts.rows import read_measures, rule_columns
from tercet.alerts.rules import RuleSet

_TYPES = {"rule_level": "tinyint", "rule_alert": "boolean", "rules": "string"}


def _with_rules(rules: RuleSet, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        rows = pa.table(batch)
        found = rule_columns(rules, read_measures(rows["measures"], rules.measure_names))
        yield from pa.table({name: found.get(name, rows[name]) for name in rows.column_names}).to_batches()


def apply_rules(incidents: DataFrame, rules: RuleSet) -> DataFrame:
    """The incidents with the `rule_level`, `rule_alert` and `rules` that these rules give on their `measures`."""
    blank = incidents.withColumns({name: functions.lit(None).cast(kind) for name, kind in _TYPES.items()})
    return blank.mapInArrow(partial(_with_rules, rules), blank.schema)
