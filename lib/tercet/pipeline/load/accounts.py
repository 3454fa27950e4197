"""Accounting for every row that was read, and pointing out losses that suggest a fault in the input."""

from collections import Counter

import pyarrow as pa

from tercet.cleaning.learned import CLOCK, DATES, Learned
from tercet.cleaning.raw_readings import UNKNOWN, UNMAPPED, folded
from tercet.cleaning.sieve import NO_STAY, TALLY
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.pipeline.context import Context
from tercet.sources.reader import USED
from tercet.store.contracts import contract
from tercet.store.workers import Results

SUSPICIOUS_SHARE = 0.25
_REMEDIES = {
    NO_STAY: "Check that its ids are spelled as in the stays' table.",
    UNKNOWN: "Add its items under `concepts`.",
    "unreadable time": "Check its time column.",
    "no time": "Check its time column.",
    "unknown unit": "Add the unit under `concepts`.",
    "outside the plausible range": "Check the unit.",
}
_UNREADABLE = (NO_STAY, "unreadable time", "no time")


def write_accounts(
    context: Context, results: Results, stay_rows: Counter[tuple[str, str]], dictionary: Dictionary, learned: Learned
) -> None:
    tallies = results.get("tally", TALLY.empty_table()).to_pylist()
    by_table: dict[str, Counter[str]] = {}
    used: Counter[str] = Counter()
    rejected: dict[str, Counter[str]] = {}
    for row in tallies:
        by_table.setdefault(row["source_table"], Counter())[row["reason"]] += row["rows"]
        if row["concept"] and row["reason"] == USED:
            used[row["concept"]] += row["rows"]
        elif row["concept"] and row["rejected"]:
            rejected.setdefault(row["concept"], Counter())[row["reason"]] += row["rows"]
    _judge(context, by_table, used, rejected)
    if padded := [clock for clock, kind in learned.get(CLOCK, {}).items() if kind == DATES]:
        context.note(f"Times at midnight count as dates, as no training row has another time, in: {', '.join(padded)}.")

    counts = stay_rows + Counter({(table, reason): n for table, own in by_table.items() for reason, n in own.items()})
    order = sorted(counts, key=lambda key: (key[0], key[1] != USED, -counts[key], key[1]))
    rows = [{"source_table": table, "reason": reason, "rows": counts[table, reason]} for table, reason in order]
    context.write("row_counts", pa.Table.from_pylist(rows, contract("row_counts").schema))
    order_by = [("rows", "descending"), *((name, "ascending") for name in ("source_table", "item", "label"))]
    context.write("unmapped", results.get("unmapped", UNMAPPED.empty_table()).sort_by(order_by))

    concepts = []
    for name in sorted({*used, *rejected}):
        entry = dictionary.concepts.get(name)
        unit = entry.unit if entry else learned.get("unit", {}).get(folded(name))
        about = {"concept": name, "label": entry.label if entry else name, "unit": unit or None}
        concepts.append({**about, "used": used[name], "rejected": rejected.get(name, Counter()).total()})
    context.write("concepts", pa.Table.from_pylist(concepts, contract("concepts").schema))
    kept = sum(count for (_, reason), count in counts.items() if reason == USED)
    context.summary(f"Rows: {counts.total():,} read, {kept:,} used, {counts.total() - kept:,} left out with a reason.")


def _judge(
    context: Context, by_table: dict[str, Counter[str]], used: Counter[str], rejected: dict[str, Counter[str]]
) -> None:
    for table, reasons in sorted(by_table.items()):
        reason = max(reasons, key=lambda reason: (reason != UNKNOWN, reasons[reason], reason))
        if not reasons[USED] and not used and reason in _UNREADABLE:
            raise InputError(
                f"No row of {table} could be used, most often for this reason: {reason}. {_REMEDIES[reason]}"
            )
        if not reasons[USED] and reason in _REMEDIES:
            context.note(f"No row of {table} was used, most often for this reason: {reason}. {_REMEDIES[reason]}")
        elif (untimed := reasons["unreadable time"]) > 0.01 * reasons.total():
            context.note(
                f"{untimed / reasons.total():.0%} of {table} has a time that could not be read; see `rejects`."
            )
    for concept, reasons in sorted(rejected.items()):
        total = used[concept] + reasons.total()
        for reason in ("unknown unit", "outside the plausible range", "not a number"):
            if reasons[reason] > max(10, SUSPICIOUS_SHARE * total):
                remedy = _REMEDIES.get(reason, "See `rejects`.")
                context.note(
                    f"{reasons[reason] / total:.0%} of the rows of {concept} were rejected: {reason}. {remedy}"
                )
