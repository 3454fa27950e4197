import pyarrow as pa
import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from support.finished import finished_study, random_triplets
from support.pages import HOSTILE
from tercet.cli.sheet import app
from tercet.errors import InputError
from tercet.knowledge.review import Review
from tercet.location import Location
from tercet.tabular import read_small, write_sheet

PAIRS = [("heparin", "ptt"), ("insulin", "glucose"), ("central line", "sodium"), *((name, name) for name in HOSTILE)]


def sheet(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).output


def review(folder):
    return Review.load(str(folder / "review.csv"))


def decide(folder, *answers, **more):
    current = review(folder)
    current.decide(*answers, **more)
    current.save(str(folder / "review.csv"))


def fill(file, row, **cells):
    book = load_workbook(file)
    headers = [cell.value for cell in book.active[1]]
    for name, value in cells.items():
        book.active.cell(row + 2, headers.index(name) + 1).value = value
    book.save(file)


@pytest.fixture
def folder(tmp_path):
    finished_study(tmp_path, triplets=random_triplets(PAIRS))
    decide(tmp_path, "heparin", "ptt", True, True, who="Ana", note="known", when="2026-01-01")
    decide(tmp_path, "withdrawn", "sodium", True, True, who="Ana")
    sheet("export", tmp_path, "--to", tmp_path / "s.xlsx")
    return tmp_path


def test_the_sheet_lists_ranked_then_unranked_triplets_with_names_as_text(folder):
    rows = list(load_workbook(folder / "s.xlsx").active.iter_rows(min_row=2))
    assert [(row[0].value, row[1].value) for row in rows] == [*PAIRS, ("withdrawn", "sodium")]
    assert [cell.value for cell in rows[0][2:7]] == ["yes", "yes", "Ana", "2026-01-01", "known"]
    assert {row[0].data_type for row in rows} == {"s"}


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_an_untouched_sheet_changes_nothing_and_can_restore_the_review(folder, name):
    before = review(folder)
    sheet("export", folder, "--to", folder / name)
    assert "0 added, 0 changed, 2 unchanged" in sheet("import", folder, folder / name)
    (folder / "review.csv").unlink()
    sheet("import", folder, folder / name)
    assert review(folder) == before


def test_answers_come_back_signed(folder):
    fill(folder / "s.xlsx", 0, matters="no")
    fill(folder / "s.xlsx", 1, could_affect="Y", matters="y", who="Bo")
    fill(folder / "s.xlsx", 3, could_affect="yes", matters="yes")
    assert "2 added, 1 changed" in sheet("import", folder, folder / "s.xlsx", "--who", "Cy")
    assert review(folder).accepted() == [("=1+1", "=1+1"), ("insulin", "glucose"), ("withdrawn", "sodium")]
    changed = review(folder).decisions["heparin", "ptt"]
    assert (changed.who, changed.note) == ("Cy", "known") and changed.when != "2026-01-01"
    assert review(folder).decisions["insulin", "glucose"].who == "Bo"
    assert "0 added, 0 changed" in sheet("import", folder, folder / "s.xlsx")


def test_an_old_sheet_does_not_undo_later_work(folder):
    decide(folder, "heparin", "ptt", True, False, who="Bo", note="not here")
    decide(folder, "insulin", "glucose", True, True, who="Bo")
    before = review(folder)
    fill(folder / "s.xlsx", len(PAIRS), could_affect=None, matters=None)
    sheet("import", folder, folder / "s.xlsx")
    assert review(folder) == before


@pytest.mark.parametrize(("side", "verdict", "loser"), [("sheet", False, "Bo answered yes"), ("review", True, "Cy")])
def test_different_answers_are_refused_until_a_side_is_chosen(folder, side, verdict, loser):
    decide(folder, "insulin", "glucose", True, True, who="Bo", note="mine")
    fill(folder / "s.xlsx", 1, matters="no", note="theirs", who="Cy")
    before = review(folder)
    with pytest.raises(InputError, match=r"insulin / glucose\. Nothing was imported"):
        sheet("import", folder, folder / "s.xlsx")
    assert review(folder) == before
    sheet("import", folder, folder / "s.xlsx", "--prefer", side)
    decision = review(folder).decisions["insulin", "glucose"]
    assert decision.verdict is verdict and decision.note.startswith(f"mine; theirs; {loser}")


@pytest.mark.parametrize(("name", "cause"), [("s.xlsx", "exists"), ("review.csv", "itself"), ("s.pdf", "must end")])
def test_export_overwrites_no_answers(folder, name, cause):
    with pytest.raises(InputError, match=cause):
        sheet("export", folder, "--to", folder / name)


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx"])
def test_one_row_answers_a_whole_question_but_keeps_an_earlier_answer_apart(tmp_path, name):
    pairs = [("heparin", "ptt"), ("blood (given)", "hemoglobin"), ("heparin (given)", "ptt"), ("blood", "hematocrit")]
    finished_study(tmp_path, triplets=random_triplets([*pairs, ("blood", "red_cells")]))
    decide(tmp_path, "blood", "red_cells", False, None, who="Ana")
    assert "5 triplets" in sheet("export", tmp_path, "--to", tmp_path / name)
    rows = read_small(Location.of(tmp_path / name), ("event", "concept", "could_affect", "matters", "also_answers"))
    assert rows["also_answers"].to_pylist() == ["heparin (given) -> ptt", "blood -> hematocrit", None]
    answers = {"could_affect": [None, "yes", "no"], "matters": [None, "yes", None]}
    write_sheet(pa.table(rows.to_pydict() | answers), Location.of(tmp_path / name))
    sheet("import", tmp_path, tmp_path / name)
    assert review(tmp_path).accepted() == [("blood", "hematocrit"), ("blood (given)", "hemoglobin")]
    assert review(tmp_path).verdict("blood", "red_cells") is False
    assert not any(decision.others for decision in review(tmp_path).decisions.values())
    sheet("export", tmp_path, "--to", tmp_path / "each.xlsx", "--each")
    assert load_workbook(tmp_path / "each.xlsx").active.max_row == 6
