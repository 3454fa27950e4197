import random

import pytest
import yaml
from playwright.sync_api import expect

from support.browser import settled
from support.studies import run_study, write_csv

WARD = "<b>ward</b>"


@pytest.fixture
def study(tmp_path):
    """The outcome needs old age, and is likelier with anaemia and on one ward."""
    rng, rows = random.Random(0), []
    for number in range(600):
        age, anaemia, ward = rng.randint(30, 90), rng.random() < 0.3, rng.choice(["<i>east</i>", "west"])
        outcome = age > 70 and anaemia and rng.random() < 0.95
        rows.append(
            {"patient_id": f"id{number}", "outcome": int(outcome), "age": age, "anaemia": int(anaemia), WARD: ward}
        )
    write_csv(tmp_path / "rows.csv", rows)
    search = {"pin": ["age > 70"], "forbid": ["age <="], "max_conditions": 2}
    settings = {"method": "patterns", "patterns": {"table": {"file": "rows.csv"}, "search": search}}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    run_study(tmp_path, settings, until="discover")
    return tmp_path / "study.yaml"


def saved(study):
    return yaml.safe_load((study.parent / "pattern.yaml").read_text())


def test_flipping_age_refits_the_ratio_and_can_be_undone_and_exported(visit, study):
    page = visit(study)
    expect(page.locator("#ratio")).to_contain_text("100%")
    expect(page.locator(".arcs.left path")).to_have_count(2)
    g_mean = page.inner_text("#g_mean")
    page.get_by_role("button", name="Flip age > 70").press("Enter")
    expect(page.get_by_role("button", name="Flip age ≤ 70")).to_be_focused()
    expect(page.locator("#ratio")).to_contain_text("50%")
    assert float(page.inner_text("#g_mean")) < float(g_mean)
    assert "age <= 70" in saved(study)["conditions"] and saved(study)["history"][-1]["who"]

    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#g_mean")).to_have_text(g_mean)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    exported = yaml.safe_load(download.value.path().read_text())
    assert exported == saved(study) and "age > 70" in exported["conditions"] and len(exported["history"]) == 3


def test_conditions_are_added_changed_and_removed_but_not_from_a_stale_tab(visit, study):
    page, other = visit(study), visit(study)
    page.get_by_label("Variable to add").select_option(WARD)
    page.get_by_role("button", name="Add a condition").click()
    page.get_by_label("Value of condition 3").select_option("<i>east</i>")
    expect(settled(page).locator(".variable strong").last).to_have_text(WARD)
    assert page.locator(".diagram b, .diagram i, .history b, .history i").count() == 0

    before = saved(study)
    other.get_by_role("button", name="Remove age > 70").click()
    expect(other.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert saved(study) == before
    settled(other).get_by_role("button", name="Remove age > 70").click()
    expect(other.locator(".variable")).to_have_count(2)
    other.get_by_role("button", name="Go back to version 1").click()
    expect(other.get_by_role("button", name="Flip age > 70")).to_be_visible()
