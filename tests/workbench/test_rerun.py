import yaml
from playwright.sync_api import expect

from support.browser import press
from support.pages import Parsed
from support.studies import run_study, small_study
from tercet.store.run import Run


def test_the_button_reruns_what_the_review_outdated_and_the_filtered_set_changes(visit, tmp_path):
    settings = small_study(tmp_path) | {"models": {"train": ["logistic"], "bootstrap": 20}}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    before = run_study(tmp_path, settings)
    page = visit(tmp_path / "study.yaml")
    expect(page.locator("#run")).to_contain_text("up to date")

    press(page, "y", "n")
    expect(page.locator("#run")).to_contain_text("3 stages out of date")
    page.get_by_role("button", name="Run now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#run")).to_contain_text("up to date", timeout=180_000)

    after = Run.open(before.output)
    assert [name for name in after.stages if after.stages[name] != before.stages[name]] == ["review", "train", "report"]
    assert "Filtered concepts marker Filtered events drug" in Parsed(after.report.read_bytes().decode()).text


def test_a_study_that_cannot_run_says_why(visit, ranked_study):
    page = visit(ranked_study)
    page.get_by_role("button", name="Run now").or_(page.get_by_role("button", name="Why?")).click()
    expect(page.get_by_role("alert")).to_contain_text(str(ranked_study.parent / "data"), timeout=60_000)
