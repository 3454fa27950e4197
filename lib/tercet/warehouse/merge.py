"""The daily merge, which keeps each study's and model's score of a stay at each prediction time."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.tabular.cells import with_column
from tercet.warehouse.scores_table import GONE, ScoresTable, nullable

_SAME_SCORE = 1e-6


def _stays(scores: pa.Table) -> pa.Array:
    return pc.unique(scores["stay_id"]).drop_null()


def _withdrawn(table: ScoresTable, scores: pa.Table, keys: list[str], study: str, model: str) -> pa.Table:
    """The keys of the rows that a stay had before, and has no longer."""
    earlier = table.held(scores.select(keys).schema, study, model, _stays(scores))
    return earlier.join(scores.select(keys), keys, join_type="left anti")


def _repeated(table: ScoresTable, scores: pa.Table, keys: list[str], model: str) -> pa.Table:
    """The keys of the rows from format 1 that a new row repeats. The others may be another study's, so they stay."""
    shared = [key for key in keys if key not in ("study", "time")]
    numbers = [field.name for field in scores.schema if pa.types.is_floating(field.type)]
    compared = [*shared, "input_digest", *numbers]
    earlier = table.held(scores.select(list(dict.fromkeys([*keys, *compared]))).schema, None, model, _stays(scores))
    pairs = earlier.join(scores.select(compared), shared, join_type="inner", right_suffix=" new")
    same_numbers = pa.repeat(bool(numbers), len(pairs))
    for name in numbers:
        close = pc.less(pc.abs(pc.subtract(pairs[name], pairs[f"{name} new"])), _SAME_SCORE)
        same_numbers = pc.and_(same_numbers, close.fill_null(False))
    repeated = pairs.filter(pc.or_kleene(pc.equal(pairs["input_digest"], pairs["input_digest new"]), same_numbers))
    return repeated.select(keys).group_by(keys).aggregate([])


def _with_one_latest(table: ScoresTable, scores: pa.Table, keys: list[str], study: str, model: str) -> pa.Table:
    """The scores and their stays' rows that were marked `latest`, with the mark left only on each stay's last."""
    earlier = table.held(scores.schema, study, model, _stays(scores), latest=True)
    rows = pa.concat_tables([scores, earlier.join(scores.select(keys), keys, join_type="left anti")])
    last = rows.filter(pc.field("latest")).group_by("stay_id").aggregate([("time", "max")])
    is_last = pc.equal(rows["time"], last["time_max"].take(pc.index_in(rows["stay_id"], last["stay_id"])))
    return with_column(rows, "latest", pc.and_kleene(rows["latest"], is_last))


def _once_each(scores: pa.Table, keys: list[str]) -> pa.Table:
    """A task's table may ask for the same prediction twice, and a merge takes one row for each key."""
    numbered = scores.select(list(dict.fromkeys(keys))).append_column("row", pa.array(np.arange(len(scores))))
    return scores.take(numbered.group_by(numbered.column_names[:-1]).aggregate([("row", "min")])["row_min"].sort())


def merge_scores(scores: pa.Table, table: ScoresTable, keys: Sequence[str]) -> int:
    """Merge the scores of one study's model in one commit, and return their number.

    `keys` tell its rows apart. With `time` among them, a stay's rows at other times stay as its history. Without, a
    stay that is scored again loses any earlier row that it no longer has.
    """
    keys = list(dict.fromkeys(["study", "model", "stay_id", *keys]))
    with table.merging(scores.schema):
        if not len(scores):
            return 0
        scores = _once_each(scores, [*keys, "patient_id"])
        scores = scores.cast(nullable(scores.schema))
        study, model = scores["study"][0].as_py(), scores["model"][0].as_py()
        gone = [_repeated(table, scores, keys, model)]
        if "time" not in keys:
            gone.append(_withdrawn(table, scores, keys, study, model))
        has_latest = "time" in keys and "latest" in scores.column_names
        kept = _with_one_latest(table, scores, keys, study, model) if has_latest else scores
        marked = [rows.append_column(GONE, pa.repeat(rows is not kept, len(rows))) for rows in (kept, *gone)]
        table.merge(pa.concat_tables(marked, promote_options="default"), keys)
    return len(scores)
