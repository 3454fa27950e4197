"""From task rows and any model's risks to the tables of an evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import codes_among
from tercet.days import HOUR
from tercet.evaluation.tables import Evaluation
from tercet.evaluation.utility import Gains, gains_at
from tercet.evaluation.warning import Grid
from tercet.expressions import tree
from tercet.expressions.evaluate import Evaluator
from tercet.expressions.stay_facts import people_at
from tercet.expressions.vocabulary import Vocabulary
from tercet.knowledge.events import EventNames
from tercet.pipeline.rows.vocabulary import vocabulary_of
from tercet.sources.physionet2019 import HOURLY_LABELS
from tercet.store.contracts import contract
from tercet.store.parts import Part
from tercet.store.run import Run
from tercet.study.durations import seconds_of
from tercet.study.study import Study
from tercet.tasks.task import checked_comparators
from tercet.timelines.rows import ROW_ORDER, TaskRows

_PEOPLE = {"age": pa.float64(), "sex": pa.string(), "race": pa.string(), "site": pa.string()}
_IDS = ("patient_id", "stay_id")
_AS_CODES = (*_IDS, "split", "sex", "race", "site")
"""Each text reaches the driver once, and its rows as numbers."""


def _with_sorted_codes(column: pa.ChunkedArray) -> pa.DictionaryArray:
    """One dictionary for all tasks' rows, whose codes sort as its texts do."""
    whole = column.combine_chunks()
    order = pc.sort_indices(whole.dictionary).to_numpy()
    codes = pa.array(np.argsort(order).astype(np.int32)).take(whole.indices)
    return pa.DictionaryArray.from_arrays(codes, whole.dictionary.take(order))


def _in_order(rows: pa.Table) -> pa.Table:
    ids = {name: _with_sorted_codes(rows[name]) for name in _IDS}
    keys = {name: ids[name].indices if name in ids else rows[name] for name, _ in ROW_ORDER}
    rows = pa.table({name: ids.get(name, rows[name]) for name in rows.column_names})
    return rows.take(pc.sort_indices(pa.table(keys), ROW_ORDER))


def _comparator_column(name: str) -> str:
    return f"comparator {name}"


def _grid(study: Study) -> Grid | None:
    task = study.task
    if not (task and task.at and task.at.every):
        return None
    return Grid(seconds_of(task.at.every), seconds_of(task.outcome.gap) if task.outcome else 0)


def _has_challenge_hours(study: Study) -> bool:
    """Whether the rows are hours of the PhysioNet 2019 challenge, whose score then applies."""
    if not study.source or study.source.kind != "physionet2019":
        return False
    if study.at.period:
        return study.alerts.period_seconds == HOUR
    return (grid := _grid(study)) is not None and grid.step == HOUR


def _hours_with_sepsis(diagnoses: Part) -> pa.Table:
    hours = diagnoses.read(["stay_id", "time", "code"])
    label = np.array(list(HOURLY_LABELS.values()))[codes_among(hours["code"], list(HOURLY_LABELS))]
    stay = hours["stay_id"].cast(pa.string())
    hours = pa.table({"stay_id": stay, "time": hours["time"], "label": label})
    return hours.filter(pc.is_in(stay, pc.unique(stay.filter(label == 1))))


@dataclass(frozen=True)
class Judge:
    """Tasks call `rows` on each batch that they score. The driver then calls `gathered` and `tables`."""

    comparators: Mapping[str, tree.Node]
    event_names: EventNames
    repeats: int
    seed: int
    grid: Grid | None
    challenge_labels: Sequence[Part] = ()
    """The table `diagnoses`, where the rows are hours of the PhysioNet 2019 challenge."""

    @classmethod
    def of(cls, study: Study, run: Run, vocabulary: Vocabulary | None = None) -> "Judge":
        """A saved model brings its own vocabulary."""
        vocabulary = vocabulary or vocabulary_of(study, run)
        comparators = {name: checked.node for name, checked in checked_comparators(study, vocabulary).items()}
        labels = list(run.parts("diagnoses").values()) if _has_challenge_hours(study) else []
        return cls(comparators, vocabulary.event_names, study.models.bootstrap, study.seed, _grid(study), labels)

    def rows(self, rows: TaskRows, risks: Mapping[str, np.ndarray]) -> pa.Table:
        """The columns of `task_rows`, what subgroups go by, the comparators, and each model's risks under its name."""
        values = Evaluator(rows.timelines, self.event_names).at(rows.at)
        scores = {_comparator_column(name): values.of(node).astype(float) for name, node in self.comparators.items()}
        known = {name: own[name] for own in (rows.table(), people_at(rows)) for name in own.column_names}
        known |= {name: pc.dictionary_encode(known[name]) for name in _AS_CODES}
        return pa.table({**known, **scores, **risks})

    def gathered(self, rows: pa.Table | None, models: Iterable[str]) -> pa.Table:
        """What the tasks gave, if any gave something, in a fixed order."""
        if rows is not None:
            return _in_order(rows)
        numbers = ((name, pa.float64()) for name in (*map(_comparator_column, self.comparators), *models))
        return pa.schema([*contract("task_rows").schema, *_PEOPLE.items(), *numbers]).empty_table()

    def _gains(self, rows: pa.Table) -> Gains | None:
        if not (self.challenge_labels and len(rows)):
            return None
        return gains_at(rows, pa.concat_tables(map(_hours_with_sepsis, self.challenge_labels)))

    def tables(
        self, rows: pa.Table, models: Sequence[str], alerts: Mapping[str, np.ndarray] | None = None
    ) -> dict[str, pa.Table]:
        """With a model's `alerts`, the rows also have `rule_alert` and `rank`."""
        comparators = {name: rows[_comparator_column(name)].to_numpy() for name in self.comparators}
        risks = {name: rows[name].to_numpy() for name in models}
        evaluation = Evaluation(rows, self.repeats, self.seed, self.grid, self._gains(rows))
        return evaluation.tables(risks, comparators, alerts)
