import httpx
import yaml
from playwright.sync_api import expect

from support.browser import alerts, click, press, retype
from support.pages import Parsed
from support.studies import run_study, small_study
from tercet.store.run import Run

A_RUN_MS = 240_000


def test_a_run_takes_in_the_edits_and_a_lasting_summary_says_what_changed(visit, tmp_path):
    settings = small_study(tmp_path) | {"models": {"train": ["logistic"], "bootstrap": 20}}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    before = run_study(tmp_path, settings)
    page = visit(tmp_path / "study.yaml", "triplets")
    expect(page.locator("#run")).to_contain_text("up to date")

    press(page, "y", "n").get_by_role("link", name="Bins").click()
    edge = page.get_by_label("Edge 1", exact=True)
    default = edge.input_value()
    click(retype(edge, "8.5"), "Save edges").get_by_role("button", name="Run now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#run")).to_contain_text("up to date", timeout=A_RUN_MS)
    after = Run.open(before.output)
    assert after.stages["load"] == before.stages["load"]
    assert "Filtered concepts marker Filtered events drug" in Parsed(after.report.read_bytes().decode()).text
    expect(edge).to_have_value("8.5")
    click(page, "Back to the default")
    expect(edge).to_have_value(default)

    changes = visit(tmp_path / "study.yaml", "results").locator("#changes > table")
    expect(changes.get_by_role("row", name="Accepted triplets 0 1")).to_be_visible()
    expect(changes.get_by_role("row", name="Bin edges")).to_contain_text("marker: 8.5,")


def test_the_report_opens_only_after_an_evaluation_that_is_on_record(visit, pattern_study):
    page = visit(pattern_study, "results")
    assert httpx.get(f"{visit.server.address}api/results/report", trust_env=False).status_code == 400
    click(click(page, "Evaluate…"), "Evaluate and record it")
    with page.expect_popup(timeout=A_RUN_MS) as popup:
        page.get_by_role("link", name="Open the report").click(timeout=A_RUN_MS)
    expect(popup.value.get_by_text("Test AUC")).to_be_visible()
    expect(page.locator("#evaluations")).to_contain_text("Ana")
    assert "version 1" in (pattern_study.parent / "study-evaluations.csv").read_text()


def test_a_study_that_cannot_run_says_why(visit, ranked_study):
    page = visit(ranked_study)
    page.get_by_role("button", name="Run now").or_(page.get_by_role("button", name="Why?")).click()
    alerts(page, str(ranked_study.parent / "data"))
