"""The orders and administrations whose drug is in no list."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tercet.knowledge.events import DRUG_KINDS, GIVEN, EventNames


class UnrecognisedDrug(NamedTuple):
    name: str
    rows: int
    suggestions: tuple[str, ...]


def unrecognised_drugs(counts: Iterable[tuple[str, str, int]], names: EventNames) -> list[UnrecognisedDrug]:
    """From the number of events of each name and kind; the commonest first."""
    rows: Counter[str] = Counter()
    for name, kind, count in counts:
        if kind in DRUG_KINDS and not names.is_recognised(name):
            rows[name.removesuffix(GIVEN)] += count
    ranked = sorted(rows, key=lambda name: (-rows[name], name))
    return [UnrecognisedDrug(name, rows[name], names.suggestions(name)) for name in ranked]
