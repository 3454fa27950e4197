import pytest

from tercet.errors import InputError
from tercet.study.load import parse_study

TABLES = {"kind": "tables", "stays": "in/stays.csv", "measurements": "in/labs/all.csv"}
DATABASE = {"url": "jdbc:postgresql://127.0.0.1/ehr", "table": "visits"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"path": "a"}, "needs a `kind`"),
        ({"kind": "mimic-3", "path": "a"}, "Did you mean 'mimic3'"),
        ({"kind": "mimic3"}, "`source.path` is missing"),
        ({"kind": "mimic3", "paths": "a"}, "Did you mean 'path'"),
        ({"kind": "eicu", "path": "a", "timezone": "Boston"}, "not a time zone"),
        ({"kind": "physionet2012", "path": "a", "train_sets": "a", "test_sets": ["set-a"]}, "in both"),
        (TABLES | {"encoding": "ansi-1"}, "not an encoding"),
        (TABLES | {"stays": {"path": "a", "columns": {"patient": "MRN"}}}, "Did you mean 'patient_id'"),
        (TABLES | {"stays": {"path": "a", "table": "b"}}, "either `path` or `table`"),
        (TABLES | {"stays": DATABASE["url"]}, "needs both `url` and `table`"),
    ],
)
def test_one_clear_message(source, message):
    with pytest.raises(InputError, match=message):
        parse_study({"source": source})


@pytest.mark.parametrize(
    "url",
    [
        "jdbc:postgresql://127.0.0.1/ehr?Password=hunter2",
        "jdbc:mysql://me:hunter2@127.0.0.1",
        "jdbc:oracle:thin:me/hunter2@db",
    ],
)
def test_a_password_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="TERCET_JDBC_PASSWORD") as caught:
        parse_study({"source": TABLES | {"stays": DATABASE | {"url": url}}})
    assert "hunter2" not in str(caught.value)


def test_new_data_is_laid_out_like_the_old(tmp_path):
    moved = parse_study({"source": TABLES}, tmp_path).source.with_data("/new")
    assert [table.path for table in moved.tables] == ["/new/stays.csv", "/new/labs/all.csv"]


def test_new_data_may_be_another_workbook():
    sheets = {name: {"path": "old.xlsx", "sheet": name} for name in ("stays", "measurements")}
    moved = parse_study({"source": TABLES | sheets}).source.with_data("/new.xlsx")
    assert [(table.path, table.sheet) for table in moved.tables] == [("/new.xlsx", name) for name in sheets]


def test_new_data_for_a_study_of_database_tables(tmp_path):
    source = parse_study({"source": TABLES | {"stays": DATABASE, "measurements": DATABASE | {"table": "labs"}}}).source
    assert source.with_data("jdbc:postgresql://127.0.0.1/today").stays.url.endswith("today")
    (tmp_path / "visits.csv").touch()
    (tmp_path / "labs.parquet").touch()
    assert [table.path for table in source.with_data(tmp_path).tables] == [
        f"{tmp_path}/visits.csv",
        f"{tmp_path}/labs.parquet",
    ]
