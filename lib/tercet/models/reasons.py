"""From each input's contribution to what people read: sums by concept, and a stay's main reasons in words."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy import sparse

from tercet.features.inputs import Column

REASONS = 3
_LEAST_LOG_ODDS = 0.005


def sum_by(contributions: np.ndarray, keys: Sequence[Hashable]) -> tuple[np.ndarray, np.ndarray]:
    """Stay by distinct key, and each column's place among the keys, which are in order of first appearance."""
    places: dict[Hashable, int] = {}
    group = np.array([places.setdefault(key, len(places)) for key in keys])
    members = sparse.csr_matrix((np.ones(len(group)), (group, np.arange(len(group)))))
    return (members @ contributions.T).T, group


def _number(value: float) -> str:
    return np.format_float_positional(value, 3 if abs(value) < 1000 else None, fractional=False, trim="-")


def _fact(column: Column, value: float) -> str:
    if np.isnan(value):
        return f"{column.name}: {'not measured' if column.kind in ('summary', 'triplet') else 'not recorded'}"
    if column.levels:
        return f"{column.name}: {column.levels[int(value)]}"
    shown = _number(round(value) if abs(value) >= 1000 else value)
    return f"{column.name}: {shown} {column.unit or ''}".rstrip()


def reasons(columns: Sequence[Column], x: np.ndarray, contributions: np.ndarray) -> list[str]:
    """For each stay, the concepts that moved its risk most, each told by its input that pushed hardest that way."""
    totals, group = sum_by(contributions, [column.concept for column in columns])
    told: list[list[str]] = [[] for _ in range(len(x))]
    for concept in np.argsort(-np.abs(totals), axis=1, kind="stable")[:, :REASONS].T:
        total = totals[np.arange(len(x)), concept]
        push = np.where(group == concept[:, None], contributions * np.sign(total)[:, None], -np.inf)
        leading = push.argmax(axis=1)
        for stay in np.flatnonzero(np.abs(total) >= _LEAST_LOG_ODDS):
            fact = _fact(columns[leading[stay]], float(x[stay, leading[stay]]))
            told[stay].append(f"{fact} ({'raises' if total[stay] > 0 else 'lowers'} risk)")
    return ["; ".join(parts) or "Nothing sets this stay apart from a typical one" for parts in told]
