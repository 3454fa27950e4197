import pandas as pd
import pyarrow as pa

from tercet.patterns.columns import kinds_of, variables_from


def test_kinds_come_from_training_rows_and_each_cell_is_read_by_itself():
    training = pa.table(
        {
            "egfr": ["55", ">90", "61.5", "haemolysed", "NA"],
            "smoker": ["Y", "no", "1", "unknown", ""],
            "ward": ["1", "2", "3", "2", "1"],
            "blank": [None] * 5,
        }
    )
    kinds, notes = kinds_of(training, categorical=["ward"])
    assert kinds == {"egfr": "number", "smoker": "yes/no", "ward": "category"} and "blank" in notes[0]
    variables, notes = variables_from(training, kinds)
    assert variables.egfr.fillna(-1).tolist() == [55, 90, 61.5, -1, -1] and "egfr (1 rows)" in notes[0]
    new, notes = variables_from(pa.table({"egfr": [40, 41], "smoker": ["TRUE", "quit"], "ward": [2.0, None]}), kinds)
    assert new.iloc[0].tolist() == [40, "yes", "2"] and pd.isna(new.smoker[1]) and "smoker (1 rows)" in notes[0]
