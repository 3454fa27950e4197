from playwright.sync_api import expect

from support.browser import press, settled
from tercet.knowledge.edges import EdgesFile
from tercet.location import Location


def saved(study):
    return EdgesFile.load(Location.of(study.parent / "bins.yaml"))


def potassium(visit, study):
    page = visit(study, "bins")
    page.get_by_label("Concepts").select_option("potassium")
    return page


def save(page):
    page.get_by_role("button", name="Save edges").click()
    return settled(page)


def test_an_edge_moves_by_key_and_by_pointer_and_outlives_a_reload(visit, ranked_study):
    page = potassium(visit, ranked_study)
    page.get_by_role("slider").first.focus()
    press(page, "ArrowLeft", "ArrowLeft")
    page.get_by_role("slider").last.drag_to(page.locator(".histogram text", has_text="8").first)
    page.reload()
    assert saved(ranked_study).edges == {}
    save(page)
    assert saved(ranked_study).edges == {"potassium": [3.4, 8.0]}
    assert saved(ranked_study).concepts["potassium"].who == page.get_by_label("Signed as").input_value()
    page.get_by_role("button", name="Back to the default").click()
    settled(page)
    assert saved(ranked_study).edges == {}


def test_edges_out_of_order_and_a_second_tabs_edges_are_refused(visit, ranked_study):
    first, second = potassium(visit, ranked_study), potassium(visit, ranked_study)
    first.get_by_label("Edge 1", exact=True).fill("9")
    expect(save(first).get_by_role("alert")).to_contain_text("must rise")
    first.get_by_label("Edge 1", exact=True).fill("3")
    save(first)
    second.get_by_label("Edge 1", exact=True).fill("2")
    expect(save(second).get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(second.get_by_label("Edge 1", exact=True)).to_have_value("3")
    assert saved(ranked_study).edges == {"potassium": [3.0, 5.0]}
