import re

import pyarrow as pa
import pytest
import yaml
from playwright.sync_api import expect

from support.browser import alerts, click, press, retype, settled
from support.finished import finished_study
from support.studies import run_study, small_study
from tercet.location import Location
from tercet.store.contracts import contract
from tercet.study.load import load_study
from tercet.workbench.findings import findings
from tercet.workbench.name_decisions import SourceName, decided_in, with_decision
from tercet.workbench.names import progress
from tercet.workbench.workspace import Workspace

POTASSIUM = SourceName("measurement", None, "K #2: serum")


def test_names_are_corrected_saved_in_the_study_and_used_by_the_next_run(visit, tmp_path):
    settings, study = small_study(tmp_path), tmp_path / "study.yaml"
    study.write_text(f"# Ward 7\n{yaml.safe_dump(settings)}")
    events = tmp_path / "events.csv"
    events.write_text(events.read_text().replace("name", "name,kind").replace("drug", "drug,prescription"))
    run_study(tmp_path, settings, until="load")
    page = visit(study, "names")
    expect(page.locator("tbody th span:first-child")).to_have_text(["marker", "noise", "drug"])
    expect(page.locator("tbody tr").first).to_contain_text("in mg/LMedian 10")

    alerts(press(retype(page.get_by_label("Meaning of marker", exact=True), "nonsense"), "Enter"), "no measurement")
    alerts(press(retype(page.get_by_label("Meaning of marker", exact=True), "pH"), "Enter"), "cannot be in mg/L")
    press(retype(page.get_by_label("Meaning of marker", exact=True), "CRP"), "Enter")
    press(retype(page.get_by_label("Meaning of drug", exact=True), "Lasix"), "Enter")
    assert study.read_text().startswith("# Ward 7") and study.read_text().count("decided by Ana") == 2
    run = run_study(tmp_path, yaml.safe_load(study.read_text()), until="load")
    assert set(run.read("events")["name"].to_pylist()) == {"furosemide"}
    assert run.read("unmapped")["label"].to_pylist() == ["noise"]

    page.reload()
    click(click(settled(page), "Take back the meaning of marker"), "Take back the meaning of drug")
    assert yaml.safe_load(study.read_text()) == settings


@pytest.mark.parametrize(
    "concepts",
    [
        "",
        "concepts:\n# On the seed\n",
        "concepts: {}\n",
        "concepts:\n    potassium:\n        aliases:\n        - K1\n",
        "concepts:\n  potassium: {normal: [3, 5]}  # K1\n",
        "concepts: {potassium: {aliases: [K1]}}  # ours\n",
        "concepts:\n  potassium:\n    aliases:\n      - K1  # old\n\n# On the seed\n",
    ],
)
def test_a_decision_changes_nothing_else_in_the_study_file(tmp_path, concepts):
    file = Location.of(tmp_path / "study.yaml")
    text = f"source: {{kind: mimic3, path: data}}\n# On concepts\n{concepts}seed: 7\n"
    file.write_bytes(text.replace("\n", "\r\n").encode())
    added = with_decision(file, POTASSIUM, None, "potassium", "Ana")
    assert yaml.safe_load(added)["concepts"]["potassium"]["aliases"][0] == POTASSIUM.text
    assert {line for line in text.splitlines() if not re.search("K1|{}", line)} <= set(added.split("\r\n"))

    file.write_bytes(added.encode())
    file.write_bytes(with_decision(file, POTASSIUM, "potassium", "sodium", "Ben").encode())
    assert yaml.safe_load(file.read_bytes())["concepts"]["sodium"] == {"aliases": [POTASSIUM.text]}
    restored = with_decision(file, POTASSIUM, "sodium", None, "Ben")
    assert restored.replace("\r\n", "\n") == re.sub(r"concepts:( {})?\n(?! )", "", text)


@pytest.mark.parametrize("ids", ["50971", "[50971]", "{50971: Potassium}", "\n        50971: Potassium"])
def test_an_id_joins_those_that_are_listed_in_any_form(tmp_path, ids):
    file, item = Location.of(tmp_path / "study.yaml"), SourceName("measurement", "mimic3", "0042")
    text = f"source: {{kind: mimic3, path: data}}\nconcepts:\n  potassium:\n    items:\n      mimic3: {ids}"
    file.write_bytes(text.encode())
    file.write_bytes(with_decision(file, item, None, "potassium", "Ana").encode())
    assert [name.text for name in decided_in(load_study(file))] == ["0042", "50971"]
    file.write_bytes(with_decision(file, item._replace(text="50971"), "potassium", None, "Ana").encode())
    assert decided_in(load_study(file)) == {item: "potassium"}


def _with_unmapped(folder, *items):
    about = {"source_table": "labevents", "system": "mimic4", "rows": 90, "kept": False, "kind": "measurement"}
    return finished_study(
        folder, unmapped=pa.Table.from_pylist([about | item for item in items], contract("unmapped").schema)
    )


def test_an_item_without_numbers_is_offered_nothing_is_questioned_and_keeps_its_label(visit, tmp_path):
    smear, other = {"item": "51266", "label": "Platelet Smear"}, {"item": "7", "label": "Other"}
    page = visit(study := _with_unmapped(tmp_path, smear, other), "names")
    expect(page.locator("tbody tr").first).to_contain_text("No numbers")
    expect(page.get_by_role("button", name="Platelet Smear is")).to_have_count(0)
    alerts(
        press(retype(page.get_by_label("Meaning of Platelet Smear", exact=True), "platelets"), "Enter"), "no numbers"
    )
    assert "51266" not in study.read_text()

    click(page, "Save anyway")
    decided = study.read_text()
    _with_unmapped(tmp_path, other, other | {"unit": "mL"}).write_text(decided)
    page.reload()
    expect(page.locator("tbody th span:first-child")).to_have_text(["Other", "Platelet Smear"])
    workspace = Workspace(Location.of(study))
    assert findings(workspace)["Names not recognised for certain"] == "1" and progress(workspace).endswith(": 1.")
