"""The frame that patterns work on: each column is float64 with NaN for a gap, or categorical text."""

from typing import Any

import numpy as np
import pandas as pd

from tercet.errors import InputError
from tercet.study.section import nearest

YES, NO = "yes", "no"
_ANSWERS = dict.fromkeys((YES, "y", "1", "1.0", "1,0"), YES) | dict.fromkeys((NO, "n", "0", "0.0", "0,0"), NO)


def category(value: Any) -> str | None:
    """One spelling for each category: `Yes`, ` yes` and `True` are the same, and so are 2 and 2.0."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    text = " ".join(str(value).split()).casefold()
    return {"true": YES, "false": NO}.get(text, text) or None


def answer(label: str) -> str | None:
    """`YES` or `NO` for a category that means one of them."""
    return _ANSWERS.get(label)


def is_number(column: pd.Series) -> bool:
    return not isinstance(column.dtype, pd.CategoricalDtype)


def as_categories(column: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(column)
    spelled = pd.Categorical([category(value) for value in distinct])
    return pd.Series(spelled.take(codes, allow_fill=True), column.index)


def as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype == np.float32:  # By its shortest text, so that 7.35 stays on a threshold of 7.35.
        codes, distinct = pd.factorize(column)
        return pd.Series(np.append(distinct.to_numpy().astype(str).astype(float), np.nan)[codes], column.index)
    return pd.Series(pd.to_numeric(column).to_numpy(float, na_value=np.nan), column.index)


def as_variables(frame: pd.DataFrame) -> pd.DataFrame:
    """Any frame in the form above. Text, booleans and categoricals become categories."""
    numeric = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
    return pd.DataFrame(
        {
            str(name): (as_numbers if pd.api.types.infer_dtype(column) in numeric else as_categories)(column)
            for name, column in frame.items()
        },
        index=frame.index,
    )


def column_of(variables: pd.DataFrame, name: str) -> pd.Series:
    if name not in variables.columns:
        raise InputError(f"There is no variable '{name}'. {nearest(name, variables.columns)}")
    return variables[name]


def as_flags(column: pd.Series) -> np.ndarray | None:
    """1, 0 or NaN for a column of yes and no, or of 1 and 0; None for any other column."""
    if is_number(column):
        values: np.ndarray = column.to_numpy()
        return values if np.isin(values[~np.isnan(values)], (0, 1)).all() else None
    words = [answer(label) for label in column.cat.categories]
    if None in words:
        return None
    return np.array([*(float(word == YES) for word in words), np.nan])[column.cat.codes.to_numpy()]
