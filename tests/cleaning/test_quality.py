"""Every large loss or oddity is said, with its size and remedy, and nothing else is."""

import pytest

from support.cleaning import PATIENTS, Cleaned, everyone, row, stay
from support.wards import at

GOOD = [*everyone("sodium", 140), row(1, "sodium", 140, 99)]


def many(name="sodium", value=140, count=12, **more):
    return [row(2 + hour, name, value) | more for hour in range(count)]


def test_a_clean_source_has_no_note():
    cleaned = Cleaned(GOOD, [row(2, "furosemide", kind="drug"), row(3, "sodium chloride flush", kind="drug")])
    assert (cleaned.notes, cleaned.lost) == ([], None)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (many("glucose", "___"), "Rejected (redacted): 100% of glucose (12 rows). If another column"),
        (many("glucose", "high"), "Rejected (not a number): 100% of glucose (12 rows)"),
        (many("glucose", 5, unit="furlongs"), "Rejected (unknown unit): 100% of glucose (12 rows). Add the unit"),
        (many(value=9000, unit="mEq/L"), "Rejected (outside the plausible range): 48% of sodium (12 rows)"),
        (
            many(patient_id="nobody"),
            "48% of labs (12 of 25 rows) was left out: patient has no stay. Check that its ids",
        ),
        (many(stay_id="3"), "was left out: stay belongs to another patient"),
        (many(time=None), "was left out: no time"),
        (many(available_time="soon"), "was left out: unreadable result time"),
        (many(value=None), "was left out: empty"),
        (many(time=at(5)), "44% of labs (11 of 25 rows) was left out: repeat of another row"),
        ([row(300 + hour, "sodium", 140) for hour in range(12)], "(12 of 25 rows): outside every stay. Check that"),
        ([row(5, "sodium", 130 + step) for step in range(12)], "gives the same test another value at the same time"),
        (many(number=120), "the text and the number differ"),
        (many(available_time=at(1)), "the result time is before the time taken"),
        (many(count=20, skip="withdrawn"), "61% of labs (20 of 33 rows) was left out: withdrawn."),
    ],
    ids=lambda given: given[-30:] if isinstance(given, str) else "",
)
def test_a_large_loss_or_oddity_gets_one_note(rows, said):
    cleaned = Cleaned([*GOOD, *rows])
    (note,) = cleaned.notes
    assert said in note
    assert cleaned.counts("labs").total() == len(GOOD) + len(rows)
    assert cleaned.lost is None


def test_a_small_loss_is_counted_but_not_said():
    cleaned = Cleaned([*GOOD, *many(count=150), row(1, "sodium", "___"), row(1, "sodium", 140, "nobody")])
    assert cleaned.notes == []
    findings = {(found.finding, found.rows) for found in cleaned.result.account.findings}
    assert findings == {("redacted", 1), ("patient has no stay", 1)}


def test_a_whole_database_holds_other_patients_and_days_as_a_matter_of_course():
    rows = [*GOOD, *many(count=50, patient_id="nobody"), *(row(300 + hour, "sodium", 140) for hour in range(50))]
    cleaned = Cleaned(rows, reader={"whole_hospital": True})
    assert (cleaned.notes, cleaned.lost) == ([], None)


def test_unknown_items_are_a_loss_only_in_a_required_table():
    given = {"readings": [*GOOD, *many("zeta factor", count=20)], "reader": {"whole_hospital": True}}
    optional, required = (Cleaned(**given, feed={"keep_unknown": False, "required": is_so}) for is_so in (False, True))
    assert (optional.notes, optional.lost) == ([], None)
    assert "(20 of 33 rows) was left out: not in the dictionary" in required.notes[0]
    assert required.lost == ("labs", "not in the dictionary")


def test_a_reader_says_which_of_its_reasons_are_faults_and_which_routine():
    rows = [*GOOD, *many(count=1, skip="smudged"), *many(count=50, skip="a copy")]
    (note,) = Cleaned(rows, reader={"remedies": {"smudged": "Wipe it.", "a copy": None}}).notes
    assert note == "Some of labs (1 of 14 rows) was left out: smudged. Wipe it."


def test_a_reading_counts_for_each_of_two_overlapping_stays():
    assert Cleaned([row(9, "sodium", 140)], stays=[stay(0), stay(1, patient_id="0", start=at(5))]).notes == []


def test_stays_with_no_reading_and_unusable_stays_are_said():
    stays = [*map(stay, range(PATIENTS)), stay(20), stay(21, end=at(-3)), stay(22, start=None)]
    notes = " ".join(Cleaned(everyone("sodium", 140), stays=stays).notes)
    assert "(1 of 13 stays) have no reading" in notes
    assert "(1 of 15 rows) was left out: ends before it starts" in notes
    assert "(1 of 15 rows) was left out: no start time" in notes


@pytest.mark.parametrize(
    ("given", "lost"),
    [
        ({"readings": [*GOOD, *many("glucose", "___", 20)]}, ("the measurements", "redacted")),
        ({"readings": [*GOOD[:2], *many(patient_id="nobody")]}, ("the measurements", "patient has no stay")),
        ({"readings": [*GOOD[:8], *many(patient_id="nobody")]}, ("the measurements", "patient has no stay")),
        (
            {"readings": [*GOOD[:2], *many(count=3, time=at(900), value=None), *everyone("sodium", 140, time=at(900))]},
            ("the measurements", "outside every stay"),
        ),
        (
            {"readings": GOOD[:1], "stays": [stay(0), stay(1, start=None), stay(2, start=None)]},
            ("stays", "no start time"),
        ),
        (
            {"readings": GOOD, "events": [row(1, "x"), *many(time="?")], "feed": {"required": True}},
            ("drugs", "unreadable time"),
        ),
        ({"readings": GOOD, "events": [row(1, "x"), *many(time="?")]}, None),
        ({"readings": [*GOOD, *many(count=50, patient_id="nobody")]}, None),
        ({"readings": [*GOOD, *many("colour of the label", "yellow", 50)]}, None),
    ],
)
def test_what_counts_as_losing_most_of_a_required_table(given, lost):
    assert Cleaned(**given).lost == lost
