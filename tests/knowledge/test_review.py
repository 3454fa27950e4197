import pytest
from openpyxl import Workbook

from support.pages import HOSTILE
from tercet.errors import InputError
from tercet.knowledge.review import Decision, Review
from tercet.location import Location

CLEAN = """event,concept,could_affect,matters,who,when,note,format_version
héparine,ptt,yes,yes,José,2026-03-04,"raises it, as meant",1
cannula,sodium,no,,José,2026-03-04,,1
insulin,glucose,yes,,José,2026-03-04,,1
"""
SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace("it; as", "it, as").replace(";1\n", ";1,0\n"),
    "tabs": CLEAN.replace(",", "\t").replace("it\t as", "it, as"),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "title": "Review of the asthma study\n\n" + CLEAN,
    "blank rows": CLEAN.replace("1\n", "1\n,,,,,,,\n\n"),
    "headers": CLEAN.replace("event,concept,could_affect,matters", " Event ,CONCEPT,Could affect,Matters "),
    "answers": CLEAN.replace("yes,yes", " Y ,TRUE").replace("no,", "No,?").replace("yes", "1"),
    "no version": CLEAN.replace(",format_version", "").replace(",1\n", "\n"),
    "repeated": CLEAN + CLEAN.splitlines()[1],
}


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8"):
        file = Location.of(tmp_path / "my study" / "review.csv")
        file.write_bytes(text.encode(encoding))
        return Review.load(file)

    return from_text


def test_two_yeses_accept_and_one_no_rejects(load):
    review = load(CLEAN)
    assert review.accepted() == [("héparine", "ptt")]
    assert review.verdicts() == [("cannula", "sodium", False), ("héparine", "ptt", True)]
    assert review.verdict("insulin", "glucose") is review.verdict("insulin", "sodium") is None


def test_an_absent_file_and_a_saved_empty_review_are_empty(tmp_path):
    assert Review.load(str(tmp_path / "review.csv")).decisions == {}
    Review().save(str(tmp_path / "review.csv"))
    assert Review.load(str(tmp_path / "review.csv")).decisions == {}


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them_give_the_clean_result(load, way):
    assert load(SAVED[way]) == load(CLEAN)


def test_a_workbook_with_typed_cells_is_read(tmp_path):
    book = Workbook()
    for row in (["My review"], [], ["Event", "Concept", "Could affect", "Matters"], ["heparin", "ptt", True, 1]):
        book.active.append(row)
    book.save(tmp_path / "review.xlsx")
    assert Review.load(str(tmp_path / "review.xlsx")).accepted() == [("heparin", "ptt")]


def test_an_ambiguous_date_is_kept_as_written(load):
    assert load(CLEAN.replace("2026-03-04", "03/04/2026")).decisions["cannula", "sodium"].when == "03/04/2026"


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        (CLEAN, "cp1252", "encoding"),
        (CLEAN, "utf-16", "encoding"),
        (CLEAN.replace("no,", "maybe,"), "utf-8", "'could_affect' says 'maybe' for cannula / sodium"),
        (CLEAN + "héparine,ptt,yes,no,Ana,,,1\n", "utf-8", "héparine / ptt twice.*'matters'"),
        (CLEAN + ",ptt,yes,no,Ana,,,1\n", "utf-8", "nothing in column 'event'"),
        (CLEAN.replace(",1\n", ",2\n"), "utf-8", "format_version 2"),
        (CLEAN.replace("matters", "relevant"), "utf-8", "no column 'matters'"),
    ],
)
def test_a_faulty_file_gets_a_message_naming_the_cause(load, text, encoding, cause):
    with pytest.raises(InputError, match=f"review.csv.*{cause}"):
        load(text, encoding)


def test_rows_that_complete_each_other_are_combined(load):
    decision = load(CLEAN + "insulin,glucose,,yes,Ana,,checked,1\n").decisions["insulin", "glucose"]
    assert (decision.verdict, decision.who, decision.note) == (True, "José; Ana", "checked")


def test_typed_names_take_the_spelling_of_the_ranked_triplets(load):
    review = load("event,concept,could_affect,matters\nMetoprolol,Heart Rate,y,y\ngone,sodium,y,y\n")
    ranked = [("metoprolol", "heart_rate")]
    assert review.spelled_as(ranked).accepted() == [("gone", "sodium"), ("metoprolol", "heart_rate")]


def test_saving_keeps_added_columns_and_notes(load, tmp_path):
    review = load("event,concept,could_affect,matters,note,Reference\na,b,yes,,why,page 4\n")
    review.decide("a", "b", True, True, who="Ana")
    review.save(str(tmp_path / "review.csv"))
    decision = Review.load(str(tmp_path / "review.csv")).decisions["a", "b"]
    assert (decision.who, decision.note, decision.others) == ("Ana", "why", (("Reference", "page 4"),))
    assert decision.when.startswith("20")


@pytest.mark.parametrize("name", ["review.csv", "review.xlsx"])
def test_hostile_names_come_back_as_they_were(tmp_path, name):
    review = Review()
    for text in HOSTILE:
        review.decide(text, text, True, False, who=text, note=f"{text}\nsecond line")
    review.save(str(tmp_path / name))
    assert Review.load(str(tmp_path / name)) == review
    assert b'"=1+1' not in (tmp_path / name).read_bytes()


def test_a_decision_follows_its_drug_to_its_present_name():
    today = ("norepinephrine (given)", "lactate")
    old = [("levophed gtt (given)", True), ("levophed (given)", True), ("norepinephrine drip (given)", False)]
    review = Review.of(Decision(event, "lactate", answer, True) for event, answer in old).spelled_as([today])
    assert review.verdict(*today) is True
    assert len(review.decisions) == 3
