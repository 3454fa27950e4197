"""Charts of estimates with their intervals."""

import math
from collections.abc import Mapping, Sequence

import altair as alt

from tercet.evaluation.tables import Row
from tercet.report import charts

_GREY = "#9aa6b1"


def calibration(groups: Mapping[str, Sequence[Row]]) -> charts.Chart:
    """From each model's rows of `calibration_curves`."""
    rows = [{**row, "name": name} for name, own in groups.items() for row in own]
    highest = max(max(row["predicted"], row["observed_high"]) for row in rows)
    step = 10.0 ** math.floor(math.log10(highest)) / 2
    span = (0, min(1, math.ceil(highest / step) * step))
    curves = {name: ([r["predicted"] for r in own], [r["observed"] for r in own]) for name, own in groups.items()}
    titles = ("Predicted risk", "Observed share", "Calibration")
    lines = charts.lines(curves, *titles, x_domain=span, y_domain=span, diagonal=True, points=True)
    columns = {"name": "name", "x": "predicted", "y": "observed_low", "high": "observed_high"}
    bars = charts.data(**{name: [row[column] for row in rows] for name, column in columns.items()})
    colour = alt.Stroke("name:N", scale=alt.Scale(domain=list(groups), range=charts.COLOURS), legend=None)
    place = {"x": alt.X("x:Q", title=titles[0]), "y": alt.Y("y:Q", title=titles[1]), "y2": "high:Q"}
    return lines + bars.mark_rule(opacity=0.55).encode(**place, stroke=colour)


def forest(rows: Mapping[str, Row], overall: float, title: str) -> charts.Chart:
    """Each group's AUROC with its interval, against a line at the overall figure."""
    columns = {name: [row[name] for row in rows.values()] for name in ("auroc", "auroc_low", "auroc_high")}
    base = charts.data(name=rows, **columns).encode(y=alt.Y("name:N", sort=None, title=None))
    scale = alt.Scale(zero=False)
    layers = (
        charts.data(x=[overall]).mark_rule(color=_GREY, strokeDash=[4, 3]).encode(x=alt.X("x:Q", title="AUROC")),
        base.mark_rule(color=charts.COLOURS[0]).encode(x=alt.X("auroc_low:Q", scale=scale), x2="auroc_high:Q"),
        base.mark_square(color=charts.COLOURS[0], size=50, opacity=1).encode(x="auroc:Q"),
    )
    return alt.layer(*layers).properties(width=380, height=alt.Step(20), title=title)
