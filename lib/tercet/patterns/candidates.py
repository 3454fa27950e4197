"""The conditions that a search chooses from, laid out so that one pass over the rows counts for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tercet.patterns.cuts import information_cut, rounded_cuts
from tercet.patterns.pattern import Condition, parts_of
from tercet.patterns.variables import category, column_of, is_number

MOST_CATEGORIES = 50
"""Only a variable's most frequent categories become conditions."""
_Span = tuple[Condition, int, int]


@dataclass(frozen=True)
class Candidates:
    """Each variable is coded into intervals or categories, 0 being a gap. A condition is a span of codes."""

    conditions: list[Condition]
    codes: np.ndarray
    """Variables by rows."""
    variable: np.ndarray
    first: np.ndarray
    last: np.ndarray

    def __len__(self) -> int:
        return len(self.conditions)

    def met(self, index: int) -> np.ndarray:
        codes = self.codes[self.variable[index]]
        return np.asarray((codes >= int(self.first[index])) & (codes <= int(self.last[index])))

    def tally(self, group: np.ndarray, groups: int, weights: np.ndarray | None = None) -> np.ndarray:
        """Groups by conditions: how many rows of the group meet the condition, or the sum of their weights."""
        width = int(self.codes.max(initial=self.last.max())) + 1
        offsets = group.astype(np.intp) * width
        cells = np.empty((len(self.codes), groups * width))
        for row, codes in enumerate(self.codes):
            cells[row] = np.bincount(offsets + codes, weights, groups * width)
        running = cells.reshape(-1, groups, width).cumsum(axis=2).transpose(1, 0, 2).reshape(groups, -1)
        start = self.variable * width
        return np.asarray(running[:, start + self.last] - running[:, start + self.first - 1])

    def only(self, keep: np.ndarray) -> "Candidates":
        conditions = [condition for condition, kept in zip(self.conditions, keep, strict=True) if kept]
        return replace(
            self, conditions=conditions, variable=self.variable[keep], first=self.first[keep], last=self.last[keep]
        )


def _of_number(name: str, values: np.ndarray, outcome: np.ndarray, most: int) -> tuple[np.ndarray, list[_Span]]:
    missing = np.isnan(values)
    if missing.all():
        return np.zeros(len(values)), []
    if np.isin(values[~missing], (0, 1)).all():
        spans = [(Condition(name, "=", float(flag)), flag + 1, flag + 1) for flag in (1, 0)]
        return np.where(missing, 0, values + 1), spans
    cuts = information_cut(values, outcome) if most == 1 else rounded_cuts(values, outcome, most)
    spans = [(Condition(name, ">", cut), place + 2, len(cuts) + 1) for place, cut in enumerate(cuts)]
    spans += [(Condition(name, "<=", cut), 1, place + 1) for place, cut in enumerate(cuts)]
    return np.where(missing, 0, np.searchsorted(cuts, values) + 1), spans


def _of_categories(name: str, column: pd.Series) -> tuple[np.ndarray, list[_Span]]:
    sizes = column.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    labels = list(sizes.index[sizes > 0][:MOST_CATEGORIES])
    spans = [(Condition(name, "=", label), code, code) for code, label in enumerate(labels, 1)]
    return column.cat.set_categories(labels).cat.codes.to_numpy() + 1, spans


def _is_forbidden(condition: Condition, variable: str, sign: str | None, value: float | str | None) -> bool:
    same_way = sign is None or sign[0] == condition.operator[0]
    return (
        condition.variable == variable and same_way and (value is None or category(value) == category(condition.value))
    )


def candidates_of(variables: pd.DataFrame, outcome: np.ndarray, cuts: int, forbid: Sequence[str] = ()) -> Candidates:
    """Both sides of each number's cuts, and each category, less what is forbidden."""
    barred = [(text, None, None) if text in variables.columns else parts_of(text) for text in forbid]
    for name, _, _ in barred:
        column_of(variables, name)
    codes: list[np.ndarray] = []
    found = []
    for name, column in variables.items():
        coded, spans = (
            _of_number(name, column.to_numpy(), outcome, cuts) if is_number(column) else _of_categories(name, column)
        )
        if spans := [span for span in spans if not any(_is_forbidden(span[0], *parts) for parts in barred)]:
            found += [(condition, len(codes), first, last) for condition, first, last in spans]
            codes.append(coded.astype(np.uint8))
    variable, first, last = np.array([entry[1:] for entry in found], np.intp).reshape(-1, 3).T
    return Candidates([entry[0] for entry in found], np.array(codes, np.uint8), variable, first, last)
