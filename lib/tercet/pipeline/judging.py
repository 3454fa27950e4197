"""From task rows and any model's risks to the tables of an evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tercet.evaluation.tables import Evaluation
from tercet.evaluation.warning import Grid
from tercet.expressions import tree
from tercet.expressions.evaluate import Evaluator
from tercet.expressions.stay_facts import people_at
from tercet.expressions.vocabulary import Vocabulary
from tercet.knowledge.events import EventNames
from tercet.pipeline.rows.vocabulary import vocabulary_of
from tercet.store.contracts import contract
from tercet.store.run import Run
from tercet.study.durations import seconds_of
from tercet.study.study import Study
from tercet.tasks.task import checked_comparators
from tercet.timelines.rows import ROW_ORDER, TaskRows

_PEOPLE = {"age": pa.float64(), "sex": pa.string(), "race": pa.string(), "site": pa.string()}


def _comparator_column(name: str) -> str:
    return f"comparator {name}"


def _grid(study: Study) -> Grid | None:
    task = study.task
    if not (task and task.at and task.at.every):
        return None
    return Grid(seconds_of(task.at.every), seconds_of(task.outcome.gap) if task.outcome else 0)


@dataclass(frozen=True)
class Judge:
    """Tasks call `rows` on each batch that they score. The driver then calls `gathered` and `tables`."""

    comparators: Mapping[str, tree.Node]
    event_names: EventNames
    repeats: int
    seed: int
    grid: Grid | None

    @classmethod
    def of(cls, study: Study, run: Run) -> "Judge":
        return cls.with_vocabulary(study, vocabulary_of(study, run))

    @classmethod
    def with_vocabulary(cls, study: Study, vocabulary: Vocabulary) -> "Judge":
        comparators = {name: checked.node for name, checked in checked_comparators(study, vocabulary).items()}
        return cls(comparators, vocabulary.event_names, study.models.bootstrap, study.seed, _grid(study))

    def rows(self, rows: TaskRows, risks: Mapping[str, np.ndarray]) -> pa.Table:
        """The columns of `task_rows`, what subgroups go by, the comparators, and each model's risks under its name."""
        values = Evaluator(rows.timelines, self.event_names).at(rows.at)
        scores = {_comparator_column(name): values.of(node).astype(float) for name, node in self.comparators.items()}
        known = {name: own[name] for own in (rows.table(), people_at(rows)) for name in own.column_names}
        return pa.table({**known, **scores, **risks})

    def gathered(self, rows: pa.Table | None, models: Iterable[str]) -> pa.Table:
        """What the tasks gave, if any gave something, in a fixed order."""
        if rows is not None:
            return rows.sort_by(ROW_ORDER)
        numbers = ((name, pa.float64()) for name in (*map(_comparator_column, self.comparators), *models))
        return pa.schema([*contract("task_rows").schema, *_PEOPLE.items(), *numbers]).empty_table()

    def tables(self, rows: pa.Table, models: Sequence[str]) -> dict[str, pa.Table]:
        comparators = {name: rows[_comparator_column(name)].to_numpy() for name in self.comparators}
        risks = {name: rows[name].to_numpy() for name in models}
        return Evaluation(rows, self.repeats, self.seed, self.grid).tables(risks, comparators)
