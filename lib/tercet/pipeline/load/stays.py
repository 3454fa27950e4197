"""Storing a source's stays by bucket, and the index by which tasks then find each row's bucket."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import run_bounds
from tercet.cleaning.labels import Label
from tercet.cleaning.reasons import LEFT_OUT, ODD
from tercet.cleaning.row_filter import COUNTS
from tercet.cleaning.stay_index import IndexOnDisk, StayIndex
from tercet.cleaning.stays import ordered_stays
from tercet.location import Location
from tercet.pipeline.context import Context, write_outputs
from tercet.pipeline.load.scatter import SourceTable, scattered
from tercet.sources.reader import USED, StayFeed, Stays
from tercet.store.parts import Part, buckets_of
from tercet.store.scratch import scratch_folder
from tercet.store.workers import Outputs, Results, ShuffleOutputs, Workers, join_results

RAW_STAYS = "raw_stays"
_MOST_STAYS_SENT = 50_000
"""A larger index is left on disk for tasks to fetch, and not sent with each."""


def stay_counts(found: Stays) -> pa.Table:
    """What became of the rows that the stays were made from, in the form of `COUNTS`."""
    counted = [(key, USED if key[1] == USED else LEFT_OUT, rows) for key, rows in found.rows.items()]
    counted += [(key, ODD, rows) for key, rows in found.oddities.items()]
    rows = [
        {"label": Label(table, "stays").to_text(), "reason": reason, "fate": fate, "rows": rows}
        for (table, reason), fate, rows in counted
    ]
    return pa.Table.from_pylist(rows, COUNTS)


def _by_bucket(stays: pa.Table, buckets: int) -> Iterator[tuple[int, pa.Table]]:
    """Each bucket's rows keep their order. Those with no patient go with the id ''."""
    bucket = buckets_of(stays["patient_id"].cast(pa.string()).fill_null(""), buckets)
    order = np.argsort(bucket, kind="stable")
    for first, length in zip(*run_bounds(bucket[order]), strict=True):
        yield int(bucket[order[first]]), stays.take(order[first : first + length])


def _stored(output: Location, buckets: int, zone: str | None, found: Stays) -> Outputs:
    yield from (("counts", stay_counts(found)), ("unusable", found.unusable))
    for bucket, stays in _by_bucket(found.table, buckets) if len(found.table) else ():
        ordered = ordered_stays(stays, zone).drop_columns("bucket")
        yield from write_outputs(output, [RAW_STAYS], bucket, [(RAW_STAYS, ordered)])


def _sizes(batches: Iterable[pa.Table]) -> ShuffleOutputs:
    yield "sizes", None, pa.table({"rows": [sum(map(len, batches))]})


def row_count(workers: Workers, feed: StayFeed) -> int:
    with scattered(workers, [SourceTable(_sizes, feed.pieces, feed.frame)], 1) as held:
        return int(pc.sum(held.results["sizes"]["rows"]).as_py())


def _to_buckets(convert: Callable[[pa.Table], pa.Table], buckets: int, batches: Iterable[pa.Table]) -> ShuffleOutputs:
    for batch in filter(len, batches):
        yield from (("stays", bucket, stays) for bucket, stays in _by_bucket(convert(batch), buckets))


def _settled(settle: Callable[[pa.Table], Stays], store: Callable[[Stays], Outputs], _: int, sent: Results) -> Outputs:
    return store(settle(sent["stays"]))


def store_stays(context: Context, stays: Stays | StayFeed) -> Results:
    """The files of `raw_stays`, to be committed; the `counts` of the source's rows; and those that are `unusable`."""
    buckets = context.run.buckets
    store = partial(_stored, context.run.output, buckets, context.study.zone)
    if isinstance(stays, Stays):
        return join_results(store(stays))
    table = SourceTable(partial(_to_buckets, stays.convert, buckets), stays.pieces, stays.frame)
    with scattered(context.workers, [table], buckets) as held:
        return held.gather(partial(_settled, stays.settle, store))


def _ids(parts: Collection[Part]) -> Iterator[pa.Table]:
    for part in parts:
        ids = part.read(["patient_id", "stay_id"])
        yield ids.append_column("bucket", pa.array(np.full(len(ids), part.bucket, np.int32)))


@contextmanager
def stay_index(parts: Collection[Part], output: Location) -> Iterator[StayIndex | IndexOnDisk]:
    """Of stays in order of bucket, as tasks are given it. The driver holds one bucket's ids at a time."""
    index = StayIndex.of_buckets(partial(_ids, parts))
    if len(index.patient) <= _MOST_STAYS_SENT:
        yield index
        return
    with scratch_folder(output) as folder:
        on_disk = IndexOnDisk.of(index, folder)
        del index
        yield on_disk
