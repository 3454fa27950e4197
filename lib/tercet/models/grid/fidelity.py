"""How a smaller model compares with the baseline: in complexity, and in what it predicts."""

import numpy as np
from scipy.stats import rankdata


def fold_change(count: int | None, baseline: int | None) -> float | None:
    """As the paper signs it: 2 for twice as many, and -2 for half as many."""
    if not count or not baseline:
        return None
    return count / baseline if count >= baseline else -baseline / count


def rank_agreement(scores: np.ndarray, baseline: np.ndarray) -> float | None:
    """Spearman's correlation."""
    if min(len(np.unique(scores)), len(np.unique(baseline))) < 2:
        return None
    return float(np.corrcoef(rankdata(scores), rankdata(baseline))[0, 1])


def call_agreement(scores: np.ndarray, baseline: np.ndarray, rate: float) -> float | None:
    """The share of stays on which both agree, when each calls the top `rate` of them positive."""
    if not len(scores):
        return None
    ours, theirs = (rankdata(each) > (1 - rate) * len(each) + 0.5 for each in (scores, baseline))
    return float(np.mean(ours == theirs))
