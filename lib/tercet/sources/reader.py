"""What every source format provides: its stays, and feeds of raw rows under common column names.

A reader only renames and marks. Looking names up, reading numbers and times, and counting rows happen
once, for all sources, in `tercet.cleaning`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

import pyarrow as pa

from tercet.knowledge.concepts import Dictionary
from tercet.store.contracts import contract
from tercet.store.workers import Workers
from tercet.tabular.date_spellings import DateOrder

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

USED = "used"
Kind = Literal["measurements", "events", "diagnoses"]


class Piece(Protocol):
    """A part of a table that one task reads: a byte range, some row groups, or several small files."""

    @property
    def size(self) -> int:
        """Roughly how many bytes it holds once uncompressed."""

    def batches(self) -> Iterable[pa.Table]:
        """Its rows, some tens of megabytes at a time."""

    def whole(self) -> "Piece":
        """What to read in its place after `BadCut`: equal for all pieces of a cut file, and else the piece itself."""


@dataclass(frozen=True)
class Feed:
    """One source table, and how its rows become raw measurements, events or diagnoses.

    `convert` runs in tasks, so it must be picklable. It returns one row for each row that it is given
    (one for each filled cell of a wide table). Every kind has `patient_id`, `stay_id` or both, as text or
    integers, and may have `skip`: why the source itself says to leave the row out. Other columns, optional in brackets:

    - measurements: `time`, `value` (text or float), `item`, `name` or both, [`number`: the source's own
      reading of the value], [`comment`], [`comparator`], [`unit`], [`specimen`], [`loinc`], [`available_time`],
      [`date_only`]
    - events: `time`, `name`, [`kind`], [`route`], [`code`: names the event where `name` is empty],
      [`available_time`], [`date_only`], [`end_time`], [`amount`], [`amount_unit`], [`rate`], [`rate_unit`],
      [`weight`: the kilograms that the dose was worked out for]
    - diagnoses: `code`, `system`, [`admission_id`], [`time`]

    Times are text, dates or timestamps. Where 00:00:00 in `time` may be a padded date, measurements and events have
    `clock`: a name for the rows that were recorded alike, of which the training rows then tell. They tell of
    `available_time` and `end_time` in any case.
    """

    name: str
    convert: Callable[[pa.Table], Mapping[Kind, pa.Table]]
    pieces: Sequence[Piece] = ()
    frame: "Callable[[SparkSession], DataFrame] | None" = None
    """In place of pieces, for what only Spark can open: a catalog table, JDBC, any Delta table."""
    system: str | None = None
    """The dictionary's list of ids in which `item` is looked up; failing that, `name` is matched to aliases."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What each item is called, to list the unmapped ones."""
    keep_unknown: bool = False
    """An unknown name becomes a concept of its own."""
    specimen_rows: bool = False
    """A blood gas's specimen is stated by a sibling row."""
    revisions: bool = False
    """A later `available_time` replaces an earlier result of the same draw."""
    pads_dates: bool = False
    """The format has no other way to give a date, so even a few midnights with no real time are dates."""
    midnight_is_date: bool | None = None
    """What the user says of 00:00:00 in all its time columns. By default it is learned for each."""
    required: bool = False
    """The run stops before training where most of it is lost."""
    rate_holds_hours: int = 4
    """How long a rate with no end lasts, unless a later row sets another. Longer where only changes are charted."""
    decimal: Literal[".", ","] | None = "."
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Stays:
    """A source's stays, and what became of the rows that they were made from.

    `table` has a distinct `stay_id`, a `patient_id` and a `start` in every row, and any of the other columns in the
    `stays` contract. Times are timestamps, without a zone unless the source gave one. `split` is what the
    source itself says.
    """

    table: pa.Table
    rows: Counter[tuple[str, str]]
    """Rows by (source table, `USED` or a reason)."""
    unusable: pa.Table = field(default_factory=lambda: contract("unusable_stays").schema.empty_table())
    """The `stay_id` and `reason` of the stays that are not in `table`, so that scoring can list them."""
    oddities: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Rows that were used although something in them is amiss, by (source table, what and what was done about it)."""


@dataclass(frozen=True)
class StayFeed:
    """A table of so many stays that tasks read it, in two steps. Both must be picklable."""

    convert: Callable[[pa.Table], pa.Table]
    """From any batch of its rows to the columns of `Stays.table`."""
    settle: Callable[[pa.Table], Stays]
    """From all such rows of some patients to their stays."""
    pieces: Sequence[Piece]
    frame: "Callable[[SparkSession], DataFrame] | None"


class Reader(ABC):
    """One source format. Making a reader is instant and touches no file."""

    real_dates: bool = True
    """False where years are shifted or invented, so that dates do not compare across patients."""
    fixed_window: bool = False
    """True where the source gives the first hours of each stay and no end: every stay is in the cohort."""
    only_items_of: str | None = None
    """For a format that holds only the dictionary's items of this system: no events, later stays or times of death."""
    outcome_is_death: bool = True
    """False where a stay's outcome is known to be something else."""
    whole_hospital: bool = True
    """False for an extract made for the study, where rows of other patients, times or items suggest a fault."""
    remedies: Mapping[str, str | None] = {}
    """What to do about each of the reader's own reasons and oddities; None for one that is routine."""

    @abstractmethod
    def fingerprint(self) -> object | None:
        """JSON that changes when the data does (names, sizes, times); None where that cannot be known."""

    @abstractmethod
    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        """Raise `InputError` for a fault that file heads can show; return notes, such as absent optional files."""

    @abstractmethod
    def stays(self, workers: Workers) -> Stays:
        """Read the stays. An outcome that is absent or contradictory is null."""

    def stay_feed(self, workers: Workers) -> StayFeed | None:
        """In place of `stays`, where they are many and `feeds` needs none of them."""
        return None

    @abstractmethod
    def feeds(self, stays: pa.Table) -> list[Feed]:
        """The tables of measurements, events and diagnoses, given the table from `stays`."""

    def check_clock(self, times: pa.ChunkedArray, order: DateOrder | None, where: str) -> None:  # noqa: B027
        """Raise `InputError` if a user's `times` may be hours from the source's, as only one side states its zone."""

    def conventions(self) -> dict[str, Any]:
        """JSON that says how the source writes numbers and dates, where its format leaves that open."""
        return {}

    def following(self, conventions: Mapping[str, Any]) -> "Reader":
        """A reader of new data, which reads what its own rows leave open as a saved model's data was read."""
        return self
