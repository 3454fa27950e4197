"""A hospital's own extract: a table of stays, and tables of measurements, events and diagnoses."""

from collections import Counter
from dataclasses import dataclass

import pyarrow as pa

from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources.extract_cells import about, evident_decimal, not_a_time, stated, stated_times
from tercet.sources.origins import LATER, Origin, open_origin, table_fingerprint, table_name
from tercet.sources.people import sex_of
from tercet.sources.reader import Feed, Reader, Stays
from tercet.sources.stay_rows import settle_stays
from tercet.sources.tables_feeds import Conversion
from tercet.sources.tables_stays import order_of, read_stays, stays_order
from tercet.store.workers import Workers
from tercet.study.source_tables import DiagnosesTable, EventsTable, MeasurementsTable, Table, TablesSource
from tercet.tabular.date_spellings import DateOrder
from tercet.tabular.headers import header_key, missing_column
from tercet.tabular.times import carry_offsets, parse_times

_TIMES = ("time", "available_time")


@dataclass(frozen=True)
class _Opened:
    """A table of rows, with what its head shows of how it is written."""

    origin: Origin
    head: pa.Table | None
    conversion: Conversion
    order: DateOrder | None
    notes: list[str]


def _has(origin: Origin, name: str) -> bool:
    """Whether a standard column is there, or may be."""
    return origin.headers is None or header_key(origin.naming.headers[name]) in map(header_key, origin.headers)


def _refuse_mixed_clocks(tables: list[tuple[Origin, pa.Table | None, DateOrder | None]]) -> None:
    """Local times taken for UTC would be hours away from those that state their offset."""
    examples: dict[bool, str] = {}
    for origin, rows, order in tables:
        for name in ("start", "end", *_TIMES):
            if rows is not None and name in rows.column_names:
                for zoned in carry_offsets(stated_times(rows[name]), order):
                    examples.setdefault(zoned, f"{origin.naming.where} ('{origin.naming.headers[name]}')")
    if len(examples) == 2:
        raise InputError(
            f"{examples[True]} has times with a zone or offset, and {examples[False]} has times without. "
            "Set source.timezone to the zone of the latter, such as UTC or Europe/Paris."
        )


class TablesReader(Reader):
    def __init__(self, settings: TablesSource) -> None:
        self._source = settings
        self.real_dates = not settings.shifted_dates

    def fingerprint(self) -> object | None:
        prints = [table_fingerprint(table) for table in self._source.tables]
        return None if None in prints else prints

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        origin = self._open_stays(outcomes)
        rows = origin.naming(origin.file.read()) if origin.file else None
        notes = [] if rows is None else self._check_stays(origin, rows)
        if not self._source.measurements:
            raise InputError("source.measurements names no table. Give at least one.")
        opened = [self._open(table) for table in self._source.tables[1:]]
        notes += [note for table in opened for note in self._check_rows(table)]
        if self._source.timezone is None:
            order = self._source.date_order or (None if rows is None else stays_order(rows))
            _refuse_mixed_clocks([(origin, rows, order), *((one.origin, one.head, one.order) for one in opened)])
        return notes

    def stays(self, workers: Workers) -> Stays:
        origin = self._open_stays(outcomes=False)
        return settle_stays(read_stays(origin.read(workers), self._source, origin.naming.where), self._names()[0])

    def feeds(self, stays: pa.Table) -> list[Feed]:
        opened = map(self._open, self._source.tables[1:])
        return [
            Feed(
                name,
                table.conversion,
                table.origin.file.pieces() if table.origin.file else (),
                table.origin.frame,
                keep_unknown=True,
                decimal=table.conversion.decimal,
                date_order=table.order,
            )
            for name, table in zip(self._names()[1:], opened, strict=True)
        ]

    def _names(self) -> list[str]:
        """A distinct name for each table."""
        seen: Counter[str] = Counter()
        names = []
        for name in map(table_name, self._source.tables):
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return names

    def _open_stays(self, outcomes: bool) -> Origin:
        source = self._source
        later = {header_key(source.stays.columns.get(name, name)) for name in LATER}
        for name in source.covariates:
            if header_key(name) in later:
                raise InputError(f"source.covariates: '{name}' is not known at the start of a stay. Remove it.")
        required = ("stay_id", "patient_id", "start", *(("end", "outcome", *source.stays.columns) if outcomes else ()))
        return open_origin(source, source.stays, required, source.covariates)

    def _open(self, table: Table) -> _Opened:
        source = self._source
        if isinstance(table, DiagnosesTable):
            origin = open_origin(source, table, ("code",) if table.system else ("code", "system"))
        elif isinstance(table, MeasurementsTable) and table.wide:
            listed = () if table.wide is True else table.wide
            origin = open_origin(source, table, ("time",), listed, others=not listed)
        else:
            value = ("value",) if isinstance(table, MeasurementsTable) else ()
            origin = open_origin(source, table, ("time", "name", *value))
        if not (_has(origin, "stay_id") or _has(origin, "patient_id")):
            raise InputError(missing_column(origin.naming.where, "stay_id' or 'patient_id", origin.headers or ()))
        decimal, order, head = source.decimal, source.date_order, origin.head()
        shown = []
        if head is not None:
            names = head.column_names
            numbers = [head[name] for name in names if name == "value" or name.startswith(":")]
            if decimal is None and (decimal := evident_decimal(numbers)):
                shown.append("commas mark decimals (source.decimal)")
            if order is None and (order := order_of([head[name] for name in _TIMES if name in names])):
                shown.append(f"dates are in the order {order} (source.date_order)")
        notes = [f"{origin.naming.where}: going by its first rows, {' and '.join(shown)}."] if shown else []
        role = "events" if isinstance(table, EventsTable) else "measurements"
        alike = [other for other in source.tables if type(other) is type(table)]
        clock = role if len(alike) == 1 else f"{role} table {alike.index(table) + 1}"
        return _Opened(origin, head, Conversion(table, origin.naming, decimal, clock), order, notes)

    def _check_stays(self, origin: Origin, rows: pa.Table) -> list[str]:
        where = origin.naming.where
        stays = settle_stays(read_stays(rows, self._source, where), where).table
        if not len(stays):
            raise InputError(f"{where} holds no stay. Each needs a stay_id, a patient_id and a start before its end.")
        absent = [header for name, header in self._source.stays.columns.items() if not _has(origin, name)]
        notes = [f"{where}: mapped columns that are not there: {', '.join(absent)}."] if absent else []
        read = {"", *map(header_key, origin.naming.headers.values())}
        if unused := [header for header in origin.headers or () if header_key(header) not in read]:
            notes.append(f"{where}: columns not used unless listed in source.covariates: {', '.join(unused)}.")
        if unread := sex_of(stated(rows["sex"]).drop_null()).null_count:
            notes.append(
                f"{where}: 'sex' is neither female nor male in {unread / len(rows):.0%} of rows, and missing there."
            )
        return notes

    def _check_rows(self, opened: _Opened) -> list[str]:
        from tercet.knowledge.values import parse  # It loads pandas, which taking a fingerprint must not.

        naming, head = opened.origin.naming, opened.head
        if head is None:
            return [] if opened.origin.headers else [f"{naming.where} is checked only once Spark has started."]
        if not len(head):
            return [f"{naming.where} has no rows."]
        ((kind, rows),) = opened.conversion.named(head).items()
        for name in _TIMES:
            if name in rows.column_names and rows[name].null_count < len(rows):
                with about(naming.where, naming.headers[name]):
                    if not parse_times(rows[name], opened.order).valid.any():
                        raise not_a_time(str(rows[name].drop_null()[0]))
        if kind == "measurements" and rows["value"].type == pa.string():
            with about(naming.where, naming.headers["value"]):
                parse(rows["value"].combine_chunks(), opened.conversion.decimal)
        return opened.notes
