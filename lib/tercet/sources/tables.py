"""A hospital's own extract: a table of stays, and tables of measurements, events and diagnoses."""

from collections import Counter
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources.extract_cells import about, evident_decimal, stated_times
from tercet.sources.origins import LATER, Origin, open_origin, table_fingerprint, table_name
from tercet.sources.reader import Feed, Reader, Stays
from tercet.sources.stay_rows import settle_stays
from tercet.sources.tables_feeds import Conversion, at_midnight
from tercet.sources.tables_stays import order_of, read_stays
from tercet.store.workers import Workers
from tercet.study.source_tables import DiagnosesTable, MeasurementsTable, Table, TablesSource
from tercet.tabular.date_spellings import DateOrder
from tercet.tabular.headers import header_key, missing_column
from tercet.tabular.times import parse_times

_MIDNIGHTS = 10
"""So many distinct times, all at midnight, are dates that a database padded."""


@dataclass(frozen=True)
class _Opened:
    """A table of rows, with what its head shows of how it is written."""

    origin: Origin
    head: pa.Table | None
    conversion: Conversion
    order: DateOrder | None


def _has(origin: Origin, name: str) -> bool:
    """Whether a standard column is there, or may be."""
    return origin.headers is None or header_key(origin.naming.headers[name]) in map(header_key, origin.headers)


class TablesReader(Reader):
    def __init__(self, settings: TablesSource) -> None:
        self._source = settings
        self.real_dates = not settings.shifted_dates

    def fingerprint(self) -> object | None:
        prints = [table_fingerprint(table) for table in self._source.tables]
        return None if None in prints else prints

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        notes = self._check_stays(outcomes)
        if not self._source.measurements:
            raise InputError("source.measurements names no table. Give at least one.")
        for table in self._source.tables[1:]:
            notes += self._check_rows(self._open(table))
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
        head = origin.head()
        if head is None:
            return _Opened(origin, None, Conversion(table, origin.naming, source.decimal), source.date_order)
        times = [head[name] for name in ("time", "available_time") if name in head.column_names]
        numbers = [head[name] for name in head.column_names if name == "value" or name.startswith(":")]
        distinct = pc.unique(stated_times(head["time"])).drop_null()
        padded = len(distinct) >= _MIDNIGHTS and pc.all(at_midnight(distinct)).as_py()
        conversion = Conversion(table, origin.naming, source.decimal or evident_decimal(numbers), padded)
        return _Opened(origin, head, conversion, source.date_order or order_of(times))

    def _check_stays(self, outcomes: bool) -> list[str]:
        origin = self._open_stays(outcomes)
        if origin.file is None:
            return []
        rows, where = origin.naming(origin.file.read()), origin.naming.where
        stays = settle_stays(read_stays(rows, self._source, where), where).table
        if not len(stays):
            raise InputError(f"{where} holds no stay. Each needs a stay_id, a patient_id and a start before its end.")
        absent = [header for name, header in self._source.stays.columns.items() if not _has(origin, name)]
        notes = [f"{where}: mapped columns that are not there: {', '.join(absent)}."] if absent else []
        read = {"", *map(header_key, origin.naming.headers.values())}
        if unused := [header for header in origin.file.headers if header_key(header) not in read]:
            notes.append(f"{where}: columns not used unless listed in source.covariates: {', '.join(unused)}.")
        if rows["sex"].null_count < len(rows) and stays["sex"].null_count == len(stays):
            notes.append(f"{where}: no value of 'sex' is understood, so it is missing. Write female and male.")
        return notes

    def _check_rows(self, opened: _Opened) -> list[str]:
        from tercet.knowledge.values import parse  # It loads pandas, which taking a fingerprint must not.

        naming, head = opened.origin.naming, opened.head
        if head is None:
            return [] if opened.origin.headers else [f"{naming.where} is checked only once Spark has started."]
        if not len(head):
            return [f"{naming.where} has no rows."]
        ((kind, rows),) = opened.conversion.named(head).items()
        for name in ("time", "available_time"):
            if name in rows.column_names and rows[name].null_count < len(rows):
                with about(naming.where, naming.headers[name]):
                    if not parse_times(rows[name], opened.order).valid.any():
                        example = str(rows[name].drop_null()[0])[:40]
                        raise InputError(f"'{example}' is not a time. Write times like 2020-01-31 14:05.")
        if kind == "measurements" and rows["value"].type == pa.string():
            with about(naming.where, naming.headers["value"]):
                parse(rows["value"].combine_chunks(), opened.conversion.decimal)
        if opened.conversion.midnight_is_date and kind != "diagnoses" and not _has(opened.origin, "date_only"):
            return [
                f"{naming.where}: its times are at midnight, so they count as dates. A date_only column overrides this."
            ]
        return []
