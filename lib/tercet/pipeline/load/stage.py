"""Running the load stage: one pass over the source, one shuffle by patient, and one write of each table."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from tercet.cleaning.cleaning import Cleaning
from tercet.cleaning.ingest import SUMS, TABLES, read_batches, settle_bucket
from tercet.cleaning.learned import VOTES, Learned, count_votes, learned_from, learned_table
from tercet.cleaning.roster import Roster
from tercet.cleaning.split import split_stays
from tercet.cleaning.stays import ordered_stays
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.location import Location
from tercet.pipeline.context import Context, write_outputs
from tercet.pipeline.load.accounts import write_accounts
from tercet.sources import open_reader
from tercet.sources.reader import Feed, Piece, Reader
from tercet.store.parts import buckets_of
from tercet.store.sums import summed
from tercet.store.workers import Outputs, Parcels, Results, join_results
from tercet.tabular import BadCut

BUCKET_BYTES = 192 << 20
"""Of source text. One bucket is cleaned in one task's memory."""
SMALL_BUCKET_BYTES = 16 << 20
STAYS_PER_BUCKET = 2_000
"""For a source whose size is not known."""

Work = Sequence[tuple[int, Piece]]
"""Pieces, each with the position of its feed."""


def bucket_count(source_bytes: int, unsized_stays: int) -> int:
    """Small data gets one bucket, middling data a few so that cores share it, and large data as many as it needs."""
    few = min(4, source_bytes // SMALL_BUCKET_BYTES)
    return max(1, few, math.ceil(source_bytes / BUCKET_BYTES), math.ceil(unsized_stays / STAYS_PER_BUCKET))


def _tasks(work: Work) -> list[list[int]]:
    """Positions in the work: small pieces together, and the largest first, so that none is left for the end."""
    tasks: list[list[int]] = []
    room = 0
    for position in sorted(range(len(work)), key=lambda position: -work[position][1].size):
        if room <= 0:
            tasks.append([])
            room = SMALL_BUCKET_BYTES
        tasks[-1].append(position)
        room -= work[position][1].size
    return tasks


def _read(cleaning: Cleaning, feeds: Sequence[Feed], work: Work, positions: Sequence[int]) -> Parcels:
    for position in positions:
        feed, piece = work[position]
        try:
            yield from read_batches(cleaning, feeds[feed], piece.batches())
        except BadCut:
            yield "bad cuts", None, pa.table({"position": [position]})


def _settle(cleaning: Cleaning, learned: Learned, output: Location, bucket: int, parcels: Results) -> Outputs:
    return write_outputs(output, TABLES, bucket, settle_bucket(cleaning, learned, parcels))


def _uncut(work: Work, bad: Sequence[int]) -> Work:
    """The same work, with each file that was cut inside a quoted field as one piece."""
    whole = [(work[position][0], work[position][1].whole()) for position in bad]
    rest = [(feed, piece) for feed, piece in work if (feed, piece.whole()) not in whole]
    return [*rest, *(item for position, item in enumerate(whole) if item not in whole[:position])]


def _ingest(
    context: Context, cleaning: Cleaning, feeds: Sequence[Feed], learn: Callable[[pa.Table], Learned]
) -> tuple[Results, Learned]:
    work: Work = [(position, piece) for position, feed in enumerate(feeds) for piece in feed.pieces]
    light = [replace(feed, pieces=(), frame=None) for feed in feeds]
    frames = [
        (feed.frame, partial(read_batches, cleaning, own)) for feed, own in zip(feeds, light, strict=True) if feed.frame
    ]
    while True:
        with context.workers.scatter(
            partial(_read, cleaning, light, work), _tasks(work), context.run.buckets, frames
        ) as held:
            if "bad cuts" in held.results:
                work = _uncut(work, held.results["bad cuts"]["position"].to_pylist())
                continue
            learned = learn(held.results.get("votes", VOTES.empty_table()))
            settled = held.gather(partial(_settle, cleaning, learned, context.run.output))
        return dict(summed(join_results([*held.results.items(), *settled.items()]).items(), SUMS)), learned


def run(context: Context, saved: Mapping[str, Any] | None = None) -> None:
    load(context, open_reader(context.study.data), saved)


def load(context: Context, reader: Reader, saved: Mapping[str, Any] | None) -> None:
    """With `saved`, nothing is learned from the data, and every stay is on the test side."""
    study = context.study
    found = reader.stays(context.workers)
    stays = ordered_stays(found.table, study.zone)
    feeds = reader.feeds(found.table)
    source_bytes = sum(piece.size for feed in feeds for piece in feed.pieces)
    buckets = study.spark.buckets or bucket_count(source_bytes, len(stays) * any(feed.frame for feed in feeds))
    context.facts.update(buckets=buckets, source_bytes=source_bytes, fixed_window=reader.fixed_window)

    split, notes = (
        (pa.repeat("test", len(stays)), []) if saved else split_stays(stays, study.split, study.seed, study.zone)
    )
    stays = stays.drop_columns(["split", "bucket"]).append_column("split", split)
    stays = stays.append_column("bucket", pa.array(buckets_of(stays["patient_id"], buckets)))
    dictionary = Dictionary.from_dict(saved["dictionary"]) if saved else Dictionary.load(study.concepts)
    event_names = EventNames.from_dict(saved["event_names"]) if saved else EventNames.load(study.events)
    cleaning = Cleaning(Roster.of(stays), dictionary, event_names, study.zone)

    results, learned = _ingest(context, cleaning, feeds, (lambda _: saved["learned"]) if saved else count_votes)
    write_accounts(context, results, found.rows, dictionary, learned)
    context.commit(TABLES, results)
    context.write("stays", stays)
    context.write("unusable_stays", found.unusable)
    context.write("learned", learned_table(learned))
    for note in notes:
        context.note(note)


def preparation(context: Context) -> dict[str, Any]:
    """What a saved model must carry so that `load_with` cleans new data in the same way."""
    return {
        "dictionary": Dictionary.load(context.study.concepts).to_dict(),
        "event_names": EventNames.load(context.study.events).to_dict(),
        "learned": learned_from(context.read("learned")),
    }
