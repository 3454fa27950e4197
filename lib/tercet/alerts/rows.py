"""Building the rows of the `incidents` table, in the same way for training and for scoring."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.alerts.incidents import Incidents, find_incidents
from tercet.alerts.inputs import Input, InputBuilder
from tercet.alerts.labels import UNKNOWN, Adjudications, Labelled, from_column, from_events
from tercet.alerts.layout import Layout
from tercet.alerts.patient_limits import PatientLimits
from tercet.alerts.periods import Calendar
from tercet.alerts.records import NO_ROWS, Records, Series
from tercet.alerts.rules import CONTACT, EMERGENCY, NORMAL, RuleSet, limit_measure
from tercet.arrays import codes_among, decode, to_timestamps
from tercet.errors import InputError
from tercet.models.folds import patient_draws
from tercet.sources.physionet2019 import HOURLY_LABELS, LABEL
from tercet.store.contracts import contract
from tercet.study.alerts import AlertSettings, seconds_in

SOURCE_TABLES = ("measurements", "events", "diagnoses")
_LARGEST = 1e30
"""XGBoost refuses an infinite input, which is what a huge one becomes in 32 bits."""


@dataclass(frozen=True)
class Truth:
    """Where labels come from, with names as the data spells them. With none of the three, all are unknown."""

    file: Adjudications | None = None
    column: str | None = None
    events: Sequence[str] = ()


@dataclass(frozen=True)
class Recipe:
    """All that a task needs to turn records into incidents."""

    settings: AlertSettings
    rules: RuleSet
    layout: Layout
    calendar: Calendar
    limits: PatientLimits = field(default_factory=PatientLimits.none)
    truth: Truth = field(default_factory=Truth)
    seed: int = 0

    def for_stays(self, stays: pa.Table) -> "Recipe":
        """Without the labels of other patients, which each batch would otherwise search again."""
        return replace(self, truth=replace(self.truth, file=self.truth.file and self.truth.file.of(stays)))

    @property
    def inputs(self) -> list[Input]:
        """The columns of `inputs`, in order."""
        stays, *tables = (contract(name).schema.empty_table() for name in ("stays", *SOURCE_TABLES))
        records = Records.of(stays, dict(zip(SOURCE_TABLES, tables, strict=True)))
        incidents, _ = self._find(records)
        builder = InputBuilder(records, incidents, self.layout, self.settings.inputs, self.calendar)
        outcome = self.rules.apply(self._measures(records, incidents))
        return [about for about, _ in builder.columns(self.rules, *outcome)]

    def build(self, records: Records) -> tuple[pa.Table, Counter[tuple[str, str]]]:
        """The incidents, and what became of the rows of `vitals` and `labels`."""
        incidents, readings = self._find(records)
        measures = self._measures(records, incidents)
        level, fired = self.rules.apply(measures)
        builder = InputBuilder(records, incidents, self.layout, self.settings.inputs, self.calendar)
        columns = builder.columns(self.rules, level, fired)
        matrix = np.array([np.clip(values.astype(float), -_LARGEST, _LARGEST).astype("f4") for _, values in columns]).T
        label, labels = self._label(records, incidents)
        rows = {
            **{name: records.stays[name].take(incidents.stay) for name in ("stay_id", "patient_id", "split")},
            "period": incidents.period,
            "time": to_timestamps(incidents.time),
            "label": pa.array(label, mask=label == UNKNOWN),
            "rule_level": level,
            "rule_alert": level >= CONTACT,
            "rules": _names_fired(self.rules, fired),
            "measures": _as_map(measures),
            "inputs": pa.ListArray.from_arrays(np.arange(len(matrix) + 1) * matrix.shape[1], matrix.ravel()),
            "draw": _draws(records, incidents, self.seed),
        }
        named = {"vitals": readings, "labels": labels}
        return pa.table(rows), Counter({(name, why): n for name in named for why, n in named[name].items()})

    def _find(self, records: Records) -> tuple[Incidents, Counter[str]]:
        if self.settings.alert_column:
            levels = self.settings.alert_column_holds == "levels"
            held = records.readings.get(self.rules.variables[0], NO_ROWS).value
            if not np.isin(held, range(NORMAL, EMERGENCY + 1) if levels else (0, 1)).all():
                raise InputError(
                    f"alerts.alert_column: '{self.settings.alert_column}' holds values other than "
                    f"{'the levels 1 to 8' if levels else '1 and 0'}. Correct them, or alerts.alert_column_holds."
                )
        variables = list(dict.fromkeys([*self.layout.vitals, *self.rules.variables]))
        return find_incidents(records, variables, self.calendar, _hourly_labels(records))

    def _measures(self, records: Records, incidents: Incidents) -> dict[str, np.ndarray]:
        found = {measure.name: incidents.measure(measure, self.rules.carry_periods) for measure in self.rules.measures}
        return found | {limit_measure(n): self.limits.in_force(n, records, incidents) for n in self.rules.limits}

    def _label(self, records: Records, incidents: Incidents) -> Labelled:
        truth, settings = self.truth, self.settings.labels
        if truth.events:
            return from_events(truth.events, seconds_in(settings.horizon), records, incidents)
        if truth.file:
            label, counts = truth.file.label(records, incidents, self.calendar)
        elif truth.column:
            hourly = _hourly_labels(records)
            series = hourly[~np.isnan(hourly.value)] if truth.column == LABEL else NO_ROWS
            series = records.readings.get(truth.column, series)
            label, counts = from_column(truth.column, series, records, incidents, self.calendar)
        else:
            return np.full(len(incidents), UNKNOWN, np.int8), Counter()
        return np.maximum(label, 0) if settings.unlisted == "negative" else label, counts


def _hourly_labels(records: Records) -> Series:
    """A row for every hour of a `physionet2019` stay, with its label or NaN."""
    parts = [NO_ROWS]
    for code, value in HOURLY_LABELS.items():
        series = records.diagnoses.get(f"text {code}", NO_ROWS)
        parts.append(replace(series, known=series.time, value=np.full(len(series.time), value)))
    return Series(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _names_fired(rules: RuleSet, fired: Sequence[np.ndarray]) -> pa.Array:
    incident, rule = np.nonzero(np.column_stack(fired))
    offsets = np.searchsorted(incident, np.arange(len(fired[0]) + 1))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, pa.array([r.name for r in rules.rules]).take(rule)), "; ")


def _as_map(measures: Mapping[str, np.ndarray]) -> pa.Array:
    values = np.column_stack(list(measures.values()))
    incident, measure = np.nonzero(~np.isnan(values))
    names = decode(measure, list(measures)).dictionary_decode()
    return pa.MapArray.from_arrays(
        np.searchsorted(incident, np.arange(len(values) + 1)), names, values[incident, measure]
    )


def read_measures(column: pa.ChunkedArray, names: Sequence[str]) -> dict[str, np.ndarray]:
    """The `measures` column as arrays, with NaN for missing."""
    entries = column.cast(pa.list_(pa.struct([column.type.key_field, column.type.item_field])))
    keys, items = pc.list_flatten(entries).flatten()
    values = np.full((len(names) + 1, len(column)), np.nan)
    values[codes_among(keys, names), pc.list_parent_indices(entries).to_numpy()] = items.to_numpy()
    return dict(zip(names, values, strict=False))


def read_inputs(column: pa.ChunkedArray, width: int) -> np.ndarray:
    """The `inputs` column as a matrix."""
    return np.asarray(pc.list_flatten(column).to_numpy()).reshape(len(column), width)


def _draws(records: Records, incidents: Incidents, seed: int) -> np.ndarray:
    """SplitMix64 of the stay's own draw and the period, so that no partitioning changes a sample."""
    mixed = patient_draws(records.stays["stay_id"].to_pylist(), seed, "incident")[incidents.stay]
    mixed += incidents.period.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53
