"""One small study, saved in the ways that people save files: the clean result, or a message that names the cause."""

import csv
import io
import re
from datetime import datetime

import openpyxl
import pytest

from support.inline import InlineWorkers
from tercet.errors import InputError
from tercet.knowledge.review import read_decisions
from tercet.location import Location
from tercet.pipeline.methods import stages_of
from tercet.pipeline.runner import run_stages
from tercet.study.load import load_study

TABLES = {
    "stays": [
        ["stay_id", "patient_id", "start", "end", "outcome", "age", "sex", "site", "lvef"],
        ["007", "1", datetime(2020, 3, 4, 8, 30), datetime(2020, 3, 19, 17, 45), 0, 54.5, "female", "Hôpital, A", 42.5],
        ["008", "2", datetime(2020, 4, 3, 13, 5), datetime(2020, 4, 25, 0, 0), 1, 71, "male", "Süd; B", 60],
    ],
    "measurements": [
        ["patient_id", "time", "name", "value", "unit"],
        ["1", datetime(2020, 3, 4, 9, 30), "potassium", 4.2, "mmol/L"],
        ["1", datetime(2020, 3, 15, 0, 0), "Protéine X", 1.125, "µg/L"],
        ["2", datetime(2020, 4, 3, 12, 0), "base excess", -3.5, "mmol/L"],
    ],
    "events": [
        ["patient_id", "time", "name"],
        ["1", datetime(2020, 3, 14, 12, 0), "Héparine"],
        ["2", datetime(2020, 4, 5, 23, 0), "Dialysis"],
    ],
    "review": [
        ["event", "concept", "could_affect", "matters", "note"],
        ["dialysis", "Protéine X", "yes", "no", "a, é"],
    ],
}
STUDY = "title: Étude\nreview: review.{0}\nsource:\n  kind: tables\n  covariates: [lvef]\n" + "".join(
    f"  {name}: {name}.{{0}}\n" for name in ("stays", "measurements", "events")
)


def save(folder, *, dates="%Y-%m-%d %H:%M:%S", decimal=".", edit=list, encoding="utf-8", setting="", **dialect):
    def cell(value):
        if isinstance(value, float):
            return str(value).replace(".", decimal)
        return value.strftime(dates) if isinstance(value, datetime) else value

    folder.mkdir(exist_ok=True)
    for name, rows in TABLES.items():
        text = io.StringIO()
        csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(edit([list(map(cell, row)) for row in rows]))
        is_declared = name != "review" or encoding == "utf-8-sig"
        (folder / f"{name}.csv").write_bytes(text.getvalue().encode(encoding if is_declared else "utf-8"))
    study = f"{STUDY.format('csv')}  {setting}\n".replace("\n", dialect.get("lineterminator", "\n"))
    (folder / "study.yaml").write_bytes(study.encode(encoding if encoding == "utf-8-sig" else "utf-8"))
    return folder


def result(folder):
    study = load_study(folder)
    run = run_stages(study, stages_of(study), InlineWorkers(), until="load")
    tables = {name: run.read(name).to_pylist() for name in ("stays", "measurements", "events", "rejects")}
    return {**tables, "title": study.title, "review": list(read_decisions(Location.of(study.review)))}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = result(save(tmp_path_factory.mktemp("clean")))
    assert sorted(row["value"] for row in found["measurements"]) == [-3.5, 1.125, 4.2]
    assert (len(found["stays"]), len(found["events"]), len(found["review"]), found["rejects"]) == (2, 2, 1, [])
    return found


FORMS = {
    "German Excel": {"delimiter": ";", "decimal": ",", "dates": "%d.%m.%Y %H:%M", "lineterminator": "\r\n"},
    "American Excel": {"dates": "%m/%d/%Y %I:%M %p", "encoding": "utf-8-sig", "lineterminator": "\r\n"},
    "quoted decimal commas": {"decimal": ",", "quoting": csv.QUOTE_ALL, "dates": "%d-%b-%Y %H:%M"},
    "two-digit years": {"dates": "%d/%m/%y %H:%M", "setting": "date_order: dmy"},
    "Windows text": {"encoding": "cp1252", "setting": "encoding: cp1252"},
    "Unicode text": {"encoding": "utf-16", "delimiter": "\t", "setting": "encoding: utf-16"},
    "a title and blank rows": {"edit": lambda rows: [["Export of 2020"], [], *rows[:2], [""] * 3, *rows[2:], []]},
    "dressed headers": {"edit": lambda rows: [[f" {name.replace('_', ' ').title()} " for name in rows[0]], *rows[1:]]},
    "padded cells": {"edit": lambda rows: [[f" {cell} " for cell in row] for row in rows]},
    "a row index": {"edit": lambda rows: [[number or "", *row] for number, row in enumerate(rows)]},
}


@pytest.mark.parametrize("form", FORMS)
def test_the_clean_result(tmp_path, clean, form):
    assert result(save(tmp_path / "mes données 2020", **FORMS[form])) == clean


def test_workbooks(tmp_path, clean):
    for name, rows in TABLES.items():
        book = openpyxl.Workbook()
        for row in (["A title"], [], *rows):
            book.active.append(row)
        book.save(tmp_path / f"{name}.xlsx")
    (tmp_path / "study.yaml").write_text(STUDY.format("xlsx"), encoding="utf-8")
    assert result(tmp_path) == clean


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"encoding": "cp1252"}, "stays.csv is not text in the encoding utf-8"),
        ({"dates": "%d/%m/%y %H:%M"}, "Set source.date_order"),
        (
            {"dates": "%m/%d/%Y", "edit": lambda rows: [[re.sub("/[12]./", "/09/", str(c)) for c in r] for r in rows]},
            "03/04/2020",
        ),
        ({"dates": "%m/%d/%Y", "setting": "date_order: dmy"}, "is not in the order dmy"),
        ({"edit": lambda rows: rows[1:] if "start" in rows[0] else rows}, "no header row"),
    ],
)
def test_a_message_that_names_the_cause(tmp_path, form, message):
    with pytest.raises(InputError, match=re.escape(message)):
        result(save(tmp_path, **form))
