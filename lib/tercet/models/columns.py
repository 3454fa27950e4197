"""Finding the columns of a tensor that say something. An hour with one reading repeats it as mean, min and max."""

import numpy as np

_ROWS_AT_ONCE = 512


def copies_of(x: np.ndarray) -> np.ndarray:
    """For the first of each set of equal float32 columns, the set's size; 0 for the rest and for constant ones."""
    multipliers = np.random.default_rng(0).integers(1 << 63, size=len(x), dtype=np.uint64) * np.uint64(2) + np.uint64(1)
    digest = np.zeros(x.shape[1], np.uint64)
    for first in range(0, len(x), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        # Whole numbers end in zero bits, which would leave few bits of a product to differ.
        bits = x[rows].view(np.uint32)
        digest += np.einsum("i,ij->j", multipliers[rows], (bits ^ (bits >> 16)).astype(np.uint64))
    _, first_of_set, size = np.unique(digest, return_index=True, return_counts=True)
    copies = np.zeros(x.shape[1], np.int64)
    copies[first_of_set] = size
    return copies * (np.fmax.reduce(x, axis=0, initial=-np.inf) > np.fmin.reduce(x, axis=0, initial=np.inf))
