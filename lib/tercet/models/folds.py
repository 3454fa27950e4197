"""Cross-validation folds by patient."""

import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike


def patient_draws(patients: ArrayLike, seed: int, purpose: str) -> np.ndarray:
    """A random 64-bit number for each id, which depends on nothing but the id, the seed and the purpose."""
    digests = (
        hashlib.blake2b(f"{purpose}:{seed}:{patient}".encode(), digest_size=8).digest()
        for patient in np.asarray(patients).tolist()
    )
    return np.frombuffer(b"".join(digests), ">u8").astype(np.uint64)


def assign_folds(patients: ArrayLike, outcome: ArrayLike, folds: int, seed: int = 0) -> np.ndarray:
    """Each row's fold, from 0. A patient's rows share one, and cases are spread evenly.

    A patient with any positive row is a case. There are no more folds than cases, or than patients with a
    negative row. Where that leaves fewer than two, every row is in fold 0 and `splits` gives nothing.
    """
    distinct, patient = np.unique(np.asarray(patients), return_inverse=True)
    positive = np.asarray(outcome, bool)
    case = np.bincount(patient[positive], minlength=len(distinct)) > 0
    control = np.bincount(patient[~positive], minlength=len(distinct)) > 0
    count = max(1, min(folds, int(case.sum()), int(control.sum())))
    # Patients with both kinds of row lie between the others, so each kind is one run that reaches every fold.
    stratum = control.astype(int) - case
    fold = np.empty(len(distinct), np.int32)
    fold[np.lexsort((patient_draws(distinct, seed, "fold"), stratum))] = np.arange(len(distinct)) % count
    return fold[patient]


def splits(fold: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each fold, the row numbers to fit on and those held out."""
    count = int(fold.max(initial=0)) + 1
    for held in range(count if count > 1 else 0):
        yield np.flatnonzero(fold != held), np.flatnonzero(fold == held)
