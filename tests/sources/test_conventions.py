"""A number or date means the same in every table of a source, in training and in scoring."""

import random

import openpyxl
import pandas as pd
import pytest

from support.studies import write_csv
from support.wards import at, rows, stay, study
from tercet import api
from tercet.errors import InputError
from tercet.sources import open_reader
from tercet.study.load import parse_study


def source_of(folder, *tables, stays=None, separator=";"):
    """Each table is a list of values, or of (time, value)."""
    write_csv(folder / "stays.csv", stays or [stay()])
    for number, cells in enumerate(tables):
        timed = [cell if isinstance(cell, tuple) else (at(hour), cell) for hour, cell in enumerate(cells, 1)]
        lines = [("stay_id", "name", "time", "value"), *(("1", f"marker {number}", *row) for row in timed)]
        (folder / f"{number}.csv").write_text("".join(separator.join(line) + "\n" for line in lines))
    return {"kind": "tables", "stays": "stays.csv", "measurements": [f"{n}.csv" for n in range(len(tables))]}


def values(folder, source):
    return sorted(rows(study(folder, source), "measurements", "value"))


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ((["1,4"], ["11.224", "1,200"]), [1.4, 11224, 1.2]),
        ((["1.234,5"], ["11.224"]), [1234.5, 11224]),
        ((["11\u202f224,5", "1 200"], ["1,200"]), [11224.5, 1200, 1.2]),
        ((["1.4"], ["11.224"]), [1.4, 11.224]),
        ((["1,234.5"], ["1,200"]), [1234.5, 1200]),
        ((["1,4"], ["1.5", "7.354"]), [1.4, 1.5, 7.354]),
    ],
)
def test_one_tables_proof_holds_for_the_others(tmp_path, tables, expected):
    assert values(tmp_path, source_of(tmp_path, *tables)) == sorted(expected)


@pytest.mark.parametrize("tables", [(["11.224"],), (["1,4"], ["1.5"], ["11.224"]), (["1.4"], ["1,200"])])
def test_a_number_that_could_mean_two_things_stops_the_run(tmp_path, tables):
    with pytest.raises(InputError, match=r"Set source\.decimal"):
        values(tmp_path, source_of(tmp_path, *tables))


def test_an_unproven_point_between_commas_is_read_with_a_note(tmp_path):
    run = study(tmp_path, source_of(tmp_path, ["7.354"], separator=","))
    assert rows(run, "measurements", "value") == [7.354]
    assert any("'7.354' is taken to mark decimals" in note for note in run.notes)


def test_covariates_and_dates_follow_the_other_tables(tmp_path):
    stays = [stay(start="01/05/2150 00:00", end="09/05/2150 03:00", income="11.224", cells="1,5E+03", ratio="#DIV/0!")]
    source = source_of(tmp_path, [("25/05/2150 01:00", "1,4")], [("02/05/2150 01:00", "2")], stays=stays)
    run = study(tmp_path, source | {"covariates": ["income", "cells", "ratio"]})
    assert rows(run, "stays", "start", "covariates") == [(0, [("income", "11224"), ("cells", "1.5E+03")])]
    assert (25, 2) in rows(run, "measurements", "time", "value")


@pytest.mark.parametrize("declared", [{}, {"decimal": ","}])
def test_a_workbooks_numbers_are_not_read_as_thousands(tmp_path, declared):
    source = source_of(tmp_path, ["1,4"])
    book = openpyxl.Workbook()
    for row in (["stay_id", "name", "time", "value"], [1, "x", at(1), 7.354], [1, "x", at(2), "11.224"]):
        book.active.append(row)
    book.save(tmp_path / "more.xlsx")
    assert values(tmp_path, source | declared | {"measurements": ["0.csv", "more.xlsx"]}) == [1.4, 7.354, 11224]


def test_new_rows_follow_saved_conventions_unless_they_prove_others(tmp_path):
    def reader(*tables):
        return open_reader(parse_study({"source": source_of(tmp_path, *tables)}, tmp_path).source)

    def marks(reader):
        return [reader.conventions()[f"measurements table {number}"]["decimal"] for number in (1, 2)]

    mixed = reader(["1,4"], ["1.5"]).conventions()
    assert marks(reader(["1,4"], ["7.354"]).following(mixed)) == [",", "."]
    commas = reader(["1,4"], ["11.224"]).conventions()
    assert marks(reader(["2"], ["11.224"]).following(commas)) == [",", ","]
    assert marks(reader(["1.4"], ["11.224"]).following(commas)) == [".", "."]


def test_a_ready_table_with_no_id_is_scored_as_it_was_trained(tmp_path):
    rng = random.Random(0)
    ill = [number % 2 for number in range(80)]
    lines = [f"{rng.gauss(8000 + 3000 * y, 1500):,.0f}".replace(",", ".") + f";1,{rng.randrange(9)};{y}" for y in ill]
    (tmp_path / "t.csv").write_text("\n".join(["wbc;crea;outcome", *lines]))
    (tmp_path / "new.csv").write_text("crea;wbc\n1;15.000\n1;3.000\n")
    patterns = {"table": {"file": str(tmp_path / "t.csv")}, "learners": False, "search": {"forbid": ["crea"]}}
    settings = {"method": "patterns", "output": str(tmp_path / "out"), "patterns": patterns}
    assert any("rows are numbered" in note for note in api.run(settings, until="train").notes)
    api.predict(settings, tmp_path / "new.csv", tmp_path / "scores.csv")
    assert pd.read_csv(tmp_path / "scores.csv").set_index("stay_id")["positive"].to_dict() == {1: True, 2: False}


def test_a_ready_tables_message_names_its_own_setting(tmp_path):
    (tmp_path / "t.csv").write_text("wbc;outcome\n" + "11.224;1\n3.632;0\n" * 20)
    patterns = {"table": {"file": str(tmp_path / "t.csv")}}
    with pytest.raises(InputError, match=r"'11\.224'.*Set patterns\.table\.decimal"):
        api.run({"method": "patterns", "output": str(tmp_path / "out"), "patterns": patterns})


def test_a_model_reads_new_stays_as_its_own_were_read(tmp_path):
    """The new files prove neither the decimal mark nor the order of the dates."""

    def write(folder, patients):
        folder.mkdir()
        stays, labs = ["stay_id;patient_id;start;end;outcome"], ["stay_id;time;name;value"]
        for number, (day, outcome, value) in enumerate(patients):
            stays.append(f"{number};{number};{day:02}/03/2020 08:00;{day + 3:02}/03/2020 08:00;{outcome}")
            labs.append(f"{number};{day + 1:02}/03/2020 09:00;marker;{value}")
        (folder / "stays.csv").write_text("\n".join(stays))
        (folder / "labs.csv").write_text("\n".join(labs))

    rng = random.Random(0)
    write(tmp_path / "old", [(1 + n % 20, n % 2, f"{rng.gauss(8000 + 3000 * (n % 2), 1500):.0f},5") for n in range(80)])
    write(tmp_path / "new", [(4, 0, "15.000"), (5, 0, "3.000")])
    source = {
        "kind": "tables",
        "stays": str(tmp_path / "old/stays.csv"),
        "measurements": str(tmp_path / "old/labs.csv"),
    }
    patterns = {"learners": False, "search": {"max_conditions": 1}}
    settings = {"method": "patterns", "source": source, "output": str(tmp_path / "out"), "patterns": patterns}
    api.run(settings, until="train")
    api.predict(settings, tmp_path / "new", tmp_path / "scores.csv")
    assert pd.read_csv(tmp_path / "scores.csv").set_index("stay_id")["positive"].to_dict() == {0: True, 1: False}
