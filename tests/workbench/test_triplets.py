from playwright.sync_api import expect

from support.browser import press, settled
from support.pages import HOSTILE
from tercet.knowledge.review import Review
from tercet.workbench.ranked import sentence


def review(study):
    return Review.load(str(study.parent / "review.csv"))


def test_answers_from_the_keyboard_are_signed_counted_and_survive_a_reload(visit, ranked_study):
    page = visit(ranked_study)
    page.get_by_label("Signed as").fill("Ana")
    press(page, "Escape", "y", "m", "y", "n")
    assert review(ranked_study).verdicts() == [
        ("central line", "glucose", False),
        ("heparin", "ptt", True),
        ("insulin", "glucose", False),
        ("insulin", "potassium", True),
    ]
    assert {(d.who, d.when[:2]) for d in review(ranked_study).decisions.values()} == {("Ana", "20")}
    page.get_by_label("Note").fill("ask the pharmacist")
    expect(page.get_by_role("status")).to_have_text("Saved the note.")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("ask the pharmacist")
    expect(page.get_by_label("Signed as")).to_have_value("Ana")
    expect(page.locator("#filtered li")).to_have_text(["potassium", "ptt"])
    expect(page.locator("#precision tbody tr").first.locator("td")).to_have_text(["67%", "40%*", "20%*", "10%*"])


def test_a_whole_event_is_answered_without_touching_earlier_answers_and_can_be_undone(visit, ranked_study):
    page = press(visit(ranked_study), "ArrowDown", "y", "Shift+N")
    answers = {concept: verdict for _, concept, verdict in review(ranked_study).verdicts()}
    assert answers == {"glucose": True, "potassium": False, "ptt": False}
    press(page, "u")
    assert review(ranked_study).verdicts() == [("insulin", "glucose", True)]
    press(page, "u")
    assert review(ranked_study).decisions == {}


def test_an_undo_and_a_note_leave_an_answer_with_whoever_gave_it(visit, ranked_study):
    earlier = Review()
    earlier.decide("heparin", "ptt", True, True, who="model-labelled", when="2026-01-01")
    earlier.save(str(ranked_study.parent / "review.csv"))
    page = visit(ranked_study)
    page.get_by_label("Signed as").fill("Ana")
    press(page, "Escape", "n", "u")
    assert review(ranked_study) == earlier
    page.get_by_label("Note").fill("unsure")
    press(page, "Enter")
    assert review(ranked_study).decisions["heparin", "ptt"].who == "model-labelled; Ana"


def test_the_list_is_searched_filtered_and_paged(visit, ranked_study):
    page = visit(ranked_study)
    rows = page.get_by_role("listbox").get_by_role("option")
    page.get_by_label("Answers").select_option("open")
    press(page, "Escape", "n", *["ArrowDown"] * 49)
    expect(page.locator("[aria-selected=true] span").first).to_have_text("51")
    press(page, "/")
    page.keyboard.type("INSULIN pot")
    expect(rows).to_have_count(1)
    page.get_by_label("Search").fill("")
    page.get_by_label("Events").select_option("procedures")
    expect(rows).to_contain_text(["central line"])


def test_two_tabs_keep_each_others_work(visit, ranked_study):
    first, second = visit(ranked_study), visit(ranked_study)
    press(first, "y")
    press(second, "n")
    expect(second.get_by_role("alert")).to_contain_text("Not saved. heparin / ptt was changed elsewhere")
    expect(second.locator("#row-0")).to_contain_text("Accepted")
    press(second, "ArrowDown", "ArrowDown", "n")
    press(first, "y")
    assert [verdict for *_, verdict in review(ranked_study).verdicts()] == [True, True, False]


def test_a_file_edited_outside_is_neither_overwritten_nor_ignored(visit, ranked_study):
    page, file = visit(ranked_study), ranked_study.parent / "review.csv"
    file.write_text("event;concept;could affect;matters\nInsulin;PTT;maybe;\n")
    expect(press(page, "y").get_by_role("alert")).to_contain_text("says 'maybe'")
    file.write_text("event;concept;could affect;matters\nInsulin;PTT;yes;yes\ngone;ptt;no;\n")
    press(page, "y")
    assert review(ranked_study).verdicts() == [
        ("gone", "ptt", False),
        ("heparin", "ptt", True),
        ("insulin", "ptt", True),
    ]


def test_hostile_names_show_as_text(visit, ranked_study):
    page = press(visit(ranked_study), *["ArrowDown"] * 5, *["y"] * 9, *["ArrowUp"] * 9)
    assert set(HOSTILE) < set(page.locator("#filtered li").all_text_contents())
    expect(page.locator("#triplet h2")).to_contain_text("<img src=")
    assert page.locator("main img, main script").count() == 0
    page.get_by_role("link", name="Bins").click()
    expect(settled(page).locator("main h2")).to_contain_text("<img src=")
    assert page.locator("main img, main script").count() == 0


def test_the_sentence_claims_only_what_is_clear():
    counts = {"negative": (60, 30, 10), "positive": (10, 20, 70)}
    row = {
        f"{side}_{change}": counts[side][n]
        for side in counts
        for n, change in enumerate(["decrease", "same", "increase"])
    }
    row |= {"event": "insulin", "effect_score": -4, "fdr": 0.01}
    assert sentence(row, "Glucose") == (
        "After insulin, Glucose tended to go lower than it usually does; "
        "it rose 70% of the time in stays with the outcome, against 10% in the others."
    )
    assert "about as it usually does, with no clear" in sentence(row | {"effect_score": 1, "fdr": 0.2}, "Glucose")
