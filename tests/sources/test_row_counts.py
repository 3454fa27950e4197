import pandas as pd
import pytest

from support.studies import run_study, small_study


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("table", ["stays", "measurements", "events"])
def test_a_row_with_text_only_in_an_unread_column_is_counted_and_a_blank_one_is_no_row(tmp_path, table, suffix):
    settings = small_study(tmp_path, stays=3)
    rows = pd.read_csv(tmp_path / f"{table}.csv", dtype=str)
    saved = pd.concat([rows, pd.DataFrame({"remark": [None, "sample lost", None]})])
    file = tmp_path / f"saved.{suffix}"
    (saved.to_csv if suffix == "csv" else saved.to_excel)(file, index=False)
    settings["source"][table] = file.name
    counts = run_study(tmp_path, settings, "load").read("row_counts").to_pandas()
    own = counts[counts.source_table == file.name]
    assert (own.rows.sum(), own.rows[own.reason == "used"].sum()) == (len(rows) + 1, len(rows))
