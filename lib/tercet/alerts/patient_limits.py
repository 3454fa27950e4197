"""Patients' own limits, which replace a rule's threshold from the time that they were set."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tercet.alerts.incidents import Incidents
from tercet.alerts.quantities import read_quantity
from tercet.alerts.records import Records, Series, at
from tercet.alerts.rules import RuleSet
from tercet.arrays import ALWAYS, codes_among, timed_key
from tercet.days import day_end
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.location import Location
from tercet.study.section import nearest
from tercet.tabular import read_small
from tercet.tabular.times import DateOrder, parse_times

_SCHEMA = pa.schema({"patient_id": pa.string(), "limit": pa.string(), "since": pa.int64(), "value": pa.float64()})


@dataclass(frozen=True)
class PatientLimits:
    """Values are in the concept's unit."""

    rows: pa.Table

    @classmethod
    def none(cls) -> "PatientLimits":
        return cls(_SCHEMA.empty_table())

    @classmethod
    def read(
        cls, file: Location, rules: RuleSet, dictionary: Dictionary, order: DateOrder | None, zone: str | None
    ) -> "PatientLimits":
        table = read_small(file, ["patient_id", "limit", "value"], ["unit", "from"])
        times = parse_times(table["from"], order, zone)
        # A limit that has only a date may have been set in answer to that day's alert.
        since = np.where(times.valid, np.where(times.date_only, day_end(times.seconds, zone), times.seconds), ALWAYS)
        checks = rules.limits
        values: dict[tuple[str, str, int], float] = {}
        for place, row in enumerate(table.to_pylist()):
            try:
                if not (row["patient_id"] and row["limit"] and row["value"]):
                    raise ValueError("patient_id, limit and value must all be filled in.")
                if row["limit"] not in checks:
                    hint = nearest(row["limit"], checks) if checks else "Add it to a rule."
                    raise ValueError(f"no rule has the patient_limit '{row['limit']}'. {hint}")
                if row["from"] and not times.valid[place]:
                    raise ValueError("`from` is not a date or a time.")
                if (key := (row["patient_id"], row["limit"], int(since[place]))) in values:
                    raise ValueError("an earlier row sets the same limit from the same time. Keep one.")
                measure = checks[row["limit"]].measure
                text, concept = f"{row['value']} {row['unit'] or ''}".strip(), dictionary.concepts[measure.variable]
                quantity = read_quantity(text, concept, change=bool(measure.periods))
            except ValueError as error:
                raise InputError(f"{file}, row {place + 1} below the header: {error}") from None
            values[key] = quantity.value * quantity.factor + quantity.offset
        rows = [dict(zip(_SCHEMA.names, (*key, value), strict=True)) for key, value in values.items()]
        return cls(pa.Table.from_pylist(rows, _SCHEMA))

    def in_force(self, name: str, records: Records, incidents: Incidents) -> np.ndarray:
        """The limit for each incident, or NaN."""
        patient, since = codes_among(self.rows["patient_id"], records.patient_ids), self.rows["since"].to_numpy()
        own = np.flatnonzero((patient >= 0) & (codes_among(self.rows["limit"], [name]) == 0))
        own = own[np.argsort(timed_key(patient[own], since[own]))]
        series = Series(patient, patient, since, since, since == ALWAYS, self.rows["value"].to_numpy())[own]
        return at(series.value, series.latest(records.patient[incidents.stay], incidents.opened))
