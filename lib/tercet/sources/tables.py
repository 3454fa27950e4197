"""A hospital's own extract: a table of stays, and tables of measurements, events and diagnoses."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

import pyarrow as pa

from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources import tables_feeds, tables_oddities, tables_stays
from tercet.sources.conventions import Conventions, Evidence, choose_conventions, two_way_number, two_ways
from tercet.sources.extract_cells import about, not_a_time, stated, stated_times
from tercet.sources.origins import LATER, Naming, Origin, open_origin, table_fingerprint, table_name
from tercet.sources.people import sex_of
from tercet.sources.reader import Feed, Reader, StayFeed, Stays
from tercet.sources.stay_rows import usable_stays
from tercet.sources.tables_feeds import TableConverter, number_columns
from tercet.sources.tables_headers import looks_like, names_death
from tercet.sources.tables_offsets import Starts
from tercet.store.workers import Workers
from tercet.study.source_tables import DiagnosesTable, MeasurementsTable, StaysTable, TableSettings, TablesSource
from tercet.tabular.date_spellings import DateOrder
from tercet.tabular.frames import UTC_NAMES
from tercet.tabular.headers import alike_columns, header_key, missing_column
from tercet.tabular.times import carry_offsets, parse_times

MANY_STAYS = 200_000
"""From this many on, tasks read them, and the driver sees only these first ones."""
_STAYS = "stays"
_DEATH_WORDS = "(?i)died|dead|deceased|expired|alive|survived"


@dataclass(frozen=True)
class _Opened:
    """A table, with the stays up to `MANY_STAYS` or the head of any other, where they can be read without Spark."""

    table: TableSettings
    origin: Origin
    rows: pa.Table | None

    @property
    def time_unit(self) -> str | None:
        return getattr(self.table, "time_unit", None)

    @property
    def times(self) -> dict[str, pa.ChunkedArray]:
        """The columns of dates and times, which offsets are not."""
        if self.rows is None:
            return {}
        names = ("start",) if self.time_unit else (*tables_stays.TIMES, *tables_feeds.TIMES)
        return {name: self.rows[name] for name in names if name in self.rows.column_names}

    @property
    def numbers(self) -> list[pa.ChunkedArray]:
        return [] if self.rows is None else number_columns(self.rows, self.table)

    @cached_property
    def evidence(self) -> Evidence:
        typed = self.origin.file is not None and self.origin.file.is_workbook
        return Evidence.of(self.numbers, self.times.values(), typed=typed)


def _clocks_in(naming: Naming, times: Mapping[str, pa.ChunkedArray], order: DateOrder | None) -> dict[bool, str]:
    """A column whose times state their offset, and one whose times do not, where there is such."""
    examples: dict[bool, str] = {}
    for name, column in times.items():
        with about(naming.where, naming.headers[name]):
            for zoned in carry_offsets(stated_times(column), order):
                examples.setdefault(zoned, f"{naming.where} ('{naming.headers[name]}')")
    return examples


def _clocks(tables: list[tuple[_Opened, DateOrder | None]]) -> dict[bool, str]:
    """The same, from the first of the tables that has each."""
    found = (_clocks_in(opened.origin.naming, opened.times, order) for opened, order in reversed(tables))
    return {zoned: column for examples in found for zoned, column in examples.items()}


def _refuse_mixed_clocks(examples: Mapping[bool, str]) -> None:
    """Local times taken for UTC would be hours away from those that state their offset."""
    if len(examples) == 2:
        raise InputError(
            f"{examples[True]} has times with a zone or offset. {examples[False]} has times without. "
            "Set source.timezone to the zone of the latter, such as UTC or Europe/Paris."
        )


def _converted(
    source: TablesSource, naming: Naming, conventions: Conventions, clocks: dict[bool, str], batch: pa.Table
) -> pa.Table:
    """A batch of many stays. `clocks` are those of the first ones."""
    rows = naming(batch)
    if source.timezone is None:
        own = _clocks_in(naming, {name: rows[name] for name in tables_stays.TIMES}, conventions.date_order)
        _refuse_mixed_clocks(own | clocks)
    return tables_stays.read_stays(rows, source, conventions, naming.where)


def _settled(name: str, zone: str | None, outcome_is_death: bool, stays: pa.Table) -> Stays:
    return tables_oddities.with_oddities(usable_stays(stays, name, zone), name, outcome_is_death=outcome_is_death)


class TablesReader(Reader):
    whole_hospital = False
    remedies = MappingProxyType({**tables_oddities.REMEDIES, **tables_feeds.REMEDIES})

    def __init__(self, settings: TablesSource, saved: Mapping[str, Conventions] | None = None) -> None:
        self._source, self._saved = settings, saved or {}

    @property
    def real_dates(self) -> bool:  # type: ignore[override]
        stays = self._opened[_STAYS].rows if self._source.stays.time_unit else None
        return not self._source.shifted_dates and (stays is None or not tables_stays.is_undated(stays["start"]))

    def conventions(self) -> dict[str, Any]:
        return {role: asdict(conventions) for role, conventions in self._conventions().items()}

    def following(self, conventions: Mapping[str, Any]) -> "TablesReader":
        return TablesReader(self._source, {role: Conventions(**saved) for role, saved in conventions.items()})

    def fingerprint(self) -> object | None:
        prints = [table_fingerprint(table) for table in self._source.tables]
        return None if None in prints else prints

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        if outcomes:
            self._origin(self._source.stays, outcomes=True)
        if not self._source.measurements:
            raise InputError("source.measurements names no table. Give at least one.")
        notes = []
        tables = self._with_conventions()
        for role, (opened, conventions) in tables.items():
            notes += self._check_conventions(opened, conventions)
            if role != _STAYS:
                notes += self._check_rows(opened, TableConverter(opened.table, opened.origin.naming, conventions, role))
            elif opened.rows is not None:
                notes += self._check_stays(opened.origin, opened.rows, conventions)
        if self._source.timezone is None:
            _refuse_mixed_clocks(_clocks([(opened, conventions.date_order) for opened, conventions in tables.values()]))
        return notes

    def check_clock(self, times: pa.ChunkedArray, order: DateOrder | None, where: str) -> None:
        if self._source.timezone:
            return
        given = carry_offsets(times, order)
        # Tercet's own tables, and exports of them, label a source's plain times as UTC. Those may come back.
        if not (pa.types.is_timestamp(times.type) and times.type.tz not in UTC_NAMES):
            given.discard(True)
        _refuse_mixed_clocks(dict.fromkeys(given, where) | _clocks([(self._opened[_STAYS], order)]))

    @property
    def _most_stays(self) -> int | None:
        """Offsets count from their stay's start, so then the driver needs all stays."""
        return None if any(getattr(table, "time_unit", None) for table in self._source.tables) else MANY_STAYS

    def _first_stays(self, workers: Workers) -> tuple[Origin, pa.Table, Conventions]:
        if (opened := self._opened[_STAYS]).rows is None:
            self._opened[_STAYS] = replace(opened, rows=opened.origin.read(workers, self._most_stays))
        opened, conventions = self._with_conventions()[_STAYS]
        assert opened.rows is not None
        return opened.origin, opened.rows, conventions

    def _settle(self, origin: Origin, first: pa.Table) -> Callable[[pa.Table], Stays]:
        words = " ".join(stated(first["outcome"]).drop_null().unique().to_pylist())
        is_death = names_death(origin.naming.headers["outcome"]) or bool(re.search(_DEATH_WORDS, words))
        return partial(_settled, self._names()[0], self._source.timezone, is_death)

    def stays(self, workers: Workers) -> Stays:
        origin, first, conventions = self._first_stays(workers)
        rows = origin.read(workers) if len(first) == self._most_stays else first
        stays = tables_stays.read_stays(rows, self._source, conventions, origin.naming.where)
        return self._settle(origin, first)(stays)

    def stay_feed(self, workers: Workers) -> StayFeed | None:
        origin, first, conventions = self._first_stays(workers)
        if len(first) != self._most_stays:
            return None
        clocks = _clocks([(self._opened[_STAYS], conventions.date_order)])
        convert = partial(_converted, self._source, origin.naming, conventions, clocks)
        return StayFeed(convert, self._settle(origin, first), origin.file.pieces() if origin.file else (), origin.frame)

    def feeds(self, stays: pa.Table) -> list[Feed]:
        feeds = []
        for name, (role, (opened, conventions)) in zip(self._names(), self._with_conventions().items(), strict=True):
            if role == _STAYS:
                continue
            origin, starts = opened.origin, Starts.of(stays) if opened.time_unit else None
            doubts = self._doubts_points(opened, conventions)
            feed = Feed(
                name,
                TableConverter(opened.table, origin.naming, conventions, role, doubts, starts),
                origin.file.pieces() if origin.file else (),
                origin.frame,
                keep_unknown=True,
                midnight_is_date=False if opened.time_unit else getattr(opened.table, "midnight_is_date", None),
                required=not isinstance(opened.table, DiagnosesTable),
                decimal=conventions.mark,
                date_order=conventions.date_order,
            )
            feeds.append(feed)
        return feeds

    def _names(self) -> list[str]:
        """A distinct name for each table."""
        seen: Counter[str] = Counter()
        names = []
        for name in map(table_name, self._source.tables):
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return names

    def _origin(self, table: TableSettings, *, outcomes: bool = False, decimal: str | None = None) -> Origin:
        source = self._source
        required: tuple[str, ...] = ("time", "name")
        extra: tuple[str, ...] = ()
        others = False
        if isinstance(table, StaysTable):
            later = {header_key(table.columns.get(name, name)) for name in LATER}
            for name in source.covariates:
                if header_key(name) in later:
                    raise InputError(f"source.covariates: '{name}' is not known at the start of a stay. Remove it.")
            required = ("stay_id", "patient_id", *(() if table.time_unit else ("start",)))
            required, extra = (*required, *(("end", "outcome", *table.columns) if outcomes else ())), source.covariates
        elif isinstance(table, DiagnosesTable):
            required = ("code",) if table.system else ("code", "system")
        elif isinstance(table, MeasurementsTable) and table.wide:
            required, extra, others = ("time",), () if table.wide is True else table.wide, table.wide is True
        elif isinstance(table, MeasurementsTable):
            required = ("time", "value")
        origin = open_origin(source, table, required, extra, others=others, decimal=decimal or source.decimal)
        where, headers = origin.naming.where, origin.headers or ()
        if not (origin.has("stay_id") or origin.has("patient_id")):
            raise InputError(missing_column(where, "stay_id' or 'patient_id", headers))
        if "value" in required and not (origin.has("name") or origin.has("loinc")):
            raise InputError(missing_column(where, "name", headers))
        keys = Counter(map(header_key, origin.unread))
        if others and (alike := [header for header in origin.unread if keys[header_key(header)] > 1]):
            raise InputError(alike_columns(where, alike))
        return origin

    def _open(self, table: TableSettings, decimal: str | None = None) -> _Opened:
        origin = self._origin(table, decimal=decimal)
        if isinstance(table, StaysTable) and origin.file:
            return _Opened(table, origin, origin.naming(origin.file.read(self._most_stays)))
        return _Opened(table, origin, origin.head())

    @cached_property
    def _opened(self) -> dict[str, _Opened]:
        """Each table under the name that it has in a saved model, whatever its file is called in new data."""
        opened = {_STAYS: self._open(self._source.stays)}
        for role in ("measurements", "events", "diagnoses"):
            tables = getattr(self._source, role)
            for number, table in enumerate(tables, 1):
                opened[role if len(tables) == 1 else f"{role} table {number}"] = self._open(table)
        return opened

    def _conventions(self) -> dict[str, Conventions]:
        declared = Conventions.declared(self._source.decimal, self._source.date_order)
        return choose_conventions({role: one.evidence for role, one in self._opened.items()}, declared, self._saved)

    def _with_conventions(self) -> dict[str, tuple[_Opened, Conventions]]:
        """A workbook is opened again if its cells of numbers turn out to need decimal commas."""
        tables = {}
        for role, conventions in self._conventions().items():
            opened = self._opened[role]
            again = opened.evidence.typed and conventions.decimal == "," and not self._source.decimal
            tables[role] = (self._open(opened.table, ",") if again else opened, conventions)
        return tables

    def _doubts_points(self, opened: _Opened, conventions: Conventions) -> bool:
        """Whether there is cause to think that 11.224 is thousands, and nothing that settles it."""
        file = opened.origin.file
        commas_elsewhere = any("," in one.evidence.decimals for one in self._opened.values())
        is_open = conventions.decimal is None and not opened.evidence.typed
        return is_open and (commas_elsewhere or (file is not None and file.has_semicolons))

    def _check_conventions(self, opened: _Opened, conventions: Conventions) -> list[str]:
        where, own, either = opened.origin.naming.where, opened.evidence, two_way_number(opened.numbers)
        if either and self._doubts_points(opened, conventions):
            raise InputError(f"{where}: {two_ways(either)}")
        shown = []
        if not self._source.decimal and own.decimals == {","}:
            shown.append("commas mark decimals (source.decimal)")
        if not self._source.date_order and len(own.orders) == 1:
            shown.append(f"dates are in the order {conventions.date_order} (source.date_order)")
        notes = [f"{where}: going by its first rows, {' and '.join(shown)}."] if shown else []
        if either and not (self._source.decimal or own.typed or conventions.decimal == "."):
            marks = (
                "thousands, as commas mark decimals" if conventions.decimal else "decimals, though nothing proves it"
            )
            notes.append(f"{where}: the point in '{either}' is taken to mark {marks}. Set source.decimal to settle it.")
        return notes

    def _check_stays(self, origin: Origin, rows: pa.Table, conventions: Conventions) -> list[str]:
        where = origin.naming.where
        read = tables_stays.read_stays(rows, self._source, conventions, where)
        stays = usable_stays(read, where, self._source.timezone).table
        if not len(stays) and len(rows) != self._most_stays:
            raise InputError(f"{where} holds no stay. Each needs a stay_id, a patient_id and a start before its end.")
        absent = [header for name, header in self._source.stays.columns.items() if not origin.has(name)]
        notes = [f"{where}: mapped columns that are not there: {', '.join(absent)}."] if absent else []
        if unused := origin.unread:
            notes.append(f"{where}: columns not used unless listed in source.covariates: {', '.join(unused)}.")
        if unread := sex_of(stated(rows["sex"]).drop_null()).null_count:
            notes.append(
                f"{where}: 'sex' is neither female nor male in {unread / len(rows):.0%} of rows, and missing there."
            )
        return notes

    def _check_rows(self, opened: _Opened, conversion: TableConverter) -> list[str]:
        from tercet.knowledge.values import parse  # It loads pandas, which taking a fingerprint must not.

        naming, head = opened.origin.naming, opened.rows
        if head is None:
            return [] if opened.origin.headers else [f"{naming.where} is checked only once Spark has started."]
        if not len(head):
            return [f"{naming.where} has no rows."]
        ((kind, rows),) = conversion.named(head).items()
        for name in tables_feeds.TIMES:
            if name in rows.column_names and len(given := stated(head[name]).drop_null()):
                with about(naming.where, naming.headers[name]):
                    if parse_times(rows[name], conversion.conventions.date_order).valid.any():
                        continue
                    if opened.time_unit:
                        raise InputError(f"'{given[0]}' is not a number of {opened.time_unit}. Remove time_unit.")
                    raise not_a_time(str(given[0]))
        if kind != "measurements":
            return []
        if rows["value"].type == pa.string():
            with about(naming.where, naming.headers["value"]):
                parse(rows["value"].combine_chunks(), conversion.conventions.mark)
        known = [header for header in opened.origin.unread if looks_like("available_time", header)]
        if known and not opened.origin.has("available_time"):
            return [
                f"{naming.where}: '{known[0]}' may say when each result was known, and is not read, so a result that "
                "came after the cutoff can be an input. Name it as available_time under the table's `columns`."
            ]
        return []
