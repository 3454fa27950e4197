"""Whether a triplet's change depends on the outcome, with the patient as the unit.

This is a score test on the table of outcome by change. Each patient contributes one residual: their
decreases and increases, less what the triplet's overall shares would give them.
"""

import numpy as np
import pyarrow as pa
from numba import njit

from tercet.triplets.counts import CELLS, Clusters, tables_of
from tercet.triplets.instances import CHANGES

FDR = 0.05
"""The false-discovery rate up to which a result counts as a finding."""
_CELLS = len(CELLS)
_PAIRS = np.triu_indices(_CELLS)
_PRODUCTS = [f"product_{first}{second}" for first, second in zip(*_PAIRS, strict=True)]


@njit(cache=True)
def _sum_patients(triplet: np.ndarray, cells: np.ndarray, products: np.ndarray, positive: np.ndarray) -> None:
    for cluster in range(len(triplet)):
        own, at, instances, with_outcome = triplet[cluster], 0, 0, 0
        for first in range(_CELLS):
            count = cells[cluster, first]
            instances += count
            with_outcome += count * (first >= _CELLS // 2)
            if count:
                for second in range(first, _CELLS):
                    products[own, at + second - first] += count * cells[cluster, second]
            at += _CELLS - first
        positive[own] += with_outcome / instances


def score_sums(clusters: Clusters) -> dict[str, np.ndarray]:
    """For each triplet of the batch, the sums from which `p_values` works: the products of each patient's counts."""
    triplets = len(clusters.names["event"])
    products, positive = np.zeros((triplets, len(_PRODUCTS)), np.int64), np.zeros(triplets)
    _sum_patients(clusters.triplet.astype(np.int64, copy=False), clusters.cells, products, positive)
    return {**dict(zip(_PRODUCTS, products.T, strict=True)), "positive_patients": positive}


def _chi_square_tail(score: np.ndarray, variance: np.ndarray) -> np.ndarray:
    from scipy.special import chdtrc

    spread, axes = np.linalg.eigh(variance)
    real = spread > 1e-9 * np.maximum(spread[:, -1:], 1e-3)
    along = np.einsum("ti,tij->tj", score, axes)
    statistic = np.divide(along**2, spread, out=np.zeros_like(spread), where=real).sum(axis=1)
    return np.where(real.any(axis=1), chdtrc(np.maximum(real.sum(axis=1), 1), statistic), 1.0)


def p_values(sums: pa.Table) -> np.ndarray:
    """The larger of two p values, as each alone is too bold when few patients have the outcome.

    The sandwich variance is too small where none of them shows a rare change, and the variance under
    shuffled outcomes is too small where one of them shows it often.
    """
    tables = tables_of(sums)
    total = tables.sum(axis=(1, 2))[:, None]
    products = np.zeros((len(sums), _CELLS, _CELLS))
    for name, first, second in zip(_PRODUCTS, *_PAIRS, strict=True):
        products[:, first, second] = products[:, second, first] = sums[name].to_numpy()
    # What one instance in each cell adds to a patient's residual decreases and increases, and to their scores.
    changes = [CHANGES.index("decrease"), CHANGES.index("increase")]
    by_residual = np.tile(np.eye(len(CHANGES))[changes] - (tables.sum(axis=1) / total)[:, changes, None], 2)
    by_score = by_residual * (np.repeat([0, 1], len(CHANGES)) - tables[:, 1].sum(axis=1)[:, None] / total)[:, None]
    sandwich, residual = (weights @ products @ weights.transpose(0, 2, 1) for weights in (by_score, by_residual))
    score = np.einsum("tdc,tc->td", by_score, tables.reshape(-1, _CELLS))
    patients = sums["patients"].to_numpy()
    share = sums["positive_patients"].to_numpy() / patients
    shuffled = (share * (1 - share) * patients / np.maximum(patients - 1, 1))[:, None, None] * residual
    return np.maximum(_chi_square_tail(score, sandwich), _chi_square_tail(score, shuffled))


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's."""
    order = np.argsort(p)[::-1]
    rates = np.empty(len(p))
    rates[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return rates
