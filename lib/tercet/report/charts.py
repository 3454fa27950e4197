"""The report's charts. Series differ by dash or shape as well as by colour, so that they survive a grey print.

Names from the data only ever become values or titles in a chart, never fields or expressions.
"""

import math
import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from tercet.report.drawing import draw

Chart = alt.TopLevelMixin
Curves = Mapping[str, tuple[ArrayLike, ArrayLike]]
"""The x and y values of each curve, by its name."""

COLOURS = ["#0b6394", "#c8570f", "#1b2733", "#13866a", "#a8478f", "#8a6d00", "#3f9bd1", "#7a8691"]
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [13, 3], [1, 4], [6, 2, 1, 2, 1, 2]]
_GREY = "#9aa6b1"
_MOST_POINTS = 200
_SOFT = {"labelColor": "#566573", "titleColor": "#566573", "labelFontSize": 11, "titleFontSize": 12}
_THEME = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "aria": False,
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": "#1b2733", "fontSize": 13, "offset": 10, "limit": 600},
    "axis": {**_SOFT, "titleFontWeight": 400, "gridColor": "#e9edf1", "domainColor": _GREY, "tickColor": _GREY},
    "axisQuantitative": {"tickCount": 5},
    "axisBand": {"labelLimit": 280, "labelColor": "#1b2733", "labelFontSize": 12, "ticks": False, "labelPadding": 6},
    "legend": {**_SOFT, "labelColor": "#1b2733", "labelFontSize": 12, "labelLimit": 330, "titleFontWeight": 400},
}


def to_svg(chart: Chart) -> Markup:
    """The chart as an `<svg>` element that needs nothing outside it."""
    spec = chart.to_dict(validate=False)
    svg = draw(spec | {"config": _THEME})
    # Every drawing numbers its clip paths and gradients from 1, and they all share one page.
    own = f"c{zlib.crc32(svg.encode()):x}"
    svg = re.sub(r'(<\w+ id="|="url\(#)', rf"\g<1>{own}", svg)
    label = escape(spec.get("description") or spec.get("title") or "Chart")
    return Markup(svg.replace("<svg ", f'<svg role="img" aria-label="{label}" ', 1))


def data(**columns: Any) -> alt.Chart:
    """A chart of these equally long columns, to which a mark and an encoding are still to be given."""
    lists = [column.tolist() if isinstance(column, np.ndarray) else list(column) for column in columns.values()]
    rows = [dict(zip(columns, map(_json, row), strict=True)) for row in zip(*lists, strict=True)]
    return alt.Chart({"values": rows})


def _json(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _long(curves: Curves) -> alt.Chart:
    names: list[str] = []
    xs: list[float] = []
    ys: list[float] = []
    for name, curve in curves.items():
        x, y = (np.asarray(values, dtype=float) for values in curve)
        kept = np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int)
        names += [name] * len(kept)
        xs += x[kept].tolist()
        ys += y[kept].tolist()
    return data(name=names, x=xs, y=ys, place=range(len(xs)))


def _scale(domain: tuple[float, float] | None) -> alt.Scale:
    return alt.Scale(domain=list(domain), nice=False) if domain else alt.Scale(zero=False)


def _finish(chart: Any, title: str, description: str, width: int, height: Any) -> Chart:
    titled = {"title": title} if title else {}
    return chart.properties(width=width, height=height, description=f"{title}: {description}".lstrip(": "), **titled)


def lines(
    curves: Curves,
    x: str,
    y: str,
    title: str = "",
    *,
    x_domain: tuple[float, float] | None = None,
    y_domain: tuple[float, float] | None = None,
    diagonal: bool = False,
    points: bool = False,
    marks: Mapping[str, tuple[float, float]] | None = None,
    width: int = 240,
    height: int = 220,
) -> Chart:
    """Up to eight curves, with a legend below. `marks` are single labelled points, such as a rule's."""
    names = list(curves)
    legend = alt.Legend(
        title=None, orient="bottom", direction="vertical", symbolType="stroke", symbolSize=700, offset=10
    )
    place: dict[str, Any] = {
        "x": alt.X("x:Q", title=x, scale=_scale(x_domain)),
        "y": alt.Y("y:Q", title=y, scale=_scale(y_domain)),
    }
    base = _long(curves).encode(**place)
    colours = alt.Scale(domain=names, range=COLOURS)
    layers = [
        base.mark_line(strokeWidth=2, clip=True).encode(
            color=alt.Color("name:N", scale=colours, legend=legend),
            strokeDash=alt.StrokeDash("name:N", scale=alt.Scale(domain=names, range=_DASHES), legend=legend),
            order="place:Q",
        )
    ]
    if points:
        layers.append(base.mark_circle(size=36, opacity=1).encode(fill=alt.Fill("name:N", scale=colours, legend=None)))
    if diagonal:
        ends = x_domain or (0, 1)
        layers.insert(0, data(x=ends, y=ends).mark_line(color=_GREY, strokeWidth=1).encode(**place))
    if marks:
        spots = data(name=marks, x=[at[0] for at in marks.values()], y=[at[1] for at in marks.values()]).encode(**place)
        layers.append(spots.mark_point(shape="diamond", size=90, filled=True, color=COLOURS[2], opacity=1))
        layers.append(spots.mark_text(align="left", dx=8, dy=9, fontSize=11, limit=160).encode(text="name:N"))
    return _finish(alt.layer(*layers), title, f"{y} against {x}, for {', '.join(names)}", width, height)


def roc(curves: Curves, title: str = "ROC curve", *, marks: Mapping[str, tuple[float, float]] | None = None) -> Chart:
    """Each curve is its false-positive rates and its true-positive rates."""
    unit = (0, 1)
    return lines(
        curves, "1 − specificity", "Sensitivity", title, x_domain=unit, y_domain=unit, diagonal=True, marks=marks
    )


def calibration(curves: Curves, title: str = "Calibration") -> Chart:
    """Each curve is the mean predicted risk of some groups, and the share of each that had the outcome."""
    top = max(
        (np.nanmax(np.append(np.array(values, float), 0)) for curve in curves.values() for values in curve), default=1
    )
    span = (0, min(1, math.ceil(top * 10 + 0.2) / 10))
    return lines(
        curves, "Predicted risk", "Observed share", title, x_domain=span, y_domain=span, diagonal=True, points=True
    )


def bars(values: Mapping[str, float], x: str, title: str = "", *, spec: str = ".3f", width: int = 380) -> Chart:
    """A labelled bar for each name, in the order given."""
    labels = [format(value, spec) for value in values.values()]
    base = data(name=values, x=values.values(), label=labels, end=[max(value, 0) for value in values.values()])
    base = base.encode(y=alt.Y("name:N", sort=None, title=None))
    drawn = base.mark_bar(color=COLOURS[0], height=12).encode(
        x=alt.X("x:Q", title=x, axis=alt.Axis(tickCount=3, grid=False))
    )
    written = base.mark_text(align="left", dx=4, fontSize=11, color="#566573").encode(x="end:Q", text="label:N")
    return _finish(drawn + written, title, f"{x} of {', '.join(values)}", width, alt.Step(20))


def dot_grid(
    names: Sequence[str], xs: ArrayLike, sizes: ArrayLike, x: str, size: str, title: str = "", *, width: int = 600
) -> Chart:
    """A row for each name, with a dot at each x whose area is its size."""
    legend = alt.Legend(title=size, orient="right", tickCount=3)
    chart = data(name=names, x=xs, size=sizes).mark_circle(color=COLOURS[0], opacity=0.85)
    chart = chart.encode(
        x=alt.X("x:Q", title=x, axis=alt.Axis(grid=False, tickCount=8), scale=alt.Scale(nice=False, padding=10)),
        y=alt.Y("name:N", sort=None, title=None, axis=alt.Axis(grid=True, ticks=False, labelLimit=280, labelPadding=6)),
        size=alt.Size("size:Q", scale=alt.Scale(range=[0, 200]), legend=legend),
    )
    return _finish(chart, title, f"{size} by {x}", width, alt.Step(20))
