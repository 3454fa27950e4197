"""What the model sees of each incident. A gap stays missing, except that no dose means 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from tercet.alerts.incidents import Incidents, reduce_rows
from tercet.alerts.layout import Layout, level_of, numbers_in
from tercet.alerts.periods import Calendar
from tercet.alerts.records import NO_ROWS, Records, Series, at
from tercet.alerts.rules import RuleSet
from tercet.study.alerts import InputSettings, seconds_in

Group = Literal["same", "earlier", "rule", "record"]


class Input(NamedTuple):
    name: str
    group: Group
    variable: str
    """What it derives from; the inputs of one variable are dropped together."""
    continuous: bool = False
    """Whether it is the value of a continuous variable of the record."""


Columns = Iterator[tuple[Input, np.ndarray]]


@dataclass(frozen=True)
class InputBuilder:
    records: Records
    incidents: Incidents
    layout: Layout
    settings: InputSettings
    calendar: Calendar

    def columns(self, rules: RuleSet, level: np.ndarray, fired: Sequence[np.ndarray]) -> Columns:
        for name in self.layout.vitals:
            yield from self._vital(name)
        yield Input("Rule level", "rule", "Rules"), level
        for rule, flag in zip(rules.rules, fired, strict=True):
            yield Input(f"Rule: {rule.name}", "rule", "Rules"), flag
        for name in self.layout.record:
            yield from self._test(name)
        yield from self._treatment()
        yield from self._background()

    def _label(self, concept: str) -> str:
        return self.layout.labels.get(concept, concept)

    @property
    def _patient(self) -> np.ndarray:
        return self.records.patient[self.incidents.stay]

    @property
    def _windows(self) -> list[int]:
        """In periods, rising. The first is the incident's period with those before it."""
        longer = (seconds_in(window) // self.calendar.seconds for window in self.settings.windows)
        return sorted({self.settings.earlier_periods + 1, *longer} - {1})

    def _vital(self, name: str) -> Columns:
        incidents, label, span = self.incidents, self._label(name), self.calendar.span
        values = incidents.vitals[name].latest
        yield Input(label, "same", label), values

        def earlier(detail: str) -> Input:
            return Input(f"{label}, {detail}", "earlier", label)

        for back in range(1, self.settings.earlier_periods + 1):
            yield earlier(f"{span(back)} before"), incidents.earlier(values, back)
        seen, stop = incidents.last_seen(values), np.arange(len(incidents)) + 1
        last, filled, total = at(values, seen), np.nan_to_num(values), np.append(0, np.cumsum(~np.isnan(values)))
        for periods in self._windows:
            first = incidents.window_start(periods)
            count = np.where(total[stop] > total[first], total[stop] - total[first], np.nan)
            mean = reduce_rows(np.add, filled, first, stop) / count
            lowest, highest = (reduce_rows(extreme, values, first, stop) for extreme in (np.fmin, np.fmax))
            variance = np.maximum(reduce_rows(np.add, filled**2, first, stop) / count - mean**2, 0)
            yield earlier(f"mean of {span(periods)}"), mean
            yield earlier(f"lowest of {span(periods)}"), lowest
            yield earlier(f"highest of {span(periods)}"), highest
            yield earlier(f"SD of {span(periods)}"), np.where(lowest == highest, 0, np.sqrt(variance))
            yield earlier(f"against the mean of {span(periods)}"), np.round(last - mean, 8)
        if self.settings.test_timing:
            yield earlier("last known"), last
            yield earlier("hours since measured"), (incidents.time - at(incidents.time, seen)) / 3600
            for periods in self._windows[-1:]:
                yield earlier(f"count in {span(periods)}"), total[stop] - total[incidents.window_start(periods)]

    def _test(self, name: str) -> Columns:
        series, label = self.records.readings.get(name, NO_ROWS), self._label(name)
        patient, moment = self._patient, self.incidents.opened
        row = series.latest(patient, moment)
        yield Input(label, "record", label, continuous=True), at(series.value, row)
        if not self.settings.test_timing:
            return

        def timing(detail: str) -> Input:
            return Input(f"{label}, {detail}", "record", label)

        change = np.round(series.value - at(series.value, series.latest(series.patient, series.time - 1)), 8)
        yield timing("change"), at(change, row)
        yield timing("hours since tested"), (moment - at(series.time, row)) / 3600
        known = series.count_by(patient, moment)
        for periods in self._windows[-1:]:
            before = series.count_by(patient, moment - periods * self.calendar.seconds)
            yield timing(f"count in {self.calendar.span(periods)}"), known - before
        if self.settings.time_in_stay:  # A running count is a clock too.
            before = series.count_by(patient, np.minimum(self.records.start[self.incidents.stay] - 1, moment))
            yield timing("count in this stay"), known - before

    def _any_between(self, series: Series, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        return at(series.time, series.latest(self._patient, before - 1)) >= after

    def _treatment(self) -> Columns:
        moment, within = self.incidents.opened, self.settings.events_within
        for name in self.layout.doses:
            series, label = self.records.readings.get(name, NO_ROWS), self._label(name)
            dose = at(series.value, series.latest(self._patient, moment))
            yield Input(label, "record", label, continuous=True), np.nan_to_num(dose)
        for name in self.layout.events:
            series = self.records.events.get(name, NO_ROWS)
            recent = self._any_between(series, moment - seconds_in(within), moment)
            yield Input(f"{name}, in the last {within}", "record", name), recent

    def _background(self) -> Columns:
        records, stay = self.records, self.incidents.stay
        for name in self.layout.diagnoses:
            series = records.diagnoses.get(name, NO_ROWS)
            earlier = series.latest(records.patient, records.start - 1) >= 0
            yield Input(f"Earlier diagnosis {name}", "record", name), earlier[stay]
        facts, blank = records.facts(), [None] * len(records.stays)
        for name in self.layout.numbers:
            values = records.stays["age"].to_numpy() if name == "age" else numbers_in(facts.get(name, blank))
            label = "Age" if name == "age" else name
            yield Input(label, "record", label, continuous=True), values[stay]
        for name, levels in self.layout.categories.items():
            given = np.array([level_of(text) for text in facts.get(name, blank)], object)
            for level in levels:
                yield Input(f"{name}: {level}", "record", name), np.where(given == "", np.nan, given == level)[stay]
        if self.settings.time_in_stay:
            hours = (self.incidents.time - records.start[stay]) / 3600
            yield Input("Hours since the stay began", "record", "Time in stay"), hours
            so_far = np.arange(len(stay)) - np.searchsorted(stay, stay)
            yield Input("Earlier incidents in this stay", "record", "Time in stay"), so_far
