import pyarrow as pa
import pytest

from tercet.location import Location
from tercet.store.contracts import ContractError, contract, table_names
from tercet.store.delta import Table

ROW = {"stay_id": ["1"], "patient_id": ["1"], "split": ["train"]}


def test_every_contract_describes_every_column():
    for name in table_names():
        assert contract(name).description
        assert all(field.metadata[b"comment"] for field in contract(name).delta_schema), name


@pytest.mark.parametrize("rows", [ROW | {"stay_id": [None]}, ROW | {"colour": ["red"]}, {"stay_id": ["1"]}])
def test_writes_enforce_the_contract(tmp_path, rows):
    with pytest.raises(ContractError):
        Table(Location.of(tmp_path), "cohort").writer().write(pa.table(rows))


def test_the_delta_table_keeps_constraints_and_a_format_version_across_writes(tmp_path):
    table = Table(Location.of(tmp_path / "a folder, é #1"), "cohort")
    for _ in range(2):
        writer = table.writer()
        writer.write(pa.table(ROW))
        version = table.replace(writer.close())
    assert table.parts(version)[None].read().to_pydict() == ROW | {"outcome": [None]}
    assert [field.nullable for field in table.open().schema().fields] == [False, False, True, False]
    assert table.open().metadata().configuration["tercet.formatVersion"] == "1"
    assert table.open().protocol().min_reader_version == 1
