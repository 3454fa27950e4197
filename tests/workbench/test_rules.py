import pyarrow.compute as pc
import yaml
from playwright.sync_api import expect

from support.browser import settled
from support.studies import run_study
from tercet.alerts.stages.start import template
from tercet.resources import conf
from tercet.synthetic.home import write_home_monitoring

GAIN = "Fast weight gain: Weight: rise within 3 days at least"


def number(page, name):
    return float(page.locator(f"#{name}").inner_text().replace(",", "").removesuffix("%"))


def test_a_threshold_is_tried_on_training_incidents_and_saved_once(visit, tmp_path):
    study, rules = tmp_path / "study.yaml", tmp_path / "rules.yaml"
    write_home_monitoring(tmp_path / "data", patients=30)
    study.write_text(conf("studies", "alerts_demo.yaml").read_text())
    rules.write_text(original := template("tables")["rules.yaml"])
    incidents = run_study(tmp_path, yaml.safe_load(study.read_text()), until="incidents").read("incidents")
    page, other = visit(study), visit(study)
    training = pc.sum(pc.equal(incidents["split"], "train")).as_py()
    assert training < incidents.num_rows
    expect(page.get_by_role("heading", name=f"On {training:,} training incidents")).to_be_visible()

    alerts, sensitivity, shown = number(page, "alerts"), number(page, "sensitivity"), page.inner_text("#alerts")
    page.get_by_label(GAIN).fill("0.8")
    expect(page.locator("#alerts")).not_to_have_text(shown)
    settled(page).reload()
    expect(page.get_by_label(GAIN)).to_have_value("0.8")
    assert number(settled(page), "alerts") > alerts and number(page, "sensitivity") > sensitivity
    assert rules.read_text() == original

    page.get_by_label("Signed as").fill("Ana")
    page.get_by_role("button", name="Save thresholds").press("Enter")
    settled(page)
    saved = yaml.safe_load(rules.read_text())
    assert (saved["rules"][2]["when"]["any"][0]["at_least"], saved["edited_by"]) == ("0.8 kg", "Ana")

    other.get_by_label(GAIN).fill("3")
    expect(other.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(other.get_by_label(GAIN)).to_have_value("0.8")
    assert yaml.safe_load(rules.read_text()) == saved
