"""The inputs of the default and additive models: one row of summaries for each stay."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import recode
from tercet.days import HOUR
from tercet.features.coverage import Coverage
from tercet.features.derived import NOTHING, series_of, severity
from tercet.features.summaries import Window, summarise
from tercet.knowledge.values import parse
from tercet.timelines.excerpts import Timelines
from tercet.triplets.bins import Bins
from tercet.triplets.changes import triplet_changes
from tercet.triplets.instances import Reach

STAY_COLUMNS = ("age", "sex", "race", "ward")
_WHOLE = ("first", "last", "min", "max", "mean", "median", "recent", "sd", "slope", "step", "count")
_TIMING = ("hours since last", "hours since first")
_LEVEL = ("mean", "min", "max")
_WORDS = {
    "first": "first value",
    "last": "last value",
    "min": "lowest",
    "max": "highest",
    "recent": "recent mean",
    "sd": "standard deviation",
    "slope": "trend",
    "step": "mean step between readings",
    "count": "number of readings",
    "sum": "total",
    "hours since last": "time since the last reading",
    "hours since first": "time since the first reading",
}
_LARGEST = float(np.finfo(np.float32).max) / 4


class Column(NamedTuple):
    """What one input of a model is."""

    concept: str
    """What it is counted under in importances and reasons."""
    label: str
    detail: str = ""
    unit: str | None = None
    kind: str = "summary"
    """summary, score, fact, event or triplet."""
    hour: int | None = None
    levels: Sequence[str] = ()
    """For an input that is a code, the word for each."""

    @property
    def name(self) -> str:
        return f"{self.label}, {self.detail}" if self.detail else self.label


def fact_texts(stays: pa.Table, name: str) -> pa.Array:
    """One of `STAY_COLUMNS`, or `covariate NAME`, as text."""
    if name in STAY_COLUMNS:
        return stays[name].cast(pa.string()).combine_chunks()
    return pc.map_lookup(stays["covariates"], name.removeprefix("covariate "), "first").combine_chunks()


@dataclass(frozen=True)
class InputPlan:
    """Which inputs there are. All fields are JSON, so `InputPlan(**asdict(plan))` restores a saved one."""

    hours: int
    lookback: bool
    definitions: Mapping[str, Any]
    concepts: Sequence[str]
    """Summarised in full."""
    counted: Sequence[str]
    """Parts of a pool, of which only the number of readings is kept: having an arterial line says something."""
    scores: Sequence[str]
    numbers: Sequence[str]
    levels: Sequence[Sequence[str]]
    """A fact, and one of its values."""
    events: Sequence[Sequence[str]]
    """An event, and its kind."""
    recorded: Mapping[str, Sequence[str]]
    triplets: Sequence[Sequence[str]]
    labels: Mapping[str, Sequence[str | None]]
    """Each concept's label and unit."""
    usual: Sequence[str] = ()
    """The measured concepts that nearly all training stays have."""

    def _windows(self, concept: str) -> Iterator[tuple[str, Window]]:
        end = self.hours * HOUR
        if concept in self.counted:
            yield "", Window(0, end, ["count"])
            return
        total = ("sum",) if concept in self.definitions["amounts"] else ()
        yield "", Window(0, end, _WHOLE + _TIMING + total)
        for part in (2, 6):
            yield f" in the last {self.hours / part:.3g} h", Window(end - end / part, end, _LEVEL + total)
        if total:
            yield f" in the first {self.hours / 2:.3g} h", Window(0, end / 2, total)
        if self.lookback:
            yield " before the stay", Window(-np.inf, 0, ["last"])

    @property
    def _halves(self) -> dict[str, tuple[float, float]]:
        half = self.hours / 2
        return {f"first {half:.3g} h": (0, half * HOUR), f"last {half:.3g} h": (half * HOUR, self.hours * HOUR)}

    def _counted_under(self, concept: str) -> tuple[str, str]:
        """The name and label of its pool, or its own."""
        pools = (
            (name, made["label"]) for name, made in self.definitions["concepts"] if concept in made.get("pool", ())
        )
        return next(pools, (concept, str(self.labels[concept][0])))

    def _summary_columns(self, concept: str) -> Iterator[Column]:
        label, unit = self.labels[concept]
        if concept in self.counted:
            yield Column(*self._counted_under(concept), f"number of readings as '{label}'")
            return
        units = {"count": None, "slope": f"{unit}/h" if unit else "per hour"} | dict.fromkeys(_TIMING, "h")
        for when, window in self._windows(concept):
            for name in window.statistics:
                yield Column(concept, str(label), _WORDS.get(name, name) + when, units.get(name, unit))

    @cached_property
    def columns(self) -> list[Column]:
        def label(fact: str) -> str:
            return fact.capitalize() if fact in STAY_COLUMNS else fact.removeprefix("covariate ")

        scores = self.definitions["scores"]
        return [
            *(column for concept in (*self.concepts, *self.counted) for column in self._summary_columns(concept)),
            *(Column(name, scores[name]["label"], when, kind="score") for when in self._halves for name in self.scores),
            *(Column(fact, label(fact), "", "years" if fact == "age" else None, "fact") for fact in self.numbers),
            *(Column(fact, label(fact), level, kind="fact", levels=("no", "yes")) for fact, level in self.levels),
            *(Column(f"event {event}", event, "times recorded", kind="event") for event, _ in self.events),
            *(
                Column(*self._counted_under(concept), f"change across {event}", "bins", "triplet")
                for event, concept in self.triplets
            ),
        ]

    def _facts(self, stays: pa.Table) -> Iterator[np.ndarray]:
        for fact in self.numbers:
            yield stays["age"].to_numpy() if fact == "age" else parse(fact_texts(stays, fact), ".").value
        texts = {fact: fact_texts(stays, fact) for fact in dict.fromkeys(fact for fact, _ in self.levels)}
        for fact, level in self.levels:
            yield pc.equal(texts[fact], level).cast(pa.float64()).to_numpy(zero_copy_only=False)

    def _event_counts(self, inputs: Timelines) -> np.ndarray:
        event = recode(inputs.event_names, [name for name, _ in self.events])[inputs.events.event]
        cell = (inputs.events.stay.astype(np.int64) * len(self.events) + event)[event >= 0]
        counts = np.bincount(cell, minlength=len(inputs) * len(self.events)).reshape(len(inputs), len(self.events))
        return np.where(Coverage(self.recorded).unrecorded(inputs, [kind for _, kind in self.events]), np.nan, counts)

    def matrix(self, timelines: Timelines, bins: Bins, reach: Reach) -> np.ndarray:
        """Stay by column, float32, with NaN for what is not known."""
        inputs = timelines.inputs()
        series = series_of(inputs, self.definitions)
        blocks = [np.empty((len(inputs), 0))]
        for concept in (*self.concepts, *self.counted):
            blocks.append(summarise(series.get(concept, NOTHING), len(inputs), [w for _, w in self._windows(concept)]))
        for start, end in self._halves.values() if self.scores else ():
            points = severity(series, inputs.stays["age"].to_numpy(), self.definitions, start, end)
            blocks += [points[name] for name in self.scores]
        blocks += self._facts(inputs.stays)
        if self.events:
            blocks.append(self._event_counts(inputs))
        if self.triplets:
            blocks.append(
                triplet_changes(timelines, [(event, concept) for event, concept in self.triplets], bins, reach)
            )
        return np.clip(np.column_stack(blocks), -_LARGEST, _LARGEST).astype(np.float32)
