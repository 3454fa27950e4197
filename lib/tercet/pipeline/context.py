"""What a running stage works with: the study, the tables of the stages that it needs, and the workers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.location import Location
from tercet.store.contracts import contract
from tercet.store.delta import Table
from tercet.store.ledger import Ledger
from tercet.store.manifest import StageRecord
from tercet.store.parts import WRITTEN, Part
from tercet.store.run import Run
from tercet.store.sums import Sums, summed
from tercet.store.workers import Outputs, Results, Workers
from tercet.study.study import Study
from tercet.timelines.rows import TaskRows, read_rows
from tercet.timelines.stored import read_timelines
from tercet.timelines.timelines import Timelines

_FILES = "written files"
_MOST_TASKS = 200


def write_outputs(output: Location, writes: Sequence[str], bucket: int, outputs: Outputs) -> Outputs:
    """In a task: put the outputs named in `writes` into the bucket's files, and pass the others on."""
    writers = {name: Table(output, name).writer(bucket) for name in writes}
    for name, rows in outputs:
        if name in writers:
            writers[name].write(rows)
        else:
            yield name, rows
    for writer in writers.values():
        yield _FILES, writer.close()


def written_parts(output: Location, name: str, results: Results) -> list[Part]:
    """The files that tasks wrote through `write_outputs` for one table, before they are committed."""
    files = results.get(_FILES, WRITTEN.empty_table()).filter(pc.field("table") == name).sort_by("bucket")
    return [Part(name, file["bucket"], (Table(output, name).folder / file["path"],)) for file in files.to_pylist()]


def _on_buckets(
    task: Callable[[dict[str, Part]], Outputs],
    output: Location,
    writes: Sequence[str],
    sums: Sums,
    group: Sequence[tuple[int, dict[str, Part]]],
) -> Outputs:
    outputs = (found for bucket, parts in group for found in write_outputs(output, writes, bucket, task(parts)))
    return summed(outputs, sums)


def _on_timelines(
    task: Callable[[Timelines], Outputs], zone: str | None, training: bool, parts: dict[str, Part]
) -> Outputs:
    for timelines in read_timelines(parts["timelines"], zone, training_only=training):
        yield from task(timelines)


def _on_rows(task: Callable[[TaskRows], Outputs], zone: str | None, training: bool, parts: dict[str, Part]) -> Outputs:
    for rows in read_rows(parts["timelines"], parts["task_rows"], zone, training_only=training):
        yield from task(rows)


class Context:
    """A stage sees only what it needs, directly or through others, and what it has itself written."""

    def __init__(self, study: Study, workers: Workers, run: Run, record: StageRecord) -> None:
        self.study, self.workers, self.run = study, workers, run
        self._record = record

    @property
    def facts(self) -> dict[str, Any]:
        """JSON to keep in the manifest, which later stages get from `run.facts(stage)`. No ids."""
        return self._record.facts

    def note(self, text: str) -> None:
        """Tell the user something that deserves attention."""
        self._record.notes.append(text)

    def summary(self, text: str) -> None:
        """Add a line to the summary that ends the run."""
        self._record.summary.append(text)

    def folder(self, name: str) -> Location:
        """A folder for this stage's files. An interrupted stage finds its files there again."""
        self._record.folders[name] = f"{name}/{self._record.key}"
        return Ledger(self.run.output).folder(self._record.key, self._record.folders[name])

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        """A small table, on the driver."""
        return self.run.read(table, columns)

    def write(self, name: str, rows: pa.Table) -> None:
        """Replace a small table."""
        table = Table(self.run.output, name)
        writer = table.writer()
        writer.write(rows)
        self._record.tables[name] = table.replace(writer.close())

    def write_rows(self, name: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """As `write`. Keys that are no column of the table are passed over."""
        self.write(name, pa.Table.from_pylist(list(rows), contract(name).schema))

    def commit(self, writes: Iterable[str], results: Results) -> None:
        """Make the files that tasks wrote through `write_outputs` the content of their tables."""
        files = results.pop(_FILES, WRITTEN.empty_table())
        for name in writes:
            own = files.filter(pc.equal(files["table"], name))
            self._record.tables[name] = Table(self.run.output, name).replace(own)

    def map_buckets(
        self,
        task: Callable[[dict[str, Part]], Outputs],
        reads: Sequence[str],
        writes: Sequence[str] = (),
        sums: Sums | None = None,
    ) -> Results:
        """Run the task on every bucket of the tables in `reads`, with no shuffle.

        Its outputs named in `writes` replace those partitioned tables; the others are returned.
        """
        parts = {name: self.run.parts(name) for name in reads}
        items = [
            (bucket, {name: parts[name].get(bucket, Part(name, bucket, ())) for name in reads})
            for bucket in range(self.run.buckets)
        ]
        tasks = min(len(items), _MOST_TASKS) if sums else len(items)
        groups = [items[first::tasks] for first in range(tasks)]
        results = self.workers.map(partial(_on_buckets, task, self.run.output, writes, sums or {}), groups)
        self.commit(writes, results)
        return dict(summed(results.items(), sums or {}))

    def map_timelines(
        self,
        task: Callable[[Timelines], Outputs],
        writes: Sequence[str] = (),
        sums: Sums | None = None,
        *,
        training_only: bool = False,
    ) -> Results:
        """As `map_buckets`, on batches of all patients' timelines. A patient is never in two batches."""
        work = partial(_on_timelines, task, self.study.zone, training_only)
        return self.map_buckets(work, ["timelines"], writes, sums)

    def map_rows(
        self,
        task: Callable[[TaskRows], Outputs],
        writes: Sequence[str] = (),
        sums: Sums | None = None,
        *,
        training_only: bool = False,
    ) -> Results:
        """As `map_timelines`, on the task's rows with their patients' timelines."""
        work = partial(_on_rows, task, self.study.zone, training_only)
        return self.map_buckets(work, ["timelines", "task_rows"], writes, sums)
