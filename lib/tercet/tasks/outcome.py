"""The outcome of each row: 1, 0 or unknown, by the time things happened and their final values."""

from dataclasses import dataclass, replace

import numpy as np

from tercet.arrays import NEVER, timed_key
from tercet.expressions import tree
from tercet.expressions.check import check
from tercet.expressions.evaluate import Evaluator
from tercet.expressions.operations import holds, is_missing
from tercet.expressions.series import Series
from tercet.expressions.stay_facts import FACTS, HAPPENINGS
from tercet.expressions.vocabulary import Vocabulary
from tercet.study.durations import seconds_of
from tercet.study.task import OutcomeSettings
from tercet.timelines.rows import UNKNOWN, Moments
from tercet.timelines.timelines import NO_STAY, Timelines


@dataclass(frozen=True)
class FollowUp:
    """What the source as a whole says about how far its patients were followed."""

    fixed_window: bool = False
    """A stay's end is only the end of its data."""
    records_end: int = NEVER
    """The source's last time, where its dates compare across patients."""
    has_outcomes: bool = False
    """Where stays have outcomes, one without is a stay of which nobody knows whether it ended in death."""


def _any_between(series: Series, patient: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    before, by_then = (np.searchsorted(series.key, timed_key(patient, time)) for time in (first, stop))
    return by_then > before


def _of_stay(values: np.ndarray, at: Moments) -> np.ndarray:
    return np.where(at.stay == NO_STAY, NEVER, values[at.stay])


def _needs_hindsight(node: tree.Node) -> bool:
    return isinstance(node, tree.Diagnosed) or (isinstance(node, tree.Fact) and FACTS[node.name].hindsight)


@dataclass(frozen=True)
class Outcome:
    when: tree.Node
    gap: int = 0
    within: int | None = None
    requires: tuple[tree.Node, ...] = ()
    after_stay: bool = False

    @classmethod
    def of(cls, settings: OutcomeSettings, vocabulary: Vocabulary, *, at_discharge: bool = False) -> "Outcome":
        when = check(settings.when, vocabulary, "task.outcome.when", "condition", hindsight=True).node
        requires = (check(f"count({text})", vocabulary, "task.outcome.requires").node for text in settings.requires)
        later = any(isinstance(node, tree.Happening) and HAPPENINGS[node.name].after_stay for node in tree.walk(when))
        return cls(
            when,
            seconds_of(settings.gap),
            seconds_of(settings.within) if settings.within else None,
            tuple(part for node in requires for part in tree.children(node)),
            later or at_discharge if settings.after_stay is None else settings.after_stay,
        )

    @property
    def has_onset(self) -> bool:
        """Whether it begins at a time of its own, as a fact of the whole stay does not."""
        return bool(tree.parts_of(self.when))

    @property
    def is_known_as_it_happens(self) -> bool:
        return self.has_onset and not any(map(_needs_hindsight, tree.walk(self.when)))

    def _onsets(self, evaluator: Evaluator) -> Series:
        """The times at which the condition holds. What it says of the whole stay is looked at on discharge too."""
        when = self.when
        if not self.is_known_as_it_happens:
            when = tree.Apply("or", (when, tree.Apply("and", (tree.Happening("discharge"), tree.Constant(0.0)))))
        series = evaluator.final_series(when)
        return series.take(holds(series.value))

    def has_begun(self, evaluator: Evaluator, at: Moments) -> np.ndarray:
        """Whether each row is at or after its stay's first onset."""
        onsets = self._onsets(evaluator)
        start = _of_stay(evaluator.timelines.start, at)
        return _any_between(onsets.take(onsets.stay != NO_STAY), at.patient, start, at.time + 1)

    def is_known_to_have_begun(self, evaluator: Evaluator, at: Moments) -> np.ndarray:
        """The same for scoring, from what was known at the row's time."""
        return evaluator.at(at).holds(tree.Window("max", self.when)) & (at.stay != NO_STAY)

    def _is_followed(self, timelines: Timelines, at: Moments, until: np.ndarray, follow_up: FollowUp) -> np.ndarray:
        end, death = _of_stay(timelines.end, at), np.minimum.reduceat(timelines.death, timelines.first_stay)[at.patient]
        lasts = (end == NEVER) & (at.stay != NO_STAY)
        if follow_up.fixed_window and self.within:
            reached = np.minimum(end, follow_up.records_end)
        else:
            reached = np.where(self.after_stay | (at.stay == NO_STAY), follow_up.records_end, NEVER)
            reached = np.where(lasts, timelines.last_heard[at.stay], reached if self.within else NEVER)
        followed = (reached >= until) | (death < until)
        if follow_up.has_outcomes and tree.Happening("death") in tree.walk(self.when):
            doubtful = timelines.stays["outcome"].is_null().to_numpy()[at.stay] & (death == NEVER)
            followed &= ~(doubtful & (end < until))
        return followed

    def label(self, evaluator: Evaluator, at: Moments, follow_up: FollowUp) -> np.ndarray:
        timelines, final = evaluator.timelines, evaluator.at(replace(at, known_by=np.full(len(at), NEVER)))
        end = _of_stay(timelines.end, at)
        first, until = at.time + self.gap, at.time + (self.within or tree.ALL_HISTORY)
        stop = until if self.after_stay else np.minimum(until - 1, end) + 1

        known = np.ones(len(at), bool)
        for node in filter(_needs_hindsight, tree.walk(self.when)):
            known &= end != NEVER if isinstance(node, tree.Diagnosed) else ~is_missing(final.of(node))
        if self.has_onset:
            happens = _any_between(self._onsets(evaluator), at.patient, first, stop)
            known = happens | (known & self._is_followed(timelines, at, until, follow_up))
        else:
            known &= ~is_missing(final.of(self.when))
            happens = final.holds(self.when)
            if self.within or self.gap:
                over = np.minimum(end, _of_stay(timelines.death, at))
                happens &= (first <= over) & (over < until)
        for required in self.requires:
            known &= happens | _any_between(evaluator.final_series(required), at.patient, first, stop)
        return np.where(known, happens, UNKNOWN).astype(np.int8)
