"""OMOP visits as stays, with death during the visit as the outcome."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.sources.columns import all_text, each_distinct, is_one_of, is_set, look_up
from tercet.sources.distinct import describe
from tercet.sources.omop_tables import has_clock_time
from tercet.sources.people import age_at, race_of, sex_of
from tercet.sources.reader import Stays
from tercet.sources.stay_rows import count_joined, settle_stays
from tercet.tabular import TableFile
from tercet.tabular.table import TablePiece
from tercet.tabular.times import DAY, parse_times

DISCHARGE_COLUMNS = ("discharged_to_concept_id", "discharge_to_concept_id")
"""As 5.4 and 5.3 spell it."""
_DIED = "4216643"
_HISPANIC = "38003563"
_SEXES = {"8507": "male", "8532": "female"}
_RACES = {"8527": "white", "8516": "black", "8515": "asian", "8657": "other", "8557": "other"}


class _Moments(NamedTuple):
    time: pa.Array
    day: np.ndarray
    """Days since 1970 on the source's own calendar; NaN where unknown."""


def _moments(
    rows: pa.Table, stem: str, zone: str | None, *, day_end: bool, real: np.ndarray | bool = False
) -> _Moments:
    """The datetime, unless it is a midnight not known to be `real`; then the first or last second of the date."""
    stated = rows[f"{stem}_datetime"]
    date, wall = parse_times(rows[f"{stem}_date"]), parse_times(stated)
    day = np.where(date.valid, date.seconds // DAY, np.where(wall.valid, wall.seconds // DAY, np.nan))
    edge = pa.array((np.nan_to_num(day) * DAY + day_end * (DAY - 1)).astype(np.int64), mask=np.isnan(day))
    timed = wall.valid & ~wall.date_only & (has_clock_time(stated) | real)
    exact, rough = (parse_times(times, None, zone).timestamps("UTC") for times in (stated, edge.cast("timestamp[s]")))
    return _Moments(pc.if_else(timed, exact, rough), day)


def _birth(year: str | None, month: str | None, day: str | None) -> tuple[str | None]:
    """With only a year, its middle is the least wrong."""
    return (year and f"{year}-{month or '7':0>2}-{day or '1':0>2}",)


def _people(person: pa.Table, start: pa.Array) -> dict[str, pa.Array]:
    parts = [person[f"{part}_of_birth"] for part in ("year", "month", "day")]
    built = describe(parts, _birth, ["date"])["date"]
    birth = pc.coalesce(*(parse_times(column).timestamps() for column in (person["birth_datetime"], built)))
    sex = each_distinct(person["gender_concept_id"], _SEXES.get, pa.string())
    race = each_distinct(person["race_concept_id"], _RACES.get, pa.string())
    hispanic = is_one_of(person["ethnicity_concept_id"], [_HISPANIC])
    return {
        "age": age_at(birth, start),
        "sex": pc.coalesce(sex, sex_of(person["gender_source_value"])),
        "race": pc.if_else(hispanic, "hispanic", pc.coalesce(race, race_of(person["race_source_value"]))),
    }


def _outcome(visits: pa.Table, last_day: np.ndarray, death_day: np.ndarray, has_deaths: bool) -> pa.Array:
    """A visit that has not ended, or whose discharge and death record disagree, has none."""
    discharge = pc.coalesce(*(visits[name] for name in DISCHARGE_COLUMNS))
    said_dead, stated = is_one_of(discharge, [_DIED]).to_numpy(), is_set(discharge).to_numpy()
    died_by_end = death_day <= last_day
    unknown = np.isnan(last_day) | np.where(stated, died_by_end, not has_deaths)
    return pa.array((said_dead | died_by_end).astype(np.int32), mask=unknown & ~said_dead)


def read_stays(
    visits: TableFile, people: pa.Table, deaths: pa.Table | None, concepts: Iterable[int], zone: str | None
) -> Stays:
    """Most visits are no stays, so they are sifted a batch at a time."""
    wanted, kept, others = list(map(str, concepts)), [all_text(visits.head().slice(0, 0))], 0
    for batch in map(all_text, TablePiece(visits.files, visits.names).batches()):
        kept.append(batch.filter(is_one_of(batch["visit_concept_id"], wanted)))
        others += len(batch) - len(kept[-1])
    rows = pa.concat_tables(kept, promote_options="permissive")
    start = _moments(rows, "visit_start", zone, day_end=False).time
    end = _moments(rows, "visit_end", zone, day_end=True, real=has_clock_time(rows["visit_start_datetime"]))
    death_time, death_day = pa.nulls(len(rows), end.time.type), np.full(len(rows), np.nan)
    if deaths is not None:
        death = _moments(deaths, "death", zone, day_end=True)
        known = pa.table({"person_id": deaths["person_id"], "time": death.time, "day": death.day}).sort_by("time")
        own = look_up(rows["person_id"], known["person_id"], known)
        death_time, death_day = own["time"], own["day"].to_numpy()
    table = {
        "stay_id": rows["visit_occurrence_id"],
        "patient_id": rows["person_id"],
        "start": start,
        "end": end.time,
        "outcome": _outcome(rows, end.day, death_day, deaths is not None),
        "death_time": death_time,
        "site": rows["care_site_id"],
        **_people(look_up(rows["person_id"], people["person_id"], people), start),
    }
    stays = settle_stays(pa.table(table), "visit_occurrence")
    stays.rows.update(+Counter({("visit_occurrence", "not in source.visit_concepts"): others}))
    for name, described in (("person", people), ("death", deaths)):
        if described is not None:
            stays.rows.update(count_joined(name, described["person_id"], stays.table["patient_id"]))
    return stays
