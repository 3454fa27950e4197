"""The alert period as a task's `at`: the study's cohort rules and outcome, applied to periods."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tercet.study.study import Study
from tercet.study.task import TaskSettings
from tercet.tasks.rules import Chooser
from tercet.tasks.selection import Rule
from tercet.tasks.task import Task

NO_READING = "no reading in any period"


def in_periods(study: Study) -> bool:
    """Whether incidents are periods, as they are unless the task gives times of its own."""
    return not (study.task and (study.task.at or study.task.table))


def task_gives_labels(study: Study) -> bool:
    return not in_periods(study) or bool(study.task and study.task.outcome)


def for_periods(task: Task) -> Task:
    """Only the cohort rules that are written apply, and without an outcome the labels are the method's own."""
    settings = task.settings or TaskSettings.model_validate({})
    return replace(task, settings=settings, outcome=task.outcome if settings.outcome else None)


@dataclass(frozen=True)
class PeriodChooser(Chooser):
    """Is given a row for each period that has a reading."""

    def _has_a_time(self) -> Rule:
        failure = NO_READING if self.as_of is None else f"{NO_READING} before --as-of"
        return Rule("Has a period with a reading", failure, "the stays' times", lambda rows: np.ones(len(rows), bool))

    def _is_in_time(self, *, scoring: bool) -> Iterator[Rule]:
        """A reading shows that its period was reached, but a task's outcome needs some of the stay to be left."""
        if scoring:
            return
        if self.task.outcome:
            yield from super()._is_in_time(scoring=False)
        elif self.task.cohort.min_hours:
            yield self._lasts(self.task.cohort.min_hours)
