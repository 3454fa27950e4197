"""For `tercet check`: the account of data quality on the first rows of each table, in this process."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import pyarrow as pa

from tercet.cleaning.bucket import clean_bucket
from tercet.cleaning.labels import FeedTraits
from tercet.cleaning.learning import learn
from tercet.cleaning.listings import Listings
from tercet.cleaning.midnights import learn_clocks
from tercet.cleaning.quality import Account, SourceTraits
from tercet.cleaning.raw_rows import RowReader
from tercet.cleaning.rules import Rules
from tercet.cleaning.split import split_stays
from tercet.cleaning.stay_index import BucketStays, StayIndex
from tercet.cleaning.stays import ordered_stays, survey_stay_clocks, with_dates_placed
from tercet.cleaning.survey import Survey, survey
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.pipeline.load.accounts import measured_stays, refusal
from tercet.pipeline.load.stays import stay_counts
from tercet.sources import open_reader
from tercet.sources.reader import Feed, Kind, Reader, Stays
from tercet.store.inline_workers import InlineWorkers
from tercet.store.workers import Outputs, Results, join_results
from tercet.study.study import Study
from tercet.tabular import BadCut
from tercet.tabular.cells import with_column

FIRST_ROWS = 50_000
_MOST_TASKS = 4
"""A source that needs more than these only to find its stays is not previewed."""


class _TooLarge(Exception):
    pass


def _no_spark() -> Any:
    raise _TooLarge


class _FewTasks(InlineWorkers):
    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        if len(items) > _MOST_TASKS:
            raise _TooLarge
        return super().map(task, items)


def _first_rows(feed: Feed) -> tuple[list[pa.Table], bool]:
    """And whether they are all of the table."""
    batches: list[pa.Table] = []
    try:
        for batch in (batch for piece in feed.pieces for batch in piece.batches()):
            room = FIRST_ROWS - sum(map(len, batches))
            batches.append(batch.slice(0, room))
            if len(batch) > room:
                return batches, False
    except BadCut:
        return batches, False
    return batches, feed.frame is None


@dataclass(frozen=True)
class Cleaned:
    tables: Results
    rules: Rules
    listings: Listings
    account: Account
    is_whole: bool
    """Whether every table was read to its end."""
    whole_kinds: frozenset[Kind] = frozenset()
    """The kinds of rows of which every table was."""

    @property
    def notes(self) -> list[str]:
        return [*self.account.notes(), *self.listings.inferences()]


def clean_in_memory(
    study: Study, reader: Reader, found: Stays, batches: Iterable[tuple[Feed, list[pa.Table]]], *, is_whole: bool = True
) -> Cleaned:
    """What the stages `read` and `load` do, in one bucket and with nothing written."""
    stays = ordered_stays(found.table, study.zone)
    stays = stays.drop_columns("bucket").append_column("bucket", pa.repeat(0, len(stays)))
    dictionary, tables, outputs = Dictionary.load(study.concepts), {}, [("counts", stay_counts(found))]
    row_reader = RowReader(StayIndex.of(stays), dictionary, study.zone)
    for feed, own in batches:
        tables[feed.name] = FeedTraits.of(feed)
        outputs += [(name, rows) for name, _, rows in row_reader.read(feed, own)]
    raw = join_results(outputs)

    stays = with_column(stays, "split", split_stays(stays, study.split, study.seed, study.zone)[0])
    stay_clocks = survey_stay_clocks(stays, tables, study.zone)
    stays = with_dates_placed(stays, learn_clocks(stay_clocks), study.zone)
    bucket = BucketStays.of(stays)
    evidence = Survey.of(join_results([*survey(raw, bucket, tables, study.zone), ("clocks", stay_clocks)]))
    rules = learn(Rules(dictionary, EventNames.load(study.events), tables, {}, study.zone), evidence)
    results = join_results([("stays", stays), *clean_bucket(raw, bucket, rules)])

    listings = Listings(raw["counts"], results.get("counts"), rules, evidence)
    # A table's first rows may well be of a few stays only.
    measured = measured_stays(results) if is_whole else len(stays)
    source = SourceTraits(tables, reader.whole_hospital, reader.remedies)
    return Cleaned(results, rules, listings, Account(listings.counts, source, len(stays), measured), is_whole)


def first_rows_cleaned(study: Study) -> Cleaned | None:
    """None where even finding the stays is large work."""
    reader, workers = open_reader(study.data), _FewTasks(_no_spark)
    try:
        if reader.stay_feed(workers):
            return None
        found = reader.stays(workers)
    except _TooLarge:
        return None
    heads = [(feed, *_first_rows(feed)) for feed in reader.feeds(found.table)]
    is_whole = all(whole for _, _, whole in heads)
    cleaned = clean_in_memory(study, reader, found, [(feed, rows) for feed, rows, _ in heads], is_whole=is_whole)
    cut_short = (feed.convert(rows[0]) if rows else get_args(Kind) for feed, rows, whole in heads if not whole)
    return replace(cleaned, whole_kinds=frozenset(get_args(Kind)).difference(*cut_short))


def preview(study: Study) -> list[str]:
    """Notes on losses and oddities. Where the tables are read to their ends, it also stops where a run would."""
    if study.source is None:
        return []
    if not (cleaned := first_rows_cleaned(study)):
        return [
            "The stays are too many, or need Spark, so no row was cleaned. `tercet run --until load` checks them all."
        ]
    if not cleaned.is_whole:
        return [f"Going by the first {FIRST_ROWS:,} rows of each table: {note}" for note in cleaned.notes]
    if fault := cleaned.account.nothing_usable() or refusal(cleaned.account.worst_loss(), study):
        raise InputError(fault)
    return cleaned.notes
