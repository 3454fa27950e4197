"""What holds for all pages: the first one's questions, accessibility, the screen's size, and no patient rows."""

import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import alerts, press, settled, type_keys
from support.reviewing import PAIRS, saved_review
from support.studies import run_study, small_study
from tercet.store.run import Run

SCREENS = [{"width": 820, "height": 1180}, {"width": 1280, "height": 720}]
OVERFLOWS = """() => [document.documentElement, ...document.querySelectorAll("header, main, .side")]
  .some((part) => part.scrollWidth > part.clientWidth) || document.documentElement.scrollHeight > innerHeight"""
OUT_OF_REACH = """() => [...document.querySelectorAll("a, button, input, select, .edge, .list")]
  .filter((control) => control.tabIndex < 0).length"""


@pytest.fixture
def triplets_study(tmp_path):
    settings = small_study(tmp_path)
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(settings))
    run_study(tmp_path, settings, until="triplets")
    return tmp_path / "study.yaml"


def tab_to(page, control):
    for _ in range(60):
        if control.evaluate("(element) => element === document.activeElement"):
            return page
        page.keyboard.press("Tab")
    raise AssertionError("The keyboard does not reach it.")


@pytest.mark.parametrize(
    ("study", "a_patient"), [("triplets_study", '"p1'), ("pattern_study", "secret"), ("rules_study", None)]
)
def test_each_page_passes_axe_fits_the_screen_and_is_sent_no_patient(visit, request, study, a_patient):
    page, answers = visit(request.getfixturevalue(study)), []
    page.on("response", lambda response: "/api/" in response.url and answers.append(response))
    for link in page.get_by_role("navigation").get_by_role("link").all()[::-1]:
        link.press("Enter")
        expect(link).to_have_attribute("aria-current", "page")
        expect(settled(page).locator("main h2").first).to_be_visible()
        for screen in SCREENS:
            page.set_viewport_size(screen)
            assert not page.evaluate(OVERFLOWS), (link.inner_text(), screen)
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
        assert not page.evaluate(OUT_OF_REACH)
    sent = "".join(answer.text() for answer in answers)
    assert sent and not any(word and word in sent for word in (a_patient, "patient_id", "stay_id"))


def test_a_newcomer_gives_her_name_learns_a_term_and_answers_by_keyboard_alone(visit, ranked_study):
    page = visit(ranked_study, "triplets", who="")
    alerts(press(page, "y"), "Enter your name")
    assert not saved_review(ranked_study).decisions

    press(tab_to(page, page.get_by_role("link", name="Start")), "Enter")
    expect(page.get_by_label("Your name")).to_be_focused()
    type_keys(page, "Ana Lima")
    press(tab_to(page, page.get_by_role("link", name="Open Triplets")), "Enter")
    expect(page.get_by_role("listbox")).to_be_focused()
    press(page, "y")
    assert [decision.who for decision in saved_review(ranked_study).decisions.values()] == ["Ana Lima"]
    expect(page.get_by_role("alert")).to_have_count(0)
    press(tab_to(page, page.get_by_role("button", name="triplets", exact=True)), "Enter")
    expect(page.get_by_role("note")).to_contain_text("then the same measurement again")

    page.get_by_role("link", name="Start").press("Enter")
    expect(page.locator(".jobs")).to_contain_text(f"1 of {len(PAIRS)} triplets are decided")


def test_the_task_is_put_in_words_and_counted_on_training_patients(visit, triplets_study):
    cohort = Run.open(str(triplets_study.parent / "out")).read("cohort").to_pylist()
    training = [row["outcome"] for row in cohort if row["split"] == "train"]
    assert len(training) < len(cohort)
    page = visit(triplets_study, "task")
    expect(page.locator(".words")).to_contain_text("48")
    expect(page.locator("#counts dt + dd")).to_have_text(
        [str(n) for n in (len(training), len(training), sum(training), 0)]
    )
    expect(page.locator("#attrition tbody tr").last).to_contain_text(str(len(training)))
