"""What cleaning infers from the training patients' rows. It is saved with every model."""

import pyarrow as pa

from tercet.store.contracts import contract

Learned = dict[str, dict[str, str]]
"""The answer by fact and subject."""

UNIT = "unit"
"""An item's usual unit."""
OWN_UNIT = "own unit"
"""The usual unit of a name that is kept as a concept of its own."""
MISSING_UNIT = "missing unit"
"""The unit of an item's rows that state none, where their values do not fit the expected one."""
UNDECIDED = "?"
SPELLING = "spelling"
"""Of a name that is kept as a concept of its own."""
CONCEPT, WHY = "concept", "why"
"""What a name was mapped to, or kept as, and the evidence."""
NAME = "name"
"""Of an event's code."""
CLOCK, TIMES, DATES = "clock", "times", "dates"
"""What midnights are in one time column."""


def learned_table(learned: Learned) -> pa.Table:
    rows = [
        {"fact": fact, "subject": subject, "value": learned[fact][subject]}
        for fact in sorted(learned)
        for subject in sorted(learned[fact])
    ]
    return pa.Table.from_pylist(rows, contract("learned").schema)


def learned_from(table: pa.Table) -> Learned:
    learned: Learned = {}
    for row in table.to_pylist():
        learned.setdefault(row["fact"], {})[row["subject"]] = row["value"]
    return learned
