"""The report of the main job."""

from collections import Counter

from tercet.report import sections
from tercet.report.masking import parts, share
from tercet.report.page import Page, plain
from tercet.report.performance import key_auroc, performance
from tercet.report.results import Results
from tercet.report.subgroups import subgroups
from tercet.store.run import Run
from tercet.study.study import Study
from tercet.triplets.report import experiments, models, ranking

_PARTS = {"train": "Training", "test": "Test"}


def main_report(study: Study, run: Run) -> Page:
    """Results first, and then what they rest on."""
    subtitle = f"How readings change across events, and what {study.input_hours} hours of them predict"
    page = Page(study.title or "Triplets and risk models", subtitle, study.synthetic)
    split, results = _split(run), models.results_of(run)
    _key_figures(page, run, split, results)
    performance(page.section("Model performance"), results)
    subgroups(page, results)
    ranking.triplets(page, study, run)
    ranking.review(page, run)
    ranking.concepts(page, run)
    models.explanations(page, run)
    if run.has("experiment_results"):
        experiments.experiments(page, run)
    steps = [(row["rule"], row["stays"]) for row in run.read("attrition").sort_by("step").to_pylist()]
    cohort = sections.cohort_flow(page, steps).heading("Split")
    cohort.text("All of a patient’s stays are on one side. Whatever is fitted sees only the training patients.")
    sections.split_table(cohort, split, results.unit.capitalize())
    ranking.coverage(sections.data_quality(page, run), run, split["Test"][0])
    sections.notes(page, run)
    models.development(page, run)
    sections.model_card(page, study, run, models.card_facts(run, [rule for rule, _ in steps[1:]]))
    return page


def _split(run: Run) -> dict[str, tuple[int, int]]:
    stays, cases = Counter[str](), Counter[str]()
    for batch in run.batches("task_rows", ["split", "outcome"]):
        for row in batch.group_by("split").aggregate([("outcome", "count"), ("outcome", "sum")]).to_pylist():
            stays[row["split"]] += row["outcome_count"]
            cases[row["split"]] += row["outcome_sum"] or 0
    return {label: (stays[name], cases[name]) for name, label in _PARTS.items()}


def _key_figures(page: Page, run: Run, split: dict[str, tuple[int, int]], results: Results) -> None:
    stays, cases = (sum(part[side] for part in split.values()) for side in (0, 1))
    _, test = parts([size for size, _ in split.values()])
    page.figure(results.unit.capitalize(), stays, f"{test} held out for testing")
    percent = share(cases, stays)
    page.figure("With the outcome", parts([cases, stays - cases])[0], f"{percent} of {results.unit}" if percent else "")
    accepted = sum(row["accepted"] and row["ranked"] for row in run.read("reviewed").to_pylist())
    ranked = run.read("triplets", ["mi_rank"]).num_rows
    page.figure("Triplets", plain(ranked), f"{accepted:,} accepted in review" if accepted else "")
    for model in list(results.names)[:2]:
        key_auroc(page, results, model, f"AUROC, {model}")
