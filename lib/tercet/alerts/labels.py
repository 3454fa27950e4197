"""The truth about each incident: 1, 0 or unknown. Messages give row numbers, never ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.alerts.incidents import Incidents
from tercet.alerts.periods import Calendar
from tercet.alerts.records import OUTCOME, Records, Series
from tercet.arrays import ALWAYS, NEVER, codes_among, encode, timed_key
from tercet.errors import InputError
from tercet.location import Location
from tercet.sources.reader import USED
from tercet.tabular import read_small
from tercet.tabular.times import DateOrder, parse_times

UNKNOWN = -1
NO_INCIDENT = "no incident in that period"
_TRUE = ("1", "1.0", "yes", "y", "true", "tp", "fn", "true positive", "false negative")
_FALSE = ("0", "0.0", "no", "n", "false", "fp", "tn", "false positive", "true negative")
Labelled = tuple[np.ndarray, Counter[str]]
"""Each incident's label, and what became of the rows that gave them."""


def _refuse_twins(origin: str, key: np.ndarray, label: np.ndarray, number: np.ndarray) -> None:
    order = np.argsort(key, kind="stable")
    twins = np.flatnonzero(np.diff(key[order]) == 0)
    if not len(twins):
        return
    differ = label[order[twins]] != label[order[twins + 1]]
    first, second = number[order[twins[differ.argmax()] + np.arange(2)]]
    fault = (
        "give one incident contradictory labels. Keep the right one" if differ.any() else "repeat one label. Keep one"
    )
    more = f" {len(twins):,} rows in all label an incident again." if len(twins) > 1 else ""
    raise InputError(f"{origin}: rows {first} and {second} below the header {fault}.{more}")


@dataclass(frozen=True)
class Adjudications:
    """A file of labels. `rows` has `owner` (the id in the column `by`), `moment`, `label` and `number`."""

    origin: str
    by: str
    by_period: bool
    rows: pa.Table

    @classmethod
    def read(cls, file: Location, calendar: Calendar, order: DateOrder | None) -> "Adjudications":
        table = read_small(file, ["label"], ["stay_id", "patient_id", "time", "date", "period"])

        def filled(*names: str) -> str:
            for name in names:
                if table[name].null_count < len(table):
                    return name
            raise InputError(f"{file} needs a filled column called {' or '.join(names)}, beside label.")

        def require(valid: np.ndarray, column: str, wanted: str) -> None:
            if not valid.all():
                raise InputError(f"{file}: in row {valid.argmin() + 1} below the header, {column} must be {wanted}.")

        by, when = filled("stay_id", "patient_id"), filled("time", "date", "period")
        if when == "date" and not calendar.daily and table["period"].null_count < len(table):
            when = "period"
        require(table[by].is_valid().to_numpy(), by, "filled in")
        words = pc.utf8_lower(table["label"])
        true, false = (pc.is_in(words, pa.array(known)).to_numpy() for known in (_TRUE, _FALSE))
        require(true | false | words.is_null().to_numpy(), "label", "1 or 0, yes or no, TP, FP, TN or FN, or empty")
        if when == "period":
            if by != "stay_id":
                raise InputError(f"{file}: periods count within a stay, so the file needs a stay_id column.")
            whole = pc.match_substring_regex(table[when], r"^\d{1,9}$").fill_null(False).to_numpy()
            require(whole, when, "a whole number")
            moment = key = table[when].cast(pa.int64()).to_numpy()
        else:
            times = parse_times(table[when], order, calendar.zone)
            require(times.valid, when, "a date or a time")
            require(~times.date_only | calendar.daily, when, "a date with a time, as periods are shorter than a day")
            moment = calendar.clock(times.seconds)
            key = moment // calendar.seconds if calendar.daily else moment
        label, number = np.where(true, 1, np.where(false, 0, UNKNOWN)), np.arange(len(table)) + 1
        _refuse_twins(str(file), timed_key(encode(table[by])[0], key), label, number)
        rows = pa.table({"owner": table[by], "moment": moment, "label": label, "number": number})
        return cls(str(file), by, when == "period", rows)

    def of(self, stays: pa.Table) -> "Adjudications":
        """Only the rows about these stays or their patients."""
        return replace(self, rows=self.rows.filter(pc.is_in(self.rows["owner"], stays[self.by].combine_chunks())))

    def label(self, records: Records, incidents: Incidents, calendar: Calendar) -> Labelled:
        rows = self.of(records.stays).rows
        moment, label, number = (rows[name].to_numpy() for name in ("moment", "label", "number"))
        by_stay = self.by == "stay_id"
        owner = codes_among(rows["owner"], records.stays["stay_id"].to_pylist() if by_stay else records.patient_ids)
        if self.by_period:
            row = incidents.row_of(owner, moment)
        else:
            begins = calendar.origin(records.start)[incidents.stay] + (incidents.period - 1) * calendar.seconds
            key = timed_key(incidents.stay if by_stay else records.patient[incidents.stay], begins)
            order, wanted = np.argsort(key, kind="stable"), timed_key(owner, moment)
            row = np.append(order, -1)[np.searchsorted(key[order], wanted, "right") - 1]
            row[wanted - np.append(key, 0)[row] >= calendar.seconds] = -1
        found = row >= 0
        _refuse_twins(self.origin, row[found], label[found], number[found])
        labels = np.full(len(incidents), UNKNOWN, np.int8)
        labels[row[found]] = label[found]
        return labels, Counter({USED: int(found.sum()), NO_INCIDENT: int((~found).sum())})


def from_column(name: str, series: Series, records: Records, incidents: Incidents, calendar: Calendar) -> Labelled:
    """Labels that were recorded like a measurement, at any time in the incident's period."""
    if not np.isin(series.value, (0, 1)).all():
        raise InputError(f"alerts.labels.column: '{name}' holds values other than 1 and 0. Correct them.")
    inside = series[series.stay >= 0]
    row = incidents.row_of(inside.stay, calendar.period(inside.time, records.start[inside.stay]))
    inside, row = inside[row >= 0], row[row >= 0]
    labels = np.full(len(incidents), UNKNOWN, np.int8)
    labels[row] = inside.value
    if (labels[row] != inside.value).any():
        raise InputError(
            f"alerts.labels.column: '{name}' is contradictory, being both 1 and 0 in one period. "
            "Keep one label for each period, or shorten alerts.period."
        )
    return labels, Counter({USED: len(row), NO_INCIDENT: len(series.stay) - len(row)})


def from_events(names: Sequence[str], horizon: int, records: Records, incidents: Incidents) -> Labelled:
    """1 where one of the events follows within the horizon.

    Without one it is 0, except in a stay that still lasts and has no row as late as the horizon's end. Where
    events include the stay's outcome and that is unknown, so is the label of whatever lies within reach of its end.
    """
    patient, until = records.patient[incidents.stay], incidents.time + horizon
    times = np.sort(np.concatenate([records.outcomes(name) for name in names]))
    first, stop = (np.searchsorted(times, timed_key(patient, t), "right") for t in (incidents.undecided_from, until))
    heard = np.full(len(records.patient_ids), ALWAYS)
    for series in (*records.readings.values(), *records.events.values()):
        np.maximum.at(heard, series.patient, series.time)
    undecided = records.stays["outcome"].is_null().to_numpy() & (OUTCOME in names)
    followed = np.where(records.end == NEVER, heard[records.patient], np.where(undecided, records.end - 1, NEVER))
    label = np.where(stop > first, 1, np.where(followed[incidents.stay] >= until, 0, UNKNOWN))
    return label.astype(np.int8), Counter()
