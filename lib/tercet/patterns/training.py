"""The training rows, in a file of their own, so that editing never opens anything that holds a test patient."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tercet.location import Location
from tercet.patterns.variables import is_number


@dataclass(frozen=True)
class Training:
    """No ids: only each row's variables, and its outcome as 0 or 1."""

    variables: pd.DataFrame
    outcome: np.ndarray

    def save(self, file: Location) -> None:
        columns = [pa.array(self.outcome), *(pa.array(column) for _, column in self.variables.items())]
        with file.create() as stream:
            # The outcome has the one name that no variable can have.
            pq.write_table(pa.table(columns, ["", *self.variables.columns]), stream)

    @classmethod
    def load(cls, file: Location) -> "Training":
        with file.open() as stream:
            frame = pq.ParquetFile(stream).read().to_pandas()
        outcome = frame.pop("").to_numpy(np.intp)
        return cls(frame, outcome)

    def describe(self) -> dict[str, list[str] | None]:
        """Each variable's categories, most frequent first; None for a number."""
        return {
            name: None if is_number(column) else list(column.value_counts().index)
            for name, column in self.variables.items()
        }
