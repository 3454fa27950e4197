import yaml
from playwright.sync_api import expect

from support.browser import alerts, click, press, retype, settled, type_keys
from support.reviewing import WARD
from tercet.patterns.stages.editing import open_editor
from tercet.study.load import load_study


def saved(study):
    return yaml.safe_load((study.parent / "pattern.yaml").read_text())


def value(page, name):
    return page.get_by_label(f"Value of {name}")


def test_what_is_typed_in_the_next_threshold_is_what_is_saved_however_late_the_last_save_ends(visit, pattern_study):
    page = visit(pattern_study, "patterns", locale="de-DE")
    with visit.server.holding():
        retype(value(page, "Age"), "65")
        value(page, "Pressure").dblclick()
    expect(page.locator(".history li")).to_have_count(2)
    press(type_keys(page, "200"), "Enter")
    assert saved(pattern_study)["conditions"][:2] == ["age > 65", "pressure > 200"]
    press(retype(value(page, "Age"), "62,5"), "Enter")
    assert saved(pattern_study)["conditions"][0] == "age > 62.5"


def test_a_click_after_typing_counts_and_a_double_click_removes_one_condition(visit, pattern_study):
    page = visit(pattern_study, "patterns")
    visit.server.delay = 0.1
    retype(value(page, "Age"), "66")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click(delay=150)
    assert "age > 66" in yaml.safe_load(download.value.path().read_text())["conditions"]

    retype(value(page, "Pressure"), "190")
    box = page.get_by_role("button", name="Remove Age").bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9, delay=150)
    expect(page.locator(".variable")).to_have_count(2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert settled(page) and saved(pattern_study)["conditions"] == ["pressure > 190", "anaemia = yes"]


def test_a_doubtful_or_faulty_threshold_is_marked_and_not_saved(visit, pattern_study):
    page = visit(pattern_study, "patterns")
    for typed, words in [("700", "holds for none"), ("2", "holds for all"), ("old", "not a number")]:
        alerts(press(retype(value(page, "Age"), typed), "Enter"), words)
        expect(value(page, "Age")).to_have_attribute("aria-invalid", "true")
    assert not (pattern_study.parent / "pattern.yaml").exists()
    expect(retype(value(page, "Age"), "70").get_by_role("alert")).to_have_count(0)
    click(press(retype(value(page, "Age"), "700"), "Enter"), "Save anyway")
    assert "age > 700" in saved(pattern_study)["conditions"]


def test_limits_that_cross_are_questioned(visit, pattern_study):
    editor = open_editor(load_study(pattern_study))
    editor.add("age < 40")
    editor.save()
    page = visit(pattern_study, "patterns")
    alerts(press(retype(value(page, "Age").last, "75"), "Enter"), "“Age < 75” crosses “Age > 70”")


def test_a_stale_tab_saves_nothing_shows_the_truth_and_keeps_its_draft(visit, pattern_study):
    page, other = visit(pattern_study, "patterns", watching=False), visit(pattern_study, "patterns")
    page.get_by_label("Variable to add").select_option(WARD)
    click(click(page, "Add a condition"), "Remove Age > 70")
    value(page, WARD).select_option("<i>east</i>")
    assert settled(page).locator(".diagram b, .diagram i, .history b, .history i").count() == 0

    before = saved(pattern_study)
    alerts(press(retype(value(other, "Pressure"), "170"), "Enter"), "changed elsewhere")
    expect(other.locator(".variable strong")).to_have_text(["Pressure", "Anaemia", WARD])
    expect(value(other, "Pressure")).to_be_focused()
    assert saved(pattern_study) == before
    press(other, "Enter")
    assert saved(pattern_study)["conditions"] == ["pressure > 170", *before["conditions"][1:]]


def test_a_chosen_count_stands_and_a_held_key_makes_one_version(visit, pattern_study):
    page = visit(pattern_study, "patterns")
    page.get_by_label("Conditions needed").select_option("1")
    value(page, "Age").focus()
    for _ in range(5):
        page.keyboard.down("ArrowUp")
        page.wait_for_timeout(100)
    page.keyboard.up("ArrowUp")
    expect(page.locator(".history strong").first).to_have_text("3. changed age > 70 to age > 75")
    assert saved(pattern_study)["matching_ratio"] == "33%"
    page.get_by_label("Conditions needed").select_option("fitted")
    assert settled(page) and saved(pattern_study)["matching_ratio"] == "66%"


def test_every_version_can_be_reached_and_a_search_keeps_the_pinned_conditions(visit, pattern_study):
    editor = open_editor(load_study(pattern_study))
    for age in range(35, 75):
        editor.change(f"age > {age}")
    editor.remove("anaemia")
    editor.save()
    page = visit(pattern_study, "patterns")
    page.get_by_label("Pin Age > 74").check()
    conditions = click(page, "Search again around 1 pinned") and saved(pattern_study)["conditions"]
    assert conditions[0] == "age > 74" and "anaemia = yes" in conditions
    expect(value(click(page, "Go back to version 1"), "Age")).to_have_value("70")
    expect(value(click(page, "Undo"), "Age")).to_have_value("74")


def test_the_printed_sheet_is_the_checklist_on_the_screen(visit, pattern_study):
    page = visit(pattern_study, "patterns")
    click(page, "Flip Anaemia")
    retype(value(page, "Age"), "60")
    with page.expect_popup() as popup:
        page.get_by_role("button", name="Print the checklist").click()
    sheet = popup.value
    expect(sheet.locator("li")).to_have_text(["Age > 60", "Pressure > 188", "Anaemia ≠ yes"])
    assert sheet.locator("tr > *").all_inner_texts() == page.locator("#risks tr > *").all_inner_texts()
    expect(sheet.locator("p").last).to_contain_text(f"sensitivity was {page.inner_text('#sensitivity')}")
    expect(sheet.locator(".total")).to_have_css("border-top-width", "2px")
