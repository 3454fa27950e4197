"""Whether a patient had a condition by the end of a stay."""

import numpy as np
import pyarrow as pa

from tercet.arrays import ALWAYS, NEVER, codes_among, encode, encode_rows, to_seconds
from tercet.knowledge.presets import DiagnosisPreset


def has_condition(stays: pa.Table, diagnoses: pa.Table, events: pa.Table, preset: DiagnosisPreset) -> np.ndarray:
    """Whether the patient had one of the diagnoses or drugs by the end of each stay.

    A diagnosis from a later admission does not count, as it would select patients for having survived.
    """
    patient, patients = encode(stays["patient_id"])
    start, since = to_seconds(stays["start"]), np.full(len(patients), NEVER)

    codes, keys = encode_rows(diagnoses["system"], diagnoses["code"])
    found = diagnoses.filter(np.array([preset.matches_code(*key) for key in keys], bool)[codes])
    # One with no date, from an admission with no stay, cannot be placed. One with no admission either is history.
    undated = np.where(found["admission_id"].is_valid().to_numpy(), NEVER, ALWAYS)
    when = np.where(found["time"].is_valid().to_numpy(), to_seconds(found["time"]), undated)
    for column in ("stay_id", "admission_id"):
        own, ids = encode(stays[column])
        began = np.full(len(ids), NEVER)
        np.minimum.at(began, own, start)
        named = codes_among(found[column], ids)
        when = np.where((named >= 0) & found[column].is_valid().to_numpy(), began[named], when)
    np.minimum.at(since, codes_among(found["patient_id"], patients), when)

    codes, names = encode(events["name"])
    given = events.filter(np.array([preset.matches_event(name) for name in names], bool)[codes])
    # What has only a date counts from its day's start here, so that a drug on the last day is in the stay.
    when = to_seconds(given["time"]) - given["date_only"].to_numpy() * (24 * 3600 - 1)
    np.minimum.at(since, codes_among(given["patient_id"], patients), when)
    return (since[patient] != NEVER) & (since[patient] <= to_seconds(stays["end"]))
