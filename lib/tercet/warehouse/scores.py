"""Where `predict` puts its scores: in a file, or merged into a Delta table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.location import Location
from tercet.pipeline.runner import Progress
from tercet.pipeline.scoring import Scoring
from tercet.store.frames import frame_of
from tercet.store.run import Run
from tercet.store.scratch import note_targets
from tercet.store.workers import Workers
from tercet.study.study import Study
from tercet.warehouse.export import export, protect_inputs
from tercet.warehouse.merge import merge_scores
from tercet.warehouse.scores_in_catalog import ScoresInCatalog, catalog_table
from tercet.warehouse.scores_in_folder import ScoresInFolder
from tercet.warehouse.scores_table import ScoresTable, of_stays
from tercet.warehouse.targets import check_target

_FILES = ("csv", "parquet")
_ROWS_PER_COMMIT = 500_000
"""A merge is worked out on the driver. If one is killed, the next `predict` finds the rest of the stays unscored."""
_MERGE_COLUMNS = [
    pa.field("study", pa.string(), False, {"comment": "The study, by the place of its output."}),
    pa.field("model", pa.string(), False, {"comment": "The name of the model."}),
    pa.field("input_digest", pa.string(), True, {"comment": "Stands for the stay's rows and the model's file."}),
    pa.field("scored_at", pa.timestamp("us", "UTC"), False, {"comment": "When the stay was last scored."}),
]


@dataclass(frozen=True)
class Scored:
    """What `predict` did."""

    model: str
    stays: int
    unchanged: int
    """Stays that the Delta table already held, with the same rows and model."""
    unscored: Counter[str]
    """The number of stays that cannot be scored, by cause."""
    unscored_file: Location | None
    """Lists them, where there are any and the scores were written."""
    notes: list[str]
    scores: Any = None
    """The scores as a frame, where they were written nowhere."""
    withheld: int = 0
    """How many of `stays` have a row with no risk, because an input is broken."""


def _unscored_table(run: Run) -> str:
    return "excluded" if run.has("excluded") else "unusable_stays"


def _unscored(run: Run) -> Counter[str]:
    counts = pc.value_counts(run.read(_unscored_table(run), ["reason"])["reason"]).to_pylist()
    return Counter({count["values"]: count["counts"] for count in counts})


def _by_file(run: Run, table: str, columns: list[str] | None = None) -> Iterator[pa.Table]:
    """A patient's rows are all in one."""
    for part in run.parts(table).values():
        yield from (replace(part, files=(file,)).read(columns) for file in part.files)


def _scored_stays(run: Run, table: str) -> int:
    return sum(pc.count_distinct(rows["stay_id"]).as_py() for rows in _by_file(run, table, ["stay_id"]))


def _with_no_risk(scores: pa.Table) -> pa.Array:
    """The stays."""
    return pc.unique(scores["stay_id"].filter(scores["probability"].is_null()))


def _withheld(run: Run, table: str) -> int:
    return sum(len(_with_no_risk(rows)) for rows in _by_file(run, table, ["stay_id", "probability"]))


def scores_as_frame(scoring: Scoring, workers: Workers, progress: Progress | None, *, on_spark: bool) -> Scored:
    with scoring.run(workers, progress) as run:
        # The executors hold a Spark frame, since the run's files go when the block ends.
        table = scoring.table
        scores = frame_of(workers.spark, run, table).localCheckpoint() if on_spark else run.read(table).to_pandas()
        stays, withheld = _scored_stays(run, table), _withheld(run, table)
        return Scored(scoring.model.name, stays, 0, _unscored(run), None, run.notes, scores, withheld)


def _in_commits(run: Run, table: str) -> Iterator[pa.Table]:
    """The scores, with a patient's all together. Most days they make one commit."""
    held = [(schema := run.schema(table)).empty_table()]
    for rows in _by_file(run, table):
        if sum(map(len, held)) >= _ROWS_PER_COMMIT:
            yield pa.concat_tables(held)
            held = []
        held.append(rows.cast(schema))
    yield pa.concat_tables(held)


def _for_merging(run: Run, scoring: Scoring, scores: pa.Table) -> pa.Table:
    digest = pa.nulls(len(scores), pa.string())
    if run.has("changed_stays"):
        batches = (batch for rows in run.batches("changed_stays") for batch in rows.to_batches())
        all_changed = pa.RecordBatchReader.from_batches(run.schema("changed_stays"), batches)
        changed = of_stays(all_changed, pc.unique(scores["stay_id"]))
        scores = scores.filter(pc.or_(pc.is_in(scores["stay_id"], changed["stay_id"]), pc.is_null(scores["stay_id"])))
        digest = changed["input_digest"].take(pc.index_in(scores["stay_id"], changed["stay_id"]))
        # Such a stay is scored again next time, though mending the data may change none of its own rows.
        digest = pc.if_else(pc.is_in(scores["stay_id"], _with_no_risk(scores)), None, digest)
    own = [field for field in run.schema(scoring.table) if field.name != "model"]
    scorer = (pa.repeat(name, len(scores)) for name in (scoring.study.output, scoring.model.name))
    added = [*scorer, digest, pa.repeat(datetime.now(UTC), len(scores))]
    return pa.table([*(scores[field.name] for field in own), *added], schema=pa.schema([*own, *_MERGE_COLUMNS]))


def _destination(target: str | Location, study: Study, workers: Workers) -> tuple[Location, ScoresTable | None]:
    """The place beside which unscored stays are listed, and the table to merge into; None for a file."""
    if names := catalog_table(str(target)):
        output = Location.of(study.output)
        return output / f"{'.'.join(names)}.delta", ScoresInCatalog(workers.spark, *names, output)
    place = Location.of(target)
    _, dot, suffix = place.name.rpartition(".")
    if dot and suffix.lower() in _FILES:
        return place, None
    if dot and suffix != "delta" and not place.is_dir():
        raise InputError(
            f"Cannot write scores to {place.name}. Give a .csv or .parquet file, a Delta table's folder, "
            "or catalog:DATABASE.TABLE."
        )
    return place, ScoresInFolder(place)


def deliver_scores(scoring: Scoring, to: str | Location, workers: Workers, progress: Progress | None = None) -> Scored:
    """A target with no suffix, or `.delta`, is a Delta table. Stays that cannot be scored are listed beside it."""
    target, table = _destination(to, scoring.study, workers)
    unscored_file = target.parent / f"{target.name.rpartition('.')[0] or target.name}.unscored.csv"
    protect_inputs(scoring.study, unscored_file)
    check_target(unscored_file, "excluded")
    if table is None:
        protect_inputs(scoring.study, target)
        check_target(target, scoring.table)
    else:
        digests = table.scored_already(scoring.study.output, scoring.model.name)
        scoring = scoring.only_changed(digests.filter(pc.match_substring_regex(digests, "^[0-9a-f]{16}$")))

    with scoring.run(workers, progress) as run:
        note_targets(run.output, [target, unscored_file])
        stays = withheld = 0
        if run.has(scoring.table):
            if table is None:
                export(run, scoring.table, target)
                stays, withheld = _scored_stays(run, scoring.table), _withheld(run, scoring.table)
            else:
                for some in _in_commits(run, scoring.table):
                    merge_scores(scores := _for_merging(run, scoring, some), table, scoring.keys)
                    stays += pc.count_distinct(scores["stay_id"]).as_py()
                    withheld += len(_with_no_risk(scores))
        if unscored := _unscored(run):
            export(run, _unscored_table(run), unscored_file)
        else:
            unscored_file.remove()
        unchanged = run.facts("changes")["unchanged"] if "changes" in run.stages else 0
        return Scored(scoring.model.name, stays, unchanged, unscored, unscored_file, run.notes, withheld=withheld)
