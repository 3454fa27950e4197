"""Stays from a MEDS event stream: between admission and discharge codes, or before the times of a label file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from tercet.sources.columns import each_distinct, is_one_of
from tercet.sources.distinct import survey_batches
from tercet.sources.meds_codes import family, parts
from tercet.sources.people import outcome_of
from tercet.store.workers import Outputs
from tercet.tabular.cells import as_text
from tercet.tabular.table import TablePiece
from tercet.tabular.times import DAY, parse_times

ICU, HOSPITAL = ("ICU_ADMISSION", "ICU_DISCHARGE"), ("HOSPITAL_ADMISSION", "HOSPITAL_DISCHARGE")
BIRTH, DEATH, SEX, RACE = "MEDS_BIRTH", "MEDS_DEATH", ("GENDER", "SEX"), "RACE"
EXTRA_COLUMNS = ("icustay_id", "hadm_id", "race")
"""Not in the standard, but used where an ETL has kept them."""


class Marker(NamedTuple):
    """A row that describes a patient or a stay."""

    family: str
    time: int | None
    detail: str | None
    icustay_id: str | None
    hadm_id: str | None
    race: str | None


def find_markers(families: Sequence[str], piece: TablePiece) -> Outputs:
    """Yields the `markers`."""
    for rows in survey_batches(piece):
        own, times = each_distinct(rows["code"], family, pa.string()), parse_times(rows["time"])
        keep = is_one_of(own, map(str.lower, families))
        found = rows.filter(keep)
        columns = {
            "subject_id": as_text(found["subject_id"]),
            "family": own.filter(keep),
            "time": pa.chunked_array([pa.array(times.seconds, mask=~times.valid)]).filter(keep),
            "detail": each_distinct(found["code"], lambda code: [*parts(code), None][1], pa.string()),
        }
        yield "markers", pa.table(columns | {name: as_text(found[name]) for name in EXTRA_COLUMNS})


class Patient:
    """One subject's markers, in order of time."""

    def __init__(self) -> None:
        self.markers: dict[str, list[Marker]] = defaultdict(list)

    def timed(self, name: str) -> list[tuple[int, Marker]]:
        return [(marker.time, marker) for marker in self.markers[name] if marker.time is not None]

    def first_time(self, name: str) -> int | None:
        return next((time for time, _ in self.timed(name)), None)

    def death(self) -> int | None:
        """A death at midnight is a date, and counts at that day's end."""
        time = self.first_time(DEATH)
        return time + DAY - 1 if time is not None and time % DAY == 0 else time

    def facts(self, start: int, admission_id: str | None = None) -> dict[str, Any]:
        admitted = [marker for time, marker in self.timed(HOSPITAL[0]) if time <= start]
        admitted += [marker for marker in self.markers[HOSPITAL[0]] if admission_id and marker.hadm_id == admission_id]
        races = [*(marker.detail for marker in self.markers[RACE]), *(marker.race for marker in reversed(admitted))]
        return {
            "birth": self.first_time(BIRTH),
            "death_time": self.death(),
            "sex": next((marker.detail for name in SEX for marker in self.markers[name]), None),
            "race": next(filter(None, races), None),
        }

    def closing(self, name: str, start: int, column: str, opening: Marker) -> Marker | None:
        """The marker that ends what began at `start`: the one with the same id, or else the next."""
        own, timed = getattr(opening, column), self.timed(name)
        if own and any(getattr(marker, column) for _, marker in timed):
            return next((marker for _, marker in timed if getattr(marker, column) == own), None)
        later = next((marker for time, marker in timed if time > start), None)
        return later or next((marker for time, marker in timed if time == start), None)

    def outcome(self, discharge: Marker | None) -> int | None:
        """Death by the hospital discharge. One dated that same day counts unless the patient went somewhere."""
        if discharge is None or discharge.time is None:
            return None
        destination, stated, latest = (discharge.detail or "UNK").upper(), self.first_time(DEATH), self.death()
        if re.search("DIED|DEAD|DEATH|EXPIRED|DECEASED", destination):
            return 1
        death = stated if destination == "UNK" else latest
        return int(death is not None and death <= discharge.time + (DAY - 1) * (discharge.time % DAY == 0))


def patients(markers: pa.Table) -> dict[str, Patient]:
    found: dict[str, Patient] = defaultdict(Patient)
    order = [(name, "ascending") for name in ("time", "detail", *EXTRA_COLUMNS)]
    for row in markers.sort_by(order).to_pylist():
        found[row.pop("subject_id")].markers[row["family"]].append(Marker(**row))
    return found


def _end(start: int, closing: Marker | None) -> int | None:
    """A stay that begins and ends at midnight is known by its dates, and lasts to its last day's end."""
    if closing is None or closing.time is None:
        return None
    return closing.time + (DAY - 1) * (start % DAY == closing.time % DAY == 0)


def admissions(people: dict[str, Patient], codes: tuple[str, str]) -> Iterator[dict[str, Any]]:
    """One stay for each marker of the first of the two families."""
    id_column = "hadm_id" if codes == HOSPITAL else "icustay_id"
    for subject, patient in people.items():
        for opening in patient.markers[codes[0]]:
            if opening.time is None:
                yield {"stay_id": subject, "patient_id": subject}
                continue
            closing = patient.closing(codes[1], opening.time, id_column, opening)
            in_hospital = patient.markers[HOSPITAL[0]] or patient.markers[HOSPITAL[1]]
            discharge = patient.closing(HOSPITAL[1], opening.time, "hadm_id", opening) if in_hospital else closing
            if discharge and not in_hospital:  # What follows the code of a unit's discharge is no destination.
                discharge = discharge._replace(detail=None)
            yield {
                "stay_id": getattr(opening, id_column) or _made_id(subject, opening.time),
                "patient_id": subject,
                "admission_id": opening.hadm_id,
                "start": opening.time,
                "end": _end(opening.time, closing),
                "outcome": patient.outcome(discharge),
                "ward": opening.detail if codes == ICU else None,
                "moved": closing.detail != opening.detail if closing and closing.detail and codes == ICU else None,
                **patient.facts(opening.time, opening.hadm_id),
            }


def windows(people: dict[str, Patient], labels: pa.Table, seconds: int) -> Iterator[dict[str, Any]]:
    """One stay for each label, ending at its prediction time, so that nothing later can be an input.

    A row is in one stay only. So a window that overlaps an earlier one is marked to be left out: otherwise it
    would take the earlier one's readings, and their absence would give away that the patient lived on.
    """
    times = parse_times(labels["prediction_time"])
    ends = pa.array(times.seconds, mask=~times.valid)
    rows = pa.table(
        {"subject": as_text(labels["subject_id"]), "end": ends, "outcome": outcome_of(labels["boolean_value"])}
    )
    taken: dict[str, int] = {}
    for row in rows.sort_by([("end", "ascending"), ("outcome", "ascending")]).to_pylist():
        subject, end = row["subject"], row["end"]
        if end is None:
            yield {"stay_id": subject, "patient_id": subject}
        elif end - seconds < taken.get(subject, end - seconds):
            yield {"overlaps": True}
        else:
            taken[subject] = end
            stay = {"stay_id": _made_id(subject, end), "patient_id": subject, "start": end - seconds, "end": end}
            yield stay | {"outcome": row["outcome"]} | people[subject].facts(end)


def _made_id(subject: str, time: int) -> str:
    return f"{subject}@{pa.scalar(time, pa.timestamp('s')).as_py().isoformat()}"
