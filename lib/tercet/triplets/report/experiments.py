"""The main report's section on `tercet experiments`: the paper's Tables 4 to 6 and Figures 2 to 7."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from tercet.evaluation.tables import Row
from tercet.report import charts
from tercet.report.page import Number, Page, Section, Value, interval, plain
from tercet.report.results import curve, grouped
from tercet.store.run import Run

_FAMILIES = {
    "logistic": "Logistic regression",
    "boosting": "Gradient boosting",
    "network": "Neural network",
    "knn": "KNN",
    "knn_weighted": "KNN, weighted",
}
_COMPLEXITY = {
    "logistic": ("Non-zero coefficients", "Table 4"),
    "boosting": ("Inputs that the trees use", "Table 5"),
}
_RANKED_BY = {"mi": "summed MI", "weight": "weight in its baseline"}
_MOST_CURVES = 8


def _concepts(row: Row) -> str:
    count = len(row["concepts"])
    return {"baseline": f"All {count}", "filtered": f"{count} filtered"}.get(row["concept_set"], f"Top {count}")


def _cell(row: Row) -> tuple[str, str]:
    return _concepts(row), row["subset"]


def experiments(page: Page, run: Run) -> None:
    rows = run.read("experiment_results").to_pylist()
    families = grouped(rows, "family")
    section = page.section("The paper’s experiments").text(
        "This repeats the study of Roe et al. on feature engineering with clinical knowledge. "
        "Each family of models is fitted to the hourly tensor of the top k concepts, of all of them (its baseline), "
        "and of those that the review accepts. Settings are chosen by cross-validation on the training patients. The "
        "counterparts of the paper’s Tables 2 and 3 are under Review and Cohort."
    )
    if not any(row["concept_set"] == "filtered" for row in rows):
        section.note("The review accepts no ranked triplet, so there are no filtered concepts and no event columns.")
    section.heading("Accuracy")
    _accuracy(section, families)
    for family, (header, table) in _COMPLEXITY.items():
        if family in families:
            section.heading(f"Complexity of {_FAMILIES[family].lower()}")
            _complexity(section, families[family], header, table)
    section.heading("Fidelity to the baseline").table(
        ["Model", "Concepts", "Data", "AUROC", "Change in AUROC", "Rank agreement", "Same call"],
        [
            [
                _FAMILIES[row["family"]],
                *_cell(row),
                interval(row["auroc"], row["auroc_low"], row["auroc_high"], ".2f"),
                interval(row["auroc_change"], row["auroc_change_low"], row["auroc_change_high"], "+.2f"),
                plain(row["rank_agreement"], ".2f"),
                plain(row["call_agreement"], ".0%"),
            ]
            for row in sorted(rows, key=lambda row: (row["concept_set"], row["subset"]) != ("filtered", "labs"))
        ],
        "Each model against its family’s baseline, on the test patients, with 95% intervals. Rank agreement is "
        "Spearman’s correlation of their risks.",
        first=len(families),
    )
    _rocs(section, run, families)


def _accuracy(section: Section, families: Mapping[str, Sequence[Row]]) -> None:
    cells: dict[tuple[str, str], dict[str, Value]] = defaultdict(dict)
    for family, rows in sorted(families.items(), key=lambda item: -len(item[1])):
        for row in rows:
            cells[_cell(row)][family] = row["auroc"]
    by = {family: row["ranked_by"] for family, rows in families.items() for row in rows if _concepts(row)[:3] == "Top"}
    chosen = [f"{_FAMILIES[family]} takes its top k by {_RANKED_BY[name]}." for family, name in by.items()]
    section.table(
        ["Concepts", "Data", *(_FAMILIES[family] for family in families)],
        [[*cell, *(own.get(family, "") for family in families)] for cell, own in cells.items()],
        f"AUROC on the test patients (the paper’s Table 6); intervals are under Fidelity. {' '.join(chosen)}",
    )


def _complexity(section: Section, rows: Sequence[Row], header: str, table: str) -> None:
    most = max(row["inputs_used"] for row in rows) or 1
    section.table(
        ["Concepts", "Data", "Inputs", header, "Fold change"],
        [
            [
                *_cell(row),
                plain(row["inputs"]),
                Number(f"{row['inputs_used']:,}", bar=row["inputs_used"] / most),
                plain(row["fold_change"], ".2f"),
            ]
            for row in rows
        ],
        f"The paper’s {table}. A fold change of −2 is half as many as in the baseline.",
    )


def _rocs(section: Section, run: Run, families: Mapping[str, Sequence[Row]]) -> None:
    points = defaultdict(list)
    for point in run.read("experiment_roc").to_pylist():
        points[point["family"], point["concept_set"], point["subset"]].append(point)
    if not points:
        return

    def chart(family: str, rows: Sequence[Row], name: Callable[[Row], str]) -> charts.Chart:
        curves = {
            f"{name(row)} ({row['auroc']:.2f})": curve(
                points[family, row["concept_set"], row["subset"]], "false_positive_rate", "sensitivity"
            )
            for row in rows[-_MOST_CURVES:]
        }
        return charts.roc(curves, _FAMILIES[family])

    by_k, by_subset = [], []
    for family, rows in families.items():
        scored = [row for row in rows if row["auroc"] is not None]
        top_k = [row for row in scored if row["subset"] == "labs" and row["concept_set"] != "filtered"]
        whole = [row for row in scored if row["concept_set"] in ("baseline", "filtered")]
        if len(top_k) > 1 or len(whole) == 1:
            by_k.append(chart(family, top_k, _concepts))
        if len(whole) > 1:
            by_subset.append(chart(family, whole, lambda row: ", ".join(_cell(row))))
    if by_k:
        section.heading("ROC curves by number of concepts")
        section.charts(*by_k, caption="The paper’s Figures 2 to 4, with each AUROC.")
    if by_subset:
        section.heading("ROC curves by data subset and review")
        section.charts(*by_subset, caption="The paper’s Figures 5 to 7, with each AUROC.")
