"""The stage `read`: one pass over the source and one shuffle by patient. Nothing here depends on the split."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pyarrow as pa

from tercet.cleaning.labels import FeedTraits
from tercet.cleaning.raw_rows import SUMS, RowReader, pack
from tercet.cleaning.row_filter import COUNTS
from tercet.cleaning.stays import require_stays
from tercet.knowledge.concepts import Dictionary
from tercet.location import Location
from tercet.pipeline.context import Context, write_outputs, written_parts
from tercet.pipeline.load.scatter import SourceTable, scattered
from tercet.pipeline.load.stays import RAW_STAYS, row_count, stay_index, store_stays
from tercet.sources import open_reader
from tercet.sources.reader import Feed, Reader, Stays
from tercet.store.contracts import contract
from tercet.store.sums import add_up
from tercet.store.workers import Outputs, Results, Workers

BUCKET_BYTES = 192 << 20
"""Of source text. One bucket is cleaned in one task's memory."""
SMALL_BUCKET_BYTES = 16 << 20
STAYS_PER_BUCKET = 50_000
"""Where stays have few readings, their number decides a task's memory."""
_BYTES_PER_CELL = 8
"""What a table that only Spark reads is taken to hold, as text."""


def bucket_count(source_bytes: int, stays: int) -> int:
    """Small data gets one bucket, middling data a few so that cores share it, and large data as many as it needs."""
    few = min(4, source_bytes // SMALL_BUCKET_BYTES)
    return max(1, few, math.ceil(source_bytes / BUCKET_BYTES), math.ceil(stays / STAYS_PER_BUCKET))


def _text_bytes(feed: Feed, workers: Workers) -> int:
    if feed.frame is None:
        return sum(piece.size for piece in feed.pieces)
    rows = feed.frame(workers.spark)
    return rows.count() * len(rows.columns) * _BYTES_PER_CELL


def _store(output: Location, bucket: int, raw: Results) -> Outputs:
    return write_outputs(output, ["raw_rows"], bucket, (("raw_rows", rows) for rows in pack(raw)))


def _shuffle(context: Context, row_reader: RowReader, feeds: Sequence[Feed]) -> pa.Table:
    """Writes `raw_rows`, and returns the counts of the rows that were left out."""
    tables = [
        SourceTable(partial(row_reader.read, replace(feed, pieces=(), frame=None)), feed.pieces, feed.frame)
        for feed in feeds
    ]
    with scattered(context.workers, tables, context.run.buckets) as held:
        context.commit(["raw_rows"], held.gather(partial(_store, context.run.output)))
        return held.results.get("counts", COUNTS.empty_table())


def _read_stays(context: Context, reader: Reader) -> tuple[list[Feed], Results]:
    """Chooses the buckets. Returns the other tables, and what `store_stays` does."""
    stays = reader.stay_feed(context.workers) or reader.stays(context.workers)
    if isinstance(stays, Stays):
        feeds, count = reader.feeds(stays.table), len(stays.table)
    else:
        feeds, count = reader.feeds(contract(RAW_STAYS).schema.empty_table()), row_count(context.workers, stays)
    context.facts.update(
        buckets=context.study.spark.buckets
        or bucket_count(sum(_text_bytes(feed, context.workers) for feed in feeds), count),
        fixed_window=reader.fixed_window,
        conventions=reader.conventions(),
        tables={feed.name: asdict(FeedTraits.of(feed)) for feed in feeds},
    )
    return feeds, store_stays(context, stays)


def read_source(context: Context, reader: Reader, dictionary: Dictionary) -> None:
    feeds, stays = _read_stays(context, reader)
    require_stays(len(parts := written_parts(context.run.output, RAW_STAYS, stays)))
    with stay_index(parts, context.run.output) as index:
        counts = _shuffle(context, RowReader(index, dictionary, context.study.zone), feeds)
        # Another row of the same id may be usable, and have gone to another bucket.
        unusable = stays["unusable"].filter(index.open().stays.find(stays["unusable"]["stay_id"]) < 0)
    context.commit([RAW_STAYS], stays)
    context.write(
        "raw_counts", add_up(pa.concat_tables([stays["counts"], counts]), SUMS["counts"]).drop_columns("concept")
    )
    context.write("unusable_stays", unusable.sort_by([("stay_id", "ascending"), ("reason", "ascending")]))


def run(context: Context, saved: Mapping[str, Any] | None = None) -> None:
    reader = open_reader(context.study.data)
    if saved:
        read_source(context, reader.following(saved["conventions"]), Dictionary.from_dict(saved["dictionary"]))
    else:
        read_source(context, reader, Dictionary.load(context.study.concepts))
