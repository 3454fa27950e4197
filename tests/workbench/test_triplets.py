import re

from playwright.sync_api import expect

from support.browser import alerts, click, press, retype, settled, type_keys
from support.pages import HOSTILE
from support.reviewing import PAIRS, saved_notes, saved_review, write_ranked_study
from tercet.knowledge.review import Review
from tercet.workbench.sentences import effect_sentence, outcome_sentence

HEPARIN = ("heparin", "ptt")


def note(page):
    return page.get_by_label("Note", exact=True)


def chosen_rank(page):
    return page.locator("[aria-selected=true] span").first


def test_answers_typed_ahead_of_a_slow_server_are_signed_counted_and_survive_a_reload(visit, ranked_study):
    page = visit(ranked_study, "triplets")
    with visit.server.holding():
        type_keys(page, "ymyn")
        expect(page.locator("#row-3")).to_contain_text("Saving…")
    settled(page)
    assert saved_review(ranked_study).verdicts() == [
        ("central line", "glucose", False),
        ("heparin", "ptt", True),
        ("insulin", "glucose", False),
        ("insulin", "potassium", True),
    ]
    assert {(d.who, d.when[:2]) for d in saved_review(ranked_study).decisions.values()} == {("Ana", "20")}
    page.reload()
    expect(chosen_rank(page)).to_have_text("5")
    expect(page.locator("#filtered li")).to_have_text(["potassium", "ptt"])
    expect(page.locator("#precision tbody tr").first.locator("td")).to_have_text(["67%", "40%*", "20%*", "10%*"])


def test_a_note_stays_on_its_triplet_while_a_run_moves_it_and_then_drops_it(visit, ranked_study):
    page = visit(ranked_study, "triplets")
    retype(note(page), "first half, ")
    write_ranked_study(ranked_study.parent, PAIRS[::-1])
    expect(chosen_rank(page)).to_have_text(str(len(PAIRS)))
    type_keys(page, "second half")
    write_ranked_study(ranked_study.parent, PAIRS[1:])
    expect(page.locator("#triplet")).to_contain_text("has left the list")
    settled(type_keys(page, ", end"))
    assert saved_notes(ranked_study) == {HEPARIN: "first half, second half, end"}


def test_a_note_typed_with_a_pause_is_kept_whole_beside_another_tabs_answer(visit, ranked_study):
    first, second = visit(ranked_study, "triplets", watching=False), visit(ranked_study, "triplets", who="Ben")
    press(first, "y")
    settled(retype(note(second), "Do NOT "))
    with visit.server.holding():
        type_keys(second, "include in")
        expect(second.locator("#triplet")).to_contain_text("Saving…")
        type_keys(second, " the model")
    settled(second)
    decision = saved_review(ranked_study).decisions[HEPARIN]
    assert (decision.note, decision.verdict, decision.who) == ("Do NOT include in the model", True, "Ana; Ben")
    press(second, "Escape", "u")
    assert saved_review(ranked_study).decisions[HEPARIN][2:5] == (True, True, "Ana") and not saved_notes(ranked_study)


def test_of_two_notes_on_one_triplet_neither_is_lost_until_she_chooses(visit, ranked_study):
    first, second = visit(ranked_study, "triplets", watching=False), visit(ranked_study, "triplets")
    settled(retype(note(first), "theirs"))
    settled(retype(note(second), "Do NOT"))
    alerts(second, "changed elsewhere to “theirs”")
    settled(type_keys(second, " include")).reload()
    expect(note(second)).to_have_value("Do NOT include")
    press(second, "ArrowDown")
    expect(second.locator("footer")).to_contain_text("Not saved: the note on heparin → ptt, “Do NOT include”")
    assert saved_notes(ranked_study) == {HEPARIN: "theirs"}
    click(click(second, "Show the note on heparin → ptt"), "Keep mine")
    assert saved_notes(ranked_study) == {HEPARIN: "Do NOT include"}


def test_a_note_outlives_an_immediate_reload_and_is_marked_unsaved_while_the_server_is_away(visit, ranked_study):
    page = visit(ranked_study, "triplets")
    with visit.server.holding():
        retype(note(page), "ask").keyboard.press("Enter")
        type_keys(page, " pharmacy").reload()
    expect(note(page)).to_have_value("ask pharmacy")
    expect(page.locator("#saved")).to_have_text("All changes are saved")
    assert saved_notes(ranked_study) == {HEPARIN: "ask pharmacy"}

    page.context.set_offline(True)
    alerts(retype(note(page), "later"), "Not saved. The workbench did not answer")
    page.context.set_offline(False)
    expect(page.locator("#saved")).to_have_text("All changes are saved")
    expect(page.get_by_role("alert")).to_have_count(0)

    visit.server.stop()
    alerts(retype(note(page), "never"), "Not saved. The workbench did not answer")
    alerts(page, "has stopped")
    expect(note(page)).to_have_value("never")
    assert saved_notes(ranked_study) == {HEPARIN: "later"}


def test_a_second_click_on_an_answer_does_not_clear_it(visit, ranked_study):
    page = visit(ranked_study, "triplets")
    question = page.get_by_role("group", name="Could heparin affect")
    question.get_by_role("button", name="No").dblclick(delay=60)
    assert settled(page) and saved_review(ranked_study).decisions[HEPARIN].could_affect is False
    for _ in range(2):
        question.get_by_role("button", name="Yes").click()
        assert settled(page) and saved_review(ranked_study).decisions[HEPARIN].could_affect is True
    click(page, "Clear")
    assert saved_review(ranked_study).decisions == {}


def test_a_whole_event_leaves_earlier_answers_and_can_be_undone_after_a_reload(visit, ranked_study):
    page = press(visit(ranked_study, "triplets"), "ArrowDown", "y", "Shift+N")
    answers = {concept: verdict for _, concept, verdict in saved_review(ranked_study).verdicts()}
    assert answers == {"glucose": True, "potassium": False, "ptt": False}
    page.reload()
    click(settled(page), "Undo")
    assert saved_review(ranked_study).verdicts() == [("insulin", "glucose", True)]
    press(page, "u")
    assert saved_review(ranked_study).decisions == {}


def test_a_refused_answer_shows_the_truth_and_a_refused_undo_can_be_tried_again(visit, ranked_study):
    first, second = visit(ranked_study, "triplets", watching=False), visit(ranked_study, "triplets", who="Ben")
    press(first, "y")
    alerts(press(second, "n", "n"), "heparin → ptt was changed elsewhere by Ana")
    expect(second.locator("#row-0")).to_contain_text("Accepted")
    expect(second.locator("#row-1")).to_contain_text("Rejected")
    press(second, "ArrowUp", "ArrowUp", "n")
    expect(second.get_by_role("alert")).to_have_count(0)

    alerts(press(first, "u"), "Not undone. heparin → ptt was changed elsewhere by Ben")
    press(second, "u")
    assert saved_review(ranked_study).decisions[HEPARIN].who == "Ana"
    press(first, "u")
    assert saved_review(ranked_study).verdicts() == [("insulin", "glucose", False)]


def test_an_undo_leaves_an_answer_with_whoever_gave_it(visit, ranked_study):
    earlier = Review()
    earlier.decide(*HEPARIN, True, True, who="model-labelled", when="2026-01-01")
    earlier.save(str(ranked_study.parent / "review.csv"))
    press(visit(ranked_study, "triplets"), "n", "u")
    assert saved_review(ranked_study) == earlier


def test_under_a_filter_no_unanswered_triplet_is_skipped(visit, ranked_study):
    page = visit(ranked_study, "triplets")
    page.get_by_label("Answers").select_option("open")
    press(page, "Escape", *"n" * 10)
    expect(chosen_rank(click(page, "Next"))).to_have_text("51")
    expect(chosen_rank(press(page, "Escape", "ArrowUp"))).to_have_text("50")
    expect(page.locator("#row-0 span").first).to_have_text("11")
    expect(chosen_rank(press(page, *"j" * 10, "n", "y"))).to_have_text("62")
    assert saved_review(ranked_study).accepted() == [PAIRS[60]]


def test_one_question_is_one_row_with_its_effect_and_picture_and_one_answer(visit, tmp_path):
    ordered, given = ("furosemide", "potassium"), ("furosemide (given)", "potassium")
    study = write_ranked_study(tmp_path, [ordered, HEPARIN], rare=[given])
    page = visit(study, "triplets")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    expect(page.locator("#effect")).to_contain_text("Effect −0.4 mmol/L (95% interval −0.6 to −0.2)")
    expect(page.get_by_role("img", name="Hours 0 to 6: 3.9, expected 4.3")).to_be_visible()
    expect(page.locator("#triplet")).to_contain_text("too rare in the cohort")

    retype(note(click(page, "furosemide → potassium")), "as ")
    write_ranked_study(tmp_path, [HEPARIN, ordered, given])
    expect(chosen_rank(page)).to_have_text("2")
    press(type_keys(page, "ordered"), "Escape", "y")
    assert saved_review(study).accepted() == [ordered, given] and saved_notes(study) == {ordered: "as ordered"}
    page.get_by_label("Ranking").select_option("effect")
    press(page, "Escape", "j", "n").get_by_label("Ranking").select_option("question")
    expect(page.locator("#row-1")).to_contain_text("Mixed")


def test_the_sentences_claim_only_what_is_clear():
    counts = {"negative": (60, 30, 10), "positive": (10, 20, 70)}
    changes = list(enumerate(["decrease", "same", "increase"]))
    row = {f"{side}_{change}": counts[side][n] for side in counts for n, change in changes}
    row |= {"event": "insulin", "finding": "lowers", "fdr": 0.01, "counted": True}
    assert effect_sentence(row, "Glucose") == "After insulin, Glucose was lower than expected without it."
    assert "lower" not in effect_sentence(row | {"finding": "cannot tell"}, "Glucose")
    assert outcome_sentence(row, "Glucose").startswith("Glucose rose 70% of the time in stays with the outcome")
    assert "no clear difference" in outcome_sentence(row | {"fdr": 0.2}, "Glucose")


def test_search_knows_brands_and_tells_the_measurement_from_the_drug(visit, ranked_study):
    page = press(visit(ranked_study, "triplets"), "/")
    rows = page.get_by_role("listbox").get_by_role("option")
    type_keys(page, "Lasix")
    expect(rows).to_have_text([re.compile("furosemide")])
    retype(page.get_by_label("Search by drug"), "potassium")
    expect(rows).to_have_text([re.compile("potassium chloride")])
    retype(page.get_by_label("Search by drug"), "insulin")
    retype(page.get_by_label("Search by measurement"), "POT")
    expect(rows).to_have_text([re.compile("insulinPotassium")])


def test_a_file_edited_outside_is_neither_overwritten_nor_ignored(visit, ranked_study):
    page, file = visit(ranked_study, "triplets"), ranked_study.parent / "review.csv"
    file.write_text("event;concept;could affect;matters\nInsulin;PTT;maybe;\n")
    alerts(press(page, "y"), "says 'maybe'")
    file.write_text("event;concept;could affect;matters\nInsulin;PTT;yes;yes\ngone;ptt;no;\n")
    expect(page.locator("#row-4")).to_contain_text("Accepted")
    press(page, "ArrowUp", "y")
    assert saved_review(ranked_study).verdicts() == [("gone", "ptt", False), (*HEPARIN, True), ("insulin", "ptt", True)]


def test_hostile_names_show_as_text(visit, ranked_study):
    page = press(visit(ranked_study, "triplets"), *"j" * 5, *"y" * 9, *"k" * 9)
    assert set(HOSTILE) < set(page.locator("#filtered li").all_text_contents())
    expect(page.locator("#triplet h2")).to_contain_text("<img src=")
    assert page.locator("main img, main script").count() == 0
    page.get_by_role("link", name="Bins").click()
    expect(page.locator(".bins h2")).to_contain_text("<img src=")
    assert page.locator("main img, main script").count() == 0
