import pandas as pd
import pytest

from support.demos import demo_folder, demo_run, demo_table

QUALITY_INDICES = {"50934", "50947", "51678"}
"""Haemolysis, icterus and lipaemia."""


def numeric_blood_items(shared, kind):
    """The item of each numeric result in blood."""
    if kind == "eicu":
        labs = demo_table(shared, kind, "lab").dropna(subset="labresult")
        return labs.labname[~labs.labname.str.contains("urin|CSF|fluid", case=False)]
    if kind == "meds":
        data = pd.read_parquet(demo_folder(shared, kind) / "data", columns=["code", "numeric_value"]).dropna()
        items = data.code[data.code.str.startswith("LAB//5")].str[5:10]
    else:
        labs = demo_table(shared, kind, "LABEVENTS" if kind == "mimic3" else "hosp/labevents")
        items = labs.itemid[labs.valuenum.notna()]
    known = demo_table(shared, *(("mimic3", "D_LABITEMS") if kind == "mimic3" else ("mimic4", "hosp/d_labitems")))
    return items[items.isin(set(known.itemid[known.fluid.str.lower() == "blood"]) - QUALITY_INDICES)]


@pytest.mark.parametrize("kind", ["mimic3", "mimic4", "meds", "eicu"])
def test_nine_in_ten_numeric_blood_results_have_a_concept(shared, tmp_path_factory, kind):
    unmapped = demo_run(shared, tmp_path_factory, kind).read("unmapped")["item"].to_pylist()
    items = numeric_blood_items(shared, kind)
    mapped = 1 - items.isin(unmapped).mean()
    print(f"{kind}: {mapped:.1%} of {len(items):,} numeric blood results map to a concept")
    assert mapped >= 0.9


@pytest.mark.parametrize("kind", ["mimic4", "meds", "eicu"])
def test_each_demo_reaches_a_report(shared, tmp_path_factory, kind):
    quick = {"models": {"train": ["logistic"], "bootstrap": 20}, "tensors": {"concepts": 4}}
    run = demo_run(shared, tmp_path_factory, kind, None, **quick)
    assert len(run.read("triplets")) > 100
    assert f"{len(run.read('cohort')):,}" in run.report.read_bytes().decode()
