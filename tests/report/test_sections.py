import re

import pyarrow as pa

from support.finished import finished_study
from support.pages import Parsed
from tercet.report import sections
from tercet.report.page import Page
from tercet.store.run import Run
from tercet.study.load import parse_study


def test_data_quality_masks_small_counts_and_names_no_rare_item(tmp_path):
    counts = [("labs", "used", 995), ("labs", "implausible", 5), ("drugs", "used", 300), ("drugs", "repeat", 100)]
    unmapped = [("Troponin X", 40), ("call Mrs A about bed 4", 1)]
    finished_study(
        tmp_path,
        row_counts=pa.Table.from_pylist([{"source_table": t, "reason": r, "rows": n} for t, r, n in counts]),
        unmapped=pa.Table.from_pylist(
            [
                {"source_table": "labs", "system": "", "item": "", "label": t, "rows": n, "kept": True}
                for t, n in unmapped
            ]
        ),
        concepts=pa.table({"concept": ["k"], "label": ["K"], "unit": ["x"], "used": [995], "rejected": [5]}),
    )
    page = Page("Study")
    sections.data_quality(page, Run.open(str(tmp_path / "out")))
    parsed = Parsed(page.html())
    assert parsed.row("labs", "1,000") == ["labs", "1,000", "990–999", "about 99%"]
    assert parsed.row("drugs", "400") == ["drugs", "400", "300", "75.0%"]
    assert parsed.row("labs", "implausible")[2] == "1–10"
    assert "Troponin X" in parsed.text and "Mrs A" not in parsed.text and "995" not in parsed.text


def test_the_split_does_not_give_away_a_few_test_cases():
    def rows(test_cases):
        page = Page("Study")
        sections.split_table(page.section("Cohort"), {"Training": (400, 50 - test_cases), "Test": (100, test_cases)})
        return Parsed(page.html()).rows[1:]

    assert rows(3) == rows(9) == [["Training", "400", "40–49", "–"], ["Test", "100", "1–10", "–"]]
    assert rows(20) == [["Training", "400", "30", "7.5%"], ["Test", "100", "20", "20.0%"]]


def test_the_model_card_holds_no_location(tmp_path):
    settings = {"source": {"kind": "mimic3", "path": "s3://secret-bucket/data"}, "bins": {"method": "sax"}}
    finished_study(tmp_path)
    page = Page("Study")
    sections.model_card(page, parse_study(settings, tmp_path), Run.open(str(tmp_path / "out")))
    text = Parsed(page.html()).text
    assert "method: sax" in text and "file: bins.yaml" in text and re.search(r"pyarrow \d", text)
    assert "secret" not in text and tmp_path.name not in text


def test_notes_lose_their_small_counts_and_folders():
    note = "3 of 1,200 stays and 110 rows in /data/ward/labs.csv; 7 test patients; 5 folds; mg/dL"
    assert (
        sections.masked_prose(note)
        == "1–10 of 1,200 stays and 110 rows in labs.csv; 1–10 test patients; 5 folds; mg/dL"
    )
