import numpy as np

from support.pages import HOSTILE, Parsed
from tercet.report import charts
from tercet.report.page import Page, interval, plain
from tercet.report.panels import Panel, lay_out


def test_hostile_names_stay_text_in_every_block_and_chart():
    page = Page(HOSTILE[1], HOSTILE[1]).figure(HOSTILE[1], HOSTILE[1], HOSTILE[1])
    section = page.section(HOSTILE[1]).heading(HOSTILE[1]).text(HOSTILE[1]).note(HOSTILE[1]).bullets(HOSTILE)
    section.facts({name: name for name in HOSTILE}).table(HOSTILE, [HOSTILE], HOSTILE[1])
    curves = dict.fromkeys(HOSTILE, ([0, 1], [0, 1]))
    drawings = [
        charts.roc(curves, HOSTILE[1]),
        charts.bars(dict.fromkeys(HOSTILE, 1.0), "x"),
        charts.dot_grid(HOSTILE, range(8), range(8), "x", "size"),
    ]
    section.panels([Panel(name, name, [1, 2], [0, 1]) for name in HOSTILE], first=2)
    parsed = Parsed(section.charts(*drawings) and page.html())
    assert "script" not in parsed.tags
    assert parsed.rows == [HOSTILE, HOSTILE]
    assert all(parsed.drawn.count(name) >= len(drawings) for name in HOSTILE)


def test_the_page_refers_to_nothing_outside_itself_and_its_ids_are_unique():
    page = Page("Study")
    page.section("ROC").charts(charts.roc({"a": ([0, 1], [0, 1])}), charts.calibration({"a": ([0.1], [np.nan])}))
    attributes = Parsed(page.html()).attributes
    assert all(value.startswith(("#", "data:")) for name, value in attributes if name.endswith(("href", "src")))
    ids = [value for name, value in attributes if name == "id"]
    assert len(ids) == len(set(ids)) > 2


def test_whole_numbers_are_masked_unless_marked_plain():
    page = Page("Study")
    page.section("A").table(list("abcdef"), [[3, np.int64(10), 11, plain(3), None, interval(0.5, np.nan, None)]])
    assert Parsed(page.html()).rows[1] == ["1–10", "1–10", "11", "3", "–", "0.500"]


def test_panels_share_a_y_scale_and_each_has_its_own_x_scale():
    first, second = lay_out([Panel("a", "", [7.3, 7.5], [-1, 1]), Panel("b", "", [0, 4000], [0, 0.5])])
    assert first["y_ticks"] == second["y_ticks"] and (50.0, "0") in first["y_ticks"]
    assert (first["points"], second["points"]) == ("34.0,92.0 196.0,8.0", "34.0,50.0 196.0,29.0")
    assert [label for _, label in second["x_ticks"]] == ["0", "1,000", "2,000", "3,000", "4,000"]
    assert "7.4" in [label for _, label in first["x_ticks"]]


def test_only_synthetic_data_gets_the_banner():
    assert "Synthetic data." in Parsed(Page("Study", synthetic=True).html()).text
    assert "ynthetic" not in Parsed(Page("Study").html()).text
