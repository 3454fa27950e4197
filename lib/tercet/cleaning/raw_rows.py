"""From a feed's batches to raw rows by bucket, and the form in which a bucket's raw rows are stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from tercet.cleaning.diagnoses import read_diagnoses
from tercet.cleaning.events import read_events
from tercet.cleaning.raw_readings import read_measurements
from tercet.cleaning.row_filter import COUNTS
from tercet.cleaning.stay_index import IndexOnDisk, StayIndex
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources.reader import Feed, Kind
from tercet.store.sums import summed
from tercet.store.workers import Results, ShuffleOutputs, as_stream, join_results

SUMS = {"counts": COUNTS.names[:-1]}
_ROWS_PER_STREAM = 1 << 19
"""Some megabytes, which any Parquet reader takes as one cell."""


@dataclass(frozen=True)
class RowReader:
    """What every task that reads a source is given."""

    index: StayIndex | IndexOnDisk
    dictionary: Dictionary
    zone: str | None

    def _read(self, kind: Kind, rows: pa.Table, feed: Feed) -> ShuffleOutputs:
        index = self.index.open()
        try:
            if kind == "measurements":
                yield from read_measurements(rows, feed, index, self.dictionary, self.zone)
            else:
                yield from (read_events if kind == "events" else read_diagnoses)(rows, feed, index, self.zone)
        except InputError as error:
            raise InputError(f"{feed.name}: {error}") from None

    def read(self, feed: Feed, batches: Iterable[pa.Table]) -> ShuffleOutputs:
        """Rows for the buckets as they come, and `counts` for the driver at the end."""
        counts = []
        for batch in batches:
            for kind, rows in feed.convert(batch).items():
                for name, bucket, table in self._read(kind, rows, feed) if len(rows) else ():
                    if bucket is None:
                        counts.append((name, table))
                    else:
                        yield name, bucket, table
        yield from ((name, None, table) for name, table in summed(counts, SUMS))


def pack(raw: Results) -> Iterable[pa.Table]:
    """Rows of the table `raw_rows`. An Arrow stream is several times quicker to write and read than Parquet columns."""
    for name, rows in raw.items():
        for first in range(0, len(rows), _ROWS_PER_STREAM):
            content = as_stream(rows.slice(first, _ROWS_PER_STREAM).combine_chunks())
            yield pa.table({"name": [name], "content": pa.array([content], pa.binary())})


def unpack(stored: Iterable[pa.Table]) -> Results:
    options = pa.ipc.IpcReadOptions(use_threads=False)
    streams: Sequence[tuple[pa.Scalar, pa.Scalar]] = [
        row for batch in stored for row in zip(batch["name"], batch["content"], strict=True)
    ]
    return join_results(
        (name.as_py(), pa.ipc.open_stream(content.as_buffer(), options=options).read_all()) for name, content in streams
    )
