"""Training rows as XGBoost's bins, held in memory or streamed from disk."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost

from tercet.models.trees import COMMON, Trees

Page = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Some rows' inputs with NaN for missing, their labels, and their folds."""


class _Pages(xgboost.DataIter):
    def __init__(self, pages: Sequence[Callable[[], Page]], folder: str) -> None:
        super().__init__(cache_prefix=f"{folder}/bins")
        self._pages = pages
        self._left: Iterator[Callable[[], Page]] = iter(pages)

    def reset(self) -> None:
        self._left = iter(self._pages)

    def next(self, input_data: Callable[..., None]) -> bool:
        if (read := next(self._left, None)) is None:
            return False
        inputs, label, _ = read()
        input_data(data=inputs.astype(np.float32, copy=False), label=label)
        return True


@dataclass(frozen=True)
class BinnedRows:
    """Binning takes longer than a short fit, so fits share one matrix, and weigh its rows and columns."""

    matrix: xgboost.DMatrix
    label: np.ndarray
    fold: np.ndarray

    @classmethod
    def in_memory(cls, inputs: np.ndarray, label: np.ndarray, fold: np.ndarray, bins: int) -> "BinnedRows":
        return cls(xgboost.QuantileDMatrix(inputs, label, max_bin=bins), label, fold)

    @classmethod
    def on_disk(cls, pages: Sequence[Callable[[], Page]], bins: int, folder: str) -> "BinnedRows":
        """The bins lie in the local `folder`. Memory holds a few pages, and about 50 bytes for each row."""
        label, fold = (np.concatenate(parts) for parts in zip(*(read()[1:] for read in pages), strict=True))
        return cls(xgboost.ExtMemQuantileDMatrix(_Pages(pages, folder), max_bin=bins), label, fold)

    def show(self, without: int | None = None, chances: np.ndarray | None = None) -> None:
        """To later fits: all rows but one fold's. `chances` weigh the columns when a tree draws its share of them."""
        rows = np.ones(len(self.fold), bool) if without is None else self.fold != without
        columns = np.ones(self.matrix.num_col()) if chances is None else chances
        self.matrix.set_info(weight=rows.astype(np.float32), feature_weights=columns)

    def fit(
        self, settings: Mapping[str, Any], rounds: int, without: int | None = None, chances: np.ndarray | None = None
    ) -> Trees:
        self.show(without, chances)
        return Trees.of(xgboost.train({**COMMON, **settings}, self.matrix, rounds))
