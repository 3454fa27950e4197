"""Which file of an extract is which table, and which header is which column. A person checks the result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.sources.columns import numbers
from tercet.sources.extract_cells import stated
from tercet.sources.origins import delta_headers, is_delta
from tercet.sources.proposal import quoted
from tercet.study.source_tables import DiagnosesTable, EventsTable, MeasurementsTable, StaysTable
from tercet.tabular import Dialect, open_table
from tercet.tabular.headers import header_key
from tercet.tabular.streams import is_hidden
from tercet.tabular.table import SUFFIXES
from tercet.tabular.workbook import sheet_names

_WHEN = "(datetime|date|time|dt|dttm|ts|timestamp|at|on)"
_NUMBER = "(id|no|nr|num|number|key)?"
# Patterns over header keys, the likeliest first.
_HEADERS = {
    "stay_id": [f"(icu|unit|patientunit)?stay{_NUMBER}", f"(encounter|enc|visit|episode|case|hadm|admission){_NUMBER}"],
    "patient_id": [f"(patient|pat|pt|subject|person){_NUMBER}|mrn|pid|uniquepid"],
    "start": [f"(icu|stay)?(start|begin|in){_WHEN}?", f"(icu|hosp)?(adm|admit|admitted|admission|arrival){_WHEN}?"],
    "end": [f"(icu|stay)?(end|stop|out){_WHEN}?", f"(icu|hosp)?(dis|disch|discharged?){_WHEN}?"],
    "outcome": ["label|target|(in)?(hospital)?(death|died|mortality|expired?|deceased)(inhospital|flag)?"],
    "death_time": [f"(death|died){_WHEN}|(date|time)ofdeath|dod"],
    "age": ["age(years|atadmission|yrs)?"],
    "sex": ["gender"],
    "race": ["ethnicity"],
    "site": [f"(hospital|facility|centre|center){_NUMBER}"],
    "ward": ["unit|careunit|department"],
    "available_time": [f"(result|resulted|store|stored|reported|verified|available|entered){_WHEN}"],
    "time": [
        f"(chart|collect|collected|collection|drawn?|sample|specimen|taken|measured|measurement|observation){_WHEN}",
        f"(event|given|admin|administered|administration|start|order|ordered|performed|lab|test)?{_WHEN}",
        "collected|drawn|taken|given|when",
    ],
    "name": [
        "(lab|test|labtest|analyte|component|parameter|variable|measurement|item|drug|medication|med|procedure|event)"
        "(name|label)?",
        "label|description|concept|code",
    ],
    "value": ["(result|lab|test|numeric)?(value|result)|val|reading", "valuenum"],
    "unit": ["units|(value|result)?(uom|units?)"],
    "kind": ["(event)?(type|category)"],
    "route": ["routeofadministration"],
    "code": [r"(icd|dx|diagnosis)\d*(cm)?(code)?"],
    "system": ["icdversion|codesystem|codingsystem|vocabulary"],
}
_ROLES = {  # Standard columns, the required ones, and what the file may be called.
    "stays": (
        StaysTable.COLUMNS,
        ("stay_id", "patient_id", "start", "end", "outcome"),
        "stay|admis|encount|visit|cohort",
    ),
    "diagnoses": (DiagnosesTable.COLUMNS, ("code",), "diagnos|icd|condition"),
    "events": (EventsTable.COLUMNS, ("time", "name"), "^events?$|drug|medic|meds|prescri|proced|order|treatment"),
    "measurements": (MeasurementsTable.COLUMNS, ("time", "name", "value"), "measur|lab|vital|result|observ|chart"),
}
_OPTIONS = [
    "# timezone: Europe/Paris   # where times are local, so that hours are right across clock changes",
    "# date_order: dmy          # needed only where a date such as 03/04/2020 could mean either",
    '# decimal: ","             # needed only where a number such as 1,200 could mean either',
    "# encoding: cp1252         # for text files that are not UTF-8",
]


def match_headers(role: str, headers: tuple[str, ...]) -> dict[str, str]:
    """The header proposed for each standard column. No header is used twice."""
    free = {header_key(header): header.strip() for header in headers}
    columns = _ROLES[role][0]
    found = {name: free.pop(header_key(name)) for name in columns if header_key(name) in free}
    for name, patterns in _HEADERS.items():
        matches = (key for pattern in patterns for key in free if re.fullmatch(pattern, key))
        if name in columns and name not in found and (key := next(matches, None)):
            found[name] = free.pop(key)
    return found


@dataclass
class _Found:
    """A table in the data, and what it is taken for."""

    location: Location
    sheet: str | None
    headers: tuple[str, ...]
    head: pa.Table | None
    role: str | None = None
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return (self.sheet or self.location.name.partition(".")[0]).lower()

    @property
    def rest(self) -> list[str]:
        return [name for name in map(str.strip, self.headers) if name and name not in self.columns.values()]

    @property
    def numeric_rest(self) -> list[str]:
        """The remaining columns that may be measurements."""
        rest = [name for name in self.rest if not re.search(r"(^|[_ ])(id|row|index)$", name.lower())]
        return [name for name in rest if self.head is None or _holds_numbers(self.head[name])]

    def fits(self, role: str) -> bool:
        found = match_headers(role, self.headers)
        return all(name in found for name in _ROLES[role][1]) and bool({"stay_id", "patient_id"} & set(found))


def _holds_numbers(column: pa.ChunkedArray) -> bool:
    words = [] if pa.types.is_nested(column.type) else stated(column).drop_null().to_pylist()
    plain = pa.array([word.replace(",", ".").lstrip("<>=≤≥ ") for word in words], pa.string())
    return numbers(plain).null_count <= len(words) / 2


def _tables(location: Location) -> Iterator[_Found]:
    if is_delta(location):
        yield _Found(location, None, tuple(delta_headers(location)), None)
        return
    sheets = sheet_names(location) if location.name.lower().endswith((".xlsx", ".xlsm")) else []
    for sheet in sheets if len(sheets) > 1 else [None]:
        table = open_table(location, dialect=Dialect(sheet=sheet), others=True)
        if table.names:
            yield _Found(location, sheet, table.headers, table.head())


def _role(table: _Found) -> str | None:
    named = [role for role, (*_, title) in _ROLES.items() if re.search(title, table.title)]
    fitting = [role for role in ("stays", "measurements", "events", "diagnoses") if table.fits(role)]
    if both := [role for role in named if role in fitting]:
        return both[0]
    found = match_headers("measurements", table.headers)
    may_be_wide = "time" in found and {"stay_id", "patient_id"} & set(found)
    is_stays = table.title == "stays" or (named[:1] == ["stays"] and "start" in match_headers("stays", table.headers))
    guesses = [*fitting[:1], *["stays"] * is_stays, *(["measurements"] if may_be_wide else [])]
    return next(iter(guesses), table.title if table.title in _ROLES else None)


def _entry(table: _Found) -> list[str]:
    role = str(table.role)
    lines = [f"path: {quoted(str(table.location))}", *([f"sheet: {quoted(table.sheet)}"] if table.sheet else [])]
    required = _ROLES[role][1]
    if role == "measurements" and "name" not in table.columns and table.numeric_rest:
        required = ("time",)
        lines.append(f"wide: [{', '.join(map(quoted, table.numeric_rest))}]   # a column for each measurement")
    if role == "diagnoses" and "system" not in table.columns:
        system = "icd9" if "9" in table.columns.get("code", "") else "icd10"
        lines.append(f"system: {system}   # check this: icd9, icd10, snomed or text")
    if role == "events" and (kind := re.search("(drug|medic|meds|prescri)|proced", table.title)):
        lines.append(f"kind: {'prescription' if kind[1] else 'procedure'}")
    mapped = [
        f"  {name}: {quoted(header)}"
        for name, header in table.columns.items()
        if header_key(header) != header_key(name)
    ]
    absent = [
        f"  # {name}: ?   # needed, but no header looks like it" for name in required if name not in table.columns
    ]
    heading = "columns:   # proposed from the headers: check them" if mapped else "# columns:"
    return [*lines, heading, *mapped, *absent] if mapped or absent else lines


def propose_tables(data: Location) -> list[str]:
    """The lines below `kind: tables`, for a folder of tables or a workbook with a sheet for each."""
    if not data.exists():
        raise InputError(f"{data} does not exist. Give the folder that holds the tables.")
    tables: list[_Found] = []
    faults = []
    for entry in data.list() if data.is_dir() else [data]:
        if not is_hidden(entry.name) and (entry.name.lower().endswith(SUFFIXES) or entry.is_dir()):
            try:
                tables += _tables(entry)
            except InputError as fault:
                if entry.is_dir() and not any(re.search(title, entry.name.lower()) for *_, title in _ROLES.values()):
                    continue
                faults.append(str(fault))
    for table in tables:
        table.role = _role(table)
        table.columns = match_headers(table.role, table.headers) if table.role else {}
    # A table under its standard name is meant; others of its role, such as earlier results, are only listed.
    chosen = {}
    for role in ("stays", "measurements", "events", "diagnoses"):
        alike = [table for table in tables if table.role == role]
        chosen[role] = [table for table in alike if table.title == role][:1] or alike
        if not alike and role in ("stays", "measurements"):
            needs = ", ".join(_ROLES[role][1] if role == "stays" else ("stay_id or patient_id", *_ROLES[role][1]))
            raise InputError(faults[0] if faults else f"{data} has no table of {role}. Add {role}.csv, with: {needs}.")
    chosen["stays"] = sorted(chosen["stays"], key=lambda table: -len(table.columns))[:1]

    lines = []
    for role, group in chosen.items():
        lines += [f"{role}:"] if group else []
        for table in group:
            first, *rest = _entry(table)
            indent = "    " if len(group) > 1 else "  "
            lines += [f"  - {first}" if len(group) > 1 else f"  {first}", *(indent + line for line in rest)]
    if rest := chosen["stays"][0].rest:
        lines.append(f"# covariates: [{', '.join(map(quoted, rest))}]   # keep only what is known at the start")
    used = {id(table) for group in chosen.values() for table in group}
    unused = (table for table in tables if id(table) not in used)
    lines += [f"# Not used: {quoted(table.sheet or table.location.name)}" for table in unused]
    return [*lines, *(f"# Not read: {quoted(fault)}" for fault in faults), *_OPTIONS]
