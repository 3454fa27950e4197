"""Why cleaning leaves a row out or remarks on it, and what a user can do about that."""

from tercet.knowledge.values import EMPTY, NOT_A_NUMBER, REDACTED
from tercet.sources import stay_rows
from tercet.sources.codes import STOPS_INFUSION

LEFT_OUT, REJECTED, ODD = "left out", "rejected", "odd"
"""The fates of a row, beside being used."""

NO_STAY = "patient has no stay"
OTHER_PATIENT = "stay belongs to another patient"
NO_TIME, UNREADABLE_TIME, UNREADABLE_RESULT_TIME = "no time", "unreadable time", "unreadable result time"
NO_NAME = "no name"
UNKNOWN = "not in the dictionary"
UNKNOWN_UNIT = "unknown unit"
UNIT_NEEDED = "no unit, and the values do not fit the expected one"
IMPLAUSIBLE = "outside the plausible range"
NOT_TESTABLE, NOT_BLOOD = "not testable", "specimen is not blood"
REPEAT = "repeat of another row"
CARRIER = "flush or carrier fluid"
STOPPED_FIRST = "stopped before it started"

OUTSIDE = "outside every stay"
NO_READING = "the stay has no reading"
TWO_VALUES = "another row gives the same test another value at the same time"
TWO_COLUMNS = "the text and the number differ, and the number was taken"
EARLY_RESULT = "the result time is before the time taken"
UNUSABLE_END = "the end is unreadable or before the start, and was ignored"

OUTCOME_UNKNOWN = "the outcome is unknown"
"""How an oddity ends that costs a stay its outcome."""
FOR_OUTCOMES = "A task that needs the outcome leaves these stays out. Correct them in the source to keep them."

OF_VALUES = {
    UNKNOWN_UNIT: "Add the unit under `concepts`.",
    UNIT_NEEDED: "Give the unit in a unit column, or after the name, as in `glucose (mmol/L)`.",
    IMPLAUSIBLE: "Check the unit.",
    NOT_A_NUMBER: "See `rejects`. Numbers need one decimal mark throughout, which `source.decimal` names. "
    "If words stand for numbers, list them in the concept's `words`.",
    REDACTED: "If another column has the number, map that one as the value.",
}
"""Faults that tend to strike one concept, with their remedies."""

OF_ROWS = {
    NO_STAY: "Check that its ids are spelled as in the stays' table.",
    OTHER_PATIENT: "Check which columns hold the stay's and the patient's id.",
    NO_TIME: "Check its time column.",
    UNREADABLE_TIME: "Check its time column; `rejects` has the texts.",
    UNREADABLE_RESULT_TIME: "Check its column of result times.",
    NO_NAME: "Check its name column.",
    stay_rows.NO_STAY_ID: "Check its id column.",
    stay_rows.NO_PATIENT_ID: "Check its patient column.",
    stay_rows.NO_START: "Check its start column.",
    stay_rows.ENDS_FIRST: "Check its start and end columns; `unusable_stays` lists the stays.",
    stay_rows.DEAD_BEFORE: "Check its start and death columns.",
    stay_rows.IMPOSSIBLE_AGE: "Check that ages are in years, and leave unknown ones empty.",
}
"""Faults in what places a row, with their remedies."""

OF_TABLES = {
    UNKNOWN: "`tercet concepts` lists its items. Add them under `concepts`.",
    EMPTY: "Check its value column.",
    REPEAT: "Check that no file is there twice, and that times have not been cut to the day.",
    STOPPED_FIRST: "Check its start and end columns.",
    OUTSIDE: "Check that its times and the stays' are in one zone and one date order.",
    NO_READING: "Check that the measurements cover these stays, and that their ids and times agree.",
    TWO_VALUES: "Check that times have not been cut short, and that one name does not cover several tests.",
    TWO_COLUMNS: "Check its value columns.",
    EARLY_RESULT: "Check that the two time columns are not swapped, and are in one zone.",
    UNUSABLE_END: "Check its end column.",
}
"""What every source has a little of, with the remedy for having much."""

ROUTINE = frozenset(
    {
        CARRIER,
        STOPS_INFUSION,
        NOT_TESTABLE,
        NOT_BLOOD,
        "has no stay",
        "base solution",
        "nothing given",
        "not recorded as given",
        "not intensive care",
        "outpatient or other short visit",
        "the end of an event",
        "gives a result's time of collection",
        "coded for billing",
        "the weight for a dose",
        "not a reading",
        "neither a reading, a drug, a procedure nor a diagnosis",
    }
)
"""Rows that were never meant to be used."""

ROUTINE_IN_DATABASES = frozenset({NO_STAY, OUTSIDE, UNKNOWN, EMPTY, REPEAT, EARLY_RESULT})
"""A hospital's whole database holds patients, times and items that no study asks for, and writes some facts twice."""
