"""The Delta table of daily scores, which keeps the latest score of each stay by each model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.delta import storage_options
from tercet.store.lock import locked

if TYPE_CHECKING:
    from deltalake import DeltaTable

FORMAT_VERSION = 1
_VERSION_PROPERTY = "tercet.scoresFormatVersion"
_SCORED = pa.schema({"stay_id": pa.string(), "input_digest": pa.string()})
_OWNER = ["stay_id", "model"]
_GONE = "is_gone"


def _open(target: Location) -> "DeltaTable | None":
    """None where nothing is yet. Anything but a table of scores is refused."""
    from deltalake import DeltaTable

    if not (target / "_delta_log").is_dir() or not any(
        log.name.endswith(".json") for log in (target / "_delta_log").list()
    ):
        others = target.list() if target.is_dir() else [target] if target.exists() else []
        if any(other == target or not other.name.startswith((".", "_")) for other in others):
            raise InputError(f"{target} exists and is no Delta table. Give a new folder, or a .csv or .parquet file.")
        return None
    table = DeltaTable(str(target), storage_options=storage_options(target))
    version = table.metadata().configuration.get(_VERSION_PROPERTY)
    if version is None:
        raise InputError(f"{target} is a Delta table, but not one of Tercet's scores. Give a new folder.")
    if int(version) > FORMAT_VERSION:
        raise InputError(f"{target} has format version {version}, from a later Tercet. Upgrade Tercet to use it.")
    return table


def _distinct(rows: pa.Table) -> pa.Table:
    return rows.group_by(rows.column_names, use_threads=False).aggregate([])


def _held(table: "DeltaTable", columns: pa.Schema, models: Sequence[str]) -> pa.Table:
    from deltalake import QueryBuilder

    names = ", ".join(f'"{name}"' for name in dict.fromkeys([*columns.names, "model"]))
    rows = pa.table(QueryBuilder().register("scores", table).execute(f"SELECT {names} FROM scores"))
    wanted = pc.is_in(rows["model"].cast(pa.string()), pa.array(models, pa.string()))
    return rows.select(columns.names).cast(columns).filter(wanted)


def scored_already(target: str | Location, model: str) -> pa.Table:
    """`stay_id` and `input_digest` of the stays that this model has scored into the table, once each."""
    table = _open(Location.of(target))
    return _SCORED.empty_table() if table is None else _distinct(_held(table, _SCORED, [model]))


def _create(target: Location, schema: pa.Schema) -> "DeltaTable":
    from deltalake import DeltaTable

    return DeltaTable.create(
        str(target),
        schema,
        description="The latest score of each stay by each model.",
        configuration={_VERSION_PROPERTY: str(FORMAT_VERSION)},
        raise_if_key_not_exists=False,
        storage_options=storage_options(target),
    )


def merge_scores(scores: pa.Table, target: str | Location, keys: Sequence[str]) -> int:
    """Merge the scores in one commit, and return their number.

    `keys` tell a model's rows apart. A stay that is scored again loses any earlier row that it no longer has.
    """
    target = Location.of(target)
    keys = list(dict.fromkeys([*_OWNER, *keys]))
    _open(target)
    with locked(target):
        delta = _open(target) or _create(target, scores.schema)
        if [field.name for field in delta.schema().fields] != scores.column_names:
            raise InputError(f"{target} holds scores with other columns, from another method. Give a new folder.")
        if not len(scores):
            return 0
        scores = scores.cast(pa.schema(field.with_nullable(True) for field in scores.schema))
        earlier = _held(delta, scores.select(keys).schema, pc.unique(scores["model"]).to_pylist())
        gone = earlier.join(scores.select(_OWNER), _OWNER, join_type="left semi")
        gone = gone.join(scores.select(keys), keys, join_type="left anti")
        marked = [rows.append_column(_GONE, pa.repeat(rows is gone, len(rows))) for rows in (scores, gone)]
        same = " AND ".join(f'old."{key}" = new."{key}"' for key in keys)
        values = {f'"{name}"': f'new."{name}"' for name in scores.column_names}
        merge = delta.merge(pa.concat_tables(marked, promote_options="default"), same, "new", "old")
        merge.when_matched_delete(f"new.{_GONE}").when_matched_update(values).when_not_matched_insert(values).execute()
    return len(scores)
