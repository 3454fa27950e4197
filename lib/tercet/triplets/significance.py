"""Whether a triplet's change depends on the outcome, with the patient as the unit.

This is a score test on the table of outcome by change. Each patient contributes one residual: their
decreases and increases, less what the triplet's overall shares would give them.
"""

import numpy as np
import pyarrow as pa

from tercet.triplets.counts import Clusters

FDR = 0.05
"""The false-discovery rate up to which a result counts as a finding."""
_PRODUCTS = {"dd": (0, 0), "di": (0, 1), "ii": (1, 1)}


def score_sums(clusters: Clusters, tables: np.ndarray) -> dict[str, np.ndarray]:
    """For each triplet of the batch, given its table over all batches, the sums from which `p_values` works."""
    total = np.maximum(tables.sum(axis=(1, 2)), 1)
    positive_share = (tables[:, 1].sum(axis=1) / total)[clusters.triplet]
    cells = np.ascontiguousarray(clusters.cells.T, float).reshape(2, 3, -1)
    sizes = cells.sum(axis=1)
    by_outcome = [
        cells[:, change] - sizes * (tables[:, :, change].sum(axis=1) / total)[clusters.triplet] for change in (0, 2)
    ]
    residual = [negative + positive for negative, positive in by_outcome]
    score = [positive - positive_share * both for (_, positive), both in zip(by_outcome, residual, strict=True)]
    sums = {"score_d": clusters.total(score[0]), "score_i": clusters.total(score[1])}
    for name, (first, second) in _PRODUCTS.items():
        sums[f"score_{name}"] = clusters.total(score[first] * score[second])
        sums[f"residual_{name}"] = clusters.total(residual[first] * residual[second])
    return {**sums, "positive_patients": clusters.total(sizes[1] / sizes.sum(axis=0))}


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

    def matrix(prefix: str) -> np.ndarray:
        return np.column_stack([sums[f"{prefix}_{name}"].to_numpy() for name in ("dd", "di", "di", "ii")]).reshape(
            -1, 2, 2
        )

    score = np.column_stack([sums["score_d"].to_numpy(), sums["score_i"].to_numpy()])
    patients = sums["patients"].to_numpy()
    share = sums["positive_patients"].to_numpy() / patients
    shuffled = (share * (1 - share) * patients / np.maximum(patients - 1, 1))[:, None, None] * matrix("residual")
    return np.maximum(_chi_square_tail(score, matrix("score")), _chi_square_tail(score, shuffled))


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's."""
    order = np.argsort(p)[::-1]
    rates = np.empty(len(p))
    rates[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return rates
