import pyarrow.compute as pc
import yaml
from playwright.sync_api import expect

from support.browser import alerts, click, press, retype, settled
from tercet.store.run import Run

GAIN = "Fast weight gain: Weight: rise within 3 days at least"


def number(page, name):
    return float(page.locator(f"#{name}").inner_text().replace(",", "").removesuffix("%"))


def saved(study):
    return yaml.safe_load((study.parent / "rules.yaml").read_text())


def test_a_threshold_is_tried_on_training_incidents_outlives_a_reload_and_is_saved(visit, rules_study):
    incidents, original = Run.open(str(rules_study.parent / "out")).read("incidents"), saved(rules_study)
    page = visit(rules_study, "rules")
    training = pc.sum(pc.equal(incidents["split"], "train")).as_py()
    assert training < incidents.num_rows
    expect(page.get_by_role("heading", name=f"On {training:,} training incidents")).to_be_visible()

    raised, sensitivity = number(page, "alerts"), number(page, "sensitivity")
    retype(page.get_by_label(GAIN), "0,8").reload()
    expect(page.get_by_label(GAIN)).to_have_value("0,8")
    assert number(settled(page), "alerts") > raised and number(page, "sensitivity") > sensitivity
    assert saved(rules_study) == original
    click(page, "Save thresholds")
    assert saved(rules_study)["rules"][2]["when"]["any"][0]["at_least"] == "0.8 kg"
    assert saved(rules_study)["edited_by"] == "Ana"


def test_a_draft_stays_on_its_rule_when_the_file_is_changed_and_reordered(visit, rules_study):
    page = visit(rules_study, "rules", watching=False)
    settled(retype(page.get_by_label(GAIN), "3"))
    rules = saved(rules_study)
    rules["rules"].append(rules["rules"].pop(0))
    rules["rules"][2]["when"]["at_least"] = "4 kg"
    (rules_study.parent / "rules.yaml").write_text(yaml.safe_dump(rules))
    alerts(click(page, "Save thresholds"), "changed elsewhere")
    expect(page.get_by_label("Fast weight loss")).to_have_value("4")
    expect(page.get_by_label(GAIN)).to_have_value("3")
    click(page, "Save thresholds")
    rules["rules"][1]["when"]["any"][0]["at_least"] = "3 kg"
    assert saved(rules_study)["rules"] == rules["rules"]


def test_slips_are_questioned_and_errors_mark_their_field_while_they_are_true(visit, rules_study):
    page, original = visit(rules_study, "rules"), saved(rules_study)
    low = page.get_by_label("Low blood pressure: ")
    alerts(retype(page.get_by_label(GAIN), "-2"), "Give the size of the rise")
    alerts(retype(low, "200"), "holds for all of the training incidents. It crosses")
    expect(page.locator("input[aria-invalid=true]")).to_have_count(2)
    expect(page.locator("#alerts")).to_have_text("–")
    expect(settled(retype(page.get_by_label(GAIN), "2")).locator("input[aria-invalid=true]")).to_have_count(1)
    alerts(press(page, "Enter"), "Not saved")
    assert saved(rules_study) == original
    click(page, "Save anyway")
    assert saved(rules_study)["rules"][4]["when"]["below"] == "200 mmHg"
    expect(page.get_by_role("alert")).to_have_count(0)
