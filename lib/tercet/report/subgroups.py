"""Any method's results by age, sex, race and site."""

from collections.abc import Sequence

from tercet.evaluation.tables import Row
from tercet.report import plots
from tercet.report.masking import SMALL, groups
from tercet.report.page import Page, Section, Value, plain
from tercet.report.results import Results, estimate, grouped, has_enough

_MOST_MODELS = 2
_MOST_SITES = 30


def subgroups(page: Page, results: Results) -> None:
    """A section for age, sex and race, and one for sites where there are several."""
    by_attribute = grouped(results.rows("subgroup_metrics", results.first), "attribute")
    sites = by_attribute.pop("site", [])
    if by_attribute:
        _table(page.section("Results by age, sex and race"), results, list(by_attribute.values()))
    if sites:
        section = page.section("Results by site")
        if len(drawn := [row for row in sites if has_enough(row)][:_MOST_SITES]) > 1:
            overall = results.metric(results.first, "auroc")["value"]
            chart = plots.forest({row["subgroup"]: row for row in drawn}, overall, "AUROC by site")
            section.charts(chart, caption="With 95% intervals. The dashed line is the figure over all sites.")
        _table(section, results, [sites])


def _table(section: Section, results: Results, attributes: Sequence[Sequence[Row]]) -> None:
    if not any(has_enough(row) for rows in attributes for row in rows):
        section.text(f"No group has more than {SMALL} {results.who} with each outcome, so none is shown.")
        return
    shown = dict(list(results.by_model("subgroup_metrics").items())[:_MOST_MODELS])
    by_group = [{(row["attribute"], row["subgroup"]): row for row in rows} for rows in shown.values()]
    lines: list[list[Value]] = []
    for rows in attributes:
        counts = groups([row["patients"] for row in rows], [row["case_patients"] for row in rows])
        for row, (patients, cases) in zip(rows, counts, strict=True):
            own = [model[row["attribute"], row["subgroup"]] for model in by_group]
            # A share would undo the range that stands for a count.
            is_open = has_enough(row) and patients.exact and cases.exact
            lines.append(
                [
                    row["attribute"].capitalize() if row is rows[0] else "",
                    row["subgroup"],
                    patients,
                    cases,
                    plain(row["cases"] / row["stays"] if is_open else None, ".1%"),
                    plain(row["predicted"] if row["patients"] > SMALL else None, ".1%"),
                    *(estimate(model, "auroc") if has_enough(row) else None for model in own),
                ]
            )
    section.table(
        ["", "Group", "Patients", "With the outcome", "Observed", "Mean risk", *(f"AUROC, {name}" for name in shown)],
        lines,
        f"Observed is the share of the group’s {results.unit} with the outcome, and mean risk is what "
        f"“{next(iter(shown))}” predicted for them. AUROC needs more than {SMALL} patients with each outcome.",
        first=_MOST_SITES,
    )
