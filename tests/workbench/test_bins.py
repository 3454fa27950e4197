import numpy as np
from playwright.sync_api import expect

from support.browser import alerts, click, press, retype, settled
from support.reviewing import saved_edges
from tercet.workbench.distribution import Distribution


def bins_of(concept, visit, study, **options):
    page = visit(study, "bins", **options)
    page.get_by_label("Measurements").select_option(concept)
    return page


def edge(page, number):
    return page.get_by_label(f"Edge {number}", exact=True)


def test_edges_move_by_key_and_pointer_outlive_a_reload_and_go_back_to_the_default(visit, ranked_study):
    page = bins_of("potassium", visit, ranked_study)
    expect(page.locator("#shares")).to_contain_text("35%, 16%, 49%")
    page.get_by_role("slider").first.focus()
    press(page, "ArrowLeft", "ArrowLeft")
    page.get_by_role("slider").last.drag_to(page.locator(".histogram").get_by_text("8", exact=True))
    page.reload()
    expect(page.locator("#shares")).to_contain_text("34%, 46%, 20%")
    assert saved_edges(ranked_study) == {}
    click(page, "Save edges")
    assert saved_edges(ranked_study) == {"potassium": [3.4, 8.0]}
    expect(page.locator("#origin")).to_contain_text("Ana")
    expect(edge(click(page, "Back to the default"), 2)).to_have_value("5")
    assert saved_edges(ranked_study) == {}


def test_a_finger_drags_an_edge_all_the_way(visit, ranked_study):
    page = bins_of("potassium", visit, ranked_study, has_touch=True, viewport={"width": 820, "height": 1180})
    start, end = page.get_by_role("slider").last.bounding_box(), page.get_by_text("8", exact=True).bounding_box()
    finger, y = page.context.new_cdp_session(page), start["y"] + start["height"] / 2
    for step, x in enumerate(np.linspace(start["x"] + start["width"] / 2, end["x"] + end["width"] / 2, 12)):
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y + step}]}
        finger.send("Input.dispatchTouchEvent", touch)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(edge(page, 2)).to_have_value("8")


def test_numbers_are_read_as_typed_and_faults_last_exactly_as_long_as_they_are_true(visit, ranked_study):
    page = bins_of("potassium", visit, ranked_study, locale="de-DE")
    for typed, fault in [("9", "must be above edge 1"), ("3 mmol", "not a number"), ("1.000", "two ways")]:
        alerts(retype(edge(page, 1), typed), fault)
        expect(page.locator("input[aria-invalid=true]")).to_have_count(1)
    expect(settled(retype(edge(page, 1), "2,5")).get_by_role("alert")).to_have_count(0)
    press(page, "Enter")
    assert saved_edges(ranked_study) == {"potassium": [2.5, 5]}

    retype(edge(page, 1), "-50")
    alerts(press(retype(edge(page, 2), "99999"), "Enter"), "No training reading is below -50")
    assert saved_edges(ranked_study) == {"potassium": [2.5, 5]}
    click(page, "Save anyway")
    assert saved_edges(ranked_study) == {"potassium": [-50, 99999]}


def test_a_second_tabs_edges_are_held_back_and_not_lost(visit, ranked_study):
    first, second = (bins_of("motor", visit, ranked_study, watching=False) for _ in range(2))
    expect(first.locator("#shares")).to_contain_text("48%, 52%")
    click(retype(edge(first, 1), "3"), "Save edges")
    alerts(click(retype(edge(second, 1), "5"), "Save edges"), "changed elsewhere to “3”")
    assert saved_edges(ranked_study) == {"motor": [3]}
    click(second, "Keep mine")
    assert saved_edges(ranked_study) == {"motor": [5]}


def test_outliers_are_counted_beside_the_histogram_and_every_bar_holds_its_own_readings():
    values = np.array([*np.arange(10, 60) / 10, 31.0, 250.0])
    counts = np.array([*[40] * 50, 6, 1])
    drawn = Distribution(values, counts).histogram()
    assert (drawn["below"], drawn["above"]) == (0, 7)
    assert all(count == counts[(values >= low) & (values < high)].sum() for low, high, count in drawn["bars"])
