"""The ranked triplets, held so that a page of them can be searched for and put into words at once."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from pydantic import TypeAdapter, ValidationError

from tercet.errors import InputError
from tercet.knowledge.events import EventNames
from tercet.knowledge.review import Pair
from tercet.triplets.ranking import EVENT_GROUPS, TOP_KS
from tercet.triplets.report.ranking import concept_labels
from tercet.workbench.workspace import Workspace

Ranking = Literal["effect", "mi"]
_CHANGES = {"decrease": "fell", "same": "stayed in its bin", "increase": "rose"}
_CLEAR_Z, _CLEAR_FDR = 1.96, 0.05
_PAIR = TypeAdapter(Pair)


def id_of(pair: Pair) -> str:
    """How the page names a triplet."""
    return json.dumps(pair, ensure_ascii=False)


def pair_of(triplet: str) -> Pair:
    try:
        return _PAIR.validate_json(triplet)
    except ValidationError:
        raise InputError("That names no triplet. Load the page again.") from None


class _Names:
    """A column of names, searched once for each distinct name."""

    def __init__(self, names: list[str], words_of: Callable[[str], str]) -> None:
        encoded = pa.array(names, pa.string()).dictionary_encode()
        self._codes = encoded.indices.to_numpy()
        self._words = [words_of(name).casefold() for name in encoded.dictionary.to_pylist()]

    def holding(self, search: str) -> np.ndarray:
        wanted = search.casefold().split()
        return np.array([all(word in words for word in wanted) for words in self._words], bool)[self._codes]


class Ranked:
    """The `triplets` table with its concepts' labels. Triplets are referred to by their row."""

    def __init__(self, table: pa.Table, labels: Mapping[str, str], names: EventNames) -> None:
        self.table, self.labels = table.combine_chunks(), labels
        events, concepts = table["event"].to_pylist(), table["concept"].to_pylist()
        self.pairs: list[Pair] = list(zip(events, concepts, strict=True))
        self.row_of = {pair: row for row, pair in enumerate(self.pairs)}
        self.ranks = {name: table[f"{name}_rank"].to_numpy() for name in ("effect", "mi")}
        self._order = {name: np.argsort(ranks) for name, ranks in self.ranks.items()}
        self._group = np.array([EVENT_GROUPS[kind] for kind in table["kind"].to_pylist()], str)
        self.groups = [group for group in dict.fromkeys(EVENT_GROUPS.values()) if group in self._group]
        self._events = _Names(events, lambda event: " ".join([event, *names.brands(event)]))
        self._concepts = _Names(concepts, lambda concept: f"{concept} {self.label(concept)}")
        tops = [self.rows(by, group)[: max(TOP_KS)] for by in self._order for group in self.groups]
        self.leaders = self.table.take(np.unique(np.concatenate([np.empty(0, np.int64), *tops])))
        """The only triplets that precision at k depends on."""

    def label(self, concept: str) -> str:
        return self.labels.get(concept, concept)

    def rows(self, by: str, group: str = "", event: str = "", concept: str = "") -> np.ndarray:
        """In order of rank, the triplets of a group of events whose names hold every word searched for."""
        wanted = self._events.holding(event) & self._concepts.holding(concept)
        if group:
            wanted &= self._group == group
        return self._order[by][wanted[self._order[by]]]

    def described(self, rows: np.ndarray) -> list[dict[str, Any]]:
        found = self.table.take(rows).to_pylist()
        return [
            row
            | {
                "id": id_of((row["event"], row["concept"])),
                "label": self.label(row["concept"]),
                "sentence": sentence(row, self.label(row["concept"])),
            }
            for row in found
        ]


def ranked_in(workspace: Workspace) -> Ranked:
    def read() -> Ranked:
        workspace.require("triplets", "There are no triplets yet.")
        run = workspace.run
        labels = concept_labels(run) if run.has("concepts") else {}
        return Ranked(run.read("triplets"), labels, EventNames.load(workspace.study.events))

    return workspace.kept("ranked", workspace.run_files, read)


def sentence(row: Mapping[str, Any], label: str) -> str:
    """The triplet in plain words. It claims a difference only where chance is an unlikely cause."""
    z = row["effect_score"]
    usual = "changed about as it usually does"
    if abs(z) > _CLEAR_Z:
        usual = f"tended to go {'higher' if z > 0 else 'lower'} than it usually does"
    start = f"After {row['event']}, {label} {usual}"
    totals = {side: sum(row[f"{side}_{change}"] for change in _CHANGES) for side in ("negative", "positive")}
    if row["fdr"] > _CLEAR_FDR or not all(totals.values()):
        return f"{start}, with no clear difference between stays with and without the outcome."
    shares = {change: [row[f"{side}_{change}"] / total for side, total in totals.items()] for change in _CHANGES}
    change = max(_CHANGES, key=lambda name: abs(shares[name][1] - shares[name][0]))
    without, with_outcome = shares[change]
    return (
        f"{start}; it {_CHANGES[change]} {with_outcome:.0%} of the time in stays with the outcome, "
        f"against {without:.0%} in the others."
    )
