import pyarrow as pa
from playwright.sync_api import expect

from support.browser import press, retype
from support.finished import finished_study, random_triplets
from tercet.store.contracts import contract

PAIRS = [("blood", "hematocrit"), ("blood", "hemoglobin"), ("salt", "potassium"), ("salt", "creatine_kinase")]


def _study(folder):
    figures = {"effect": 2.1, "effect_low": 1.0, "effect_high": 3.0, "mean_before": 4.0, "mean_after": 6.0}
    figures |= {"finding": "raises", "unit": "10^3/µL", "horizon": "next reading", "effect_score": 4.0}
    figures |= {"effect_fdr": 0.01, "patients": 30, "starts": 60, "dose_unit": "units", "dose_effect": -0.07}
    triplets = random_triplets(PAIRS)
    rows = [
        row | figures | {"dose_effect_low": -0.5, "dose_effect_high": 0.4 if row["event"] == "blood" else -0.01}
        for row in triplets.select(["event", "concept", "kind", "effect_rank"]).to_pylist()
    ]
    names = [
        {"concept": name, "label": name.replace("_", " "), "unit": "", "used": 9, "rejected": 0} for _, name in PAIRS
    ]
    effects = pa.Table.from_pylist(rows, contract("effects").schema)
    return finished_study(folder, triplets=triplets, effects=effects, concepts=pa.Table.from_pylist(names))


def test_a_figure_stands_beside_its_own_concept_and_a_response_to_dose_needs_a_clear_interval(visit, tmp_path):
    page = visit(_study(tmp_path), "triplets")
    expect(page.locator("#row-0")).to_contain_text("Hematocrit and related+2.1 × 10^3/µL")
    expect(page.locator("#effect")).to_contain_text("no clear response to dose")
    expect(press(page, "ArrowDown").locator("#effect")).to_contain_text("−0.07 (−0.5 to −0.01) for each unit more")


def test_the_search_knows_abbreviations(visit, tmp_path):
    page = visit(_study(tmp_path), "triplets")
    for search, found in (("K", "Potassium"), ("Hgb", "Hematocrit and related"), ("kin", "Creatine kinase")):
        retype(page.get_by_label("Search by measurement"), search)
        expect(page.locator("#list .triplet > :nth-child(3)")).to_have_text([found])
