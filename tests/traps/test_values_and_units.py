"""Ways in which results and their units mislead, each with its right result."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.wards import START, at, counts, lab, mimic3, reading, rows, study, tables
from tercet.errors import InputError

CREATININE, TROPONIN_T, BLOOD_PH, URINE_PH, PO2, SPECIMEN = 50912, 51003, 50820, 51491, 50821, 50800
DRUG = [{"starttime": at(2), "itemid": 221794}]


def results(folder, name, values, **source):
    """For each value (or value and unit): what is kept of it, or why it was rejected."""
    pairs = [value if isinstance(value, tuple) else (value, "") for value in values]
    readings = [reading(hour, name, value, unit=unit) for hour, (value, unit) in enumerate(pairs)]
    return fates(study(folder, tables(folder, readings) | source))


def fates(run):
    kept = rows(run, "measurements", "time", "value", "comparator")
    found = {at(hour): (sign, value) if sign else value for hour, value, sign in kept}
    return [fate for _, fate in sorted((found | dict(rows(run, "rejects", "time", "reason"))).items())]


def test_redacted_text_beside_a_good_number(tmp_path):
    labs = [lab(1, TROPONIN_T, "___", valuenum=0.42), lab(2, TROPONIN_T, "___")]
    assert fates(study(tmp_path, mimic3(tmp_path, LABEVENTS=labs))) == [0.42, "redacted"]


def test_censored_results_keep_their_comparator(tmp_path):
    texts = ["<0.01", "≤1", "GREATER THAN 10", "LESS THAN 0.4", "GREATER THAN 20 NG/ML"]
    assert results(tmp_path, "troponin T", texts) == [("<", 0.01), ("<=", 1), (">", 10), ("<", 0.4), (">", 20)]


def test_text_that_is_only_partly_a_number(tmp_path):
    texts = ["2+", "0-2", "1:80", "18/", "ERROR", "NaN", "1d", "POSITIVE, TITER IS >450", "-3", "1e-3"]
    assert results(tmp_path, "some assay", texts) == [*["not a number"] * 8, -3, 0.001]


def test_a_decimal_comma_in_a_semicolon_file(tmp_path):
    source = tables(tmp_path)
    (tmp_path / "measurements.csv").write_text(f"patient_id;time;name;value\n1;{at(1)};lactate;7,4\n")
    assert fates(study(tmp_path, source)) == [7.4]


def test_a_comma_that_may_mark_thousands_needs_a_declared_style(tmp_path):
    assert results(tmp_path / "a", "some assay", ["1,200"], decimal=".") == [1200]
    assert results(tmp_path / "b", "some assay", ["1,200"], decimal=",") == [1.2]
    with pytest.raises(InputError, match=r"measurements\.csv.*'1,200'.*source\.decimal"):
        results(tmp_path / "c", "some assay", ["1,200"])


@pytest.mark.parametrize("item", [223761, 223762], ids=["fahrenheit", "celsius"])
def test_a_temperature_under_the_other_scale(tmp_path, item):
    chart = [lab(hour, item, value) for hour, value in enumerate([98.6, 37.0, 560])]
    assert fates(study(tmp_path, mimic3(tmp_path, CHARTEVENTS=chart))) == [37.0, 37.0, "outside the plausible range"]


def test_fio2_as_a_fraction_or_a_percentage(tmp_path):
    assert results(tmp_path, "FiO2", [0.4, 40, 1, 4]) == [0.4, 0.4, 1.0, "outside the plausible range"]


def test_units_differ_drift_or_vanish(tmp_path):
    given = [(88.4, "µmol/L"), (1.1, "MG/DL"), (1.2, "mg/dl"), (1.3, ""), (1.4, "furlongs")]
    assert results(tmp_path, "creatinine", given) == [pytest.approx(1.0, abs=1e-3), 1.1, 1.2, 1.3, "unknown unit"]


def test_a_blank_unit_is_the_usual_one_of_this_source(tmp_path):
    given = [(88.4, "umol/L"), (88.4, "umol/L"), (88.4, "")]
    assert results(tmp_path, "creatinine", given) == pytest.approx([1.0] * 3, abs=1e-3)


def test_one_label_in_two_fluids_makes_no_triplet(tmp_path):
    labs = [lab(1, BLOOD_PH, 7.40), lab(1, SPECIMEN, "ART"), lab(3, URINE_PH, 5.5)]
    run = study(tmp_path, mimic3(tmp_path, LABEVENTS=labs, INPUTEVENTS_MV=DRUG), "triplets")
    assert len(set(rows(run, "measurements", "concept"))) == 2
    assert len(run.read("triplets")) == 0


@pytest.mark.parametrize(("second", "triplets"), [("VEN", 0), ("ART", 1)])
def test_arterial_and_venous_gases_make_no_triplet(tmp_path, second, triplets):
    labs = [lab(1, PO2, 95), lab(1, SPECIMEN, "ART"), lab(3, PO2, 38), lab(3, SPECIMEN, second)]
    run = study(tmp_path, mimic3(tmp_path, LABEVENTS=labs, INPUTEVENTS_MV=DRUG), "triplets")
    assert len(run.read("triplets")) == triplets


def test_impossible_values_go_and_odd_ones_stay(tmp_path):
    assert results(tmp_path / "a", "glucose", [90, 110, 130, 999999]) == [90, 110, 130, "outside the plausible range"]
    assert results(tmp_path / "b", "anion gap", [-1]) == [-1]


def test_an_item_whose_label_contradicts_the_dictionary_stops_the_run(tmp_path):
    source = mimic3(tmp_path, D_LABITEMS=[{"itemid": CREATININE, "label": "Cortisol"}])
    with pytest.raises(InputError, match=f"{CREATININE}.*Cortisol"):
        study(tmp_path, source)
    assert not (tmp_path / "out" / "tables").exists()


def test_an_empty_error_flag_is_no_error(tmp_path):
    run = study(tmp_path, mimic3(tmp_path, CHARTEVENTS=[lab(1, 211, 80, error=1), lab(2, 211, 90, error="")]))
    assert rows(run, "measurements", "value") == [90]
    assert counts(run, "CHARTEVENTS") == {"used": 1, "marked as an error": 1}


def test_an_intubated_patient_has_no_verbal_score(tmp_path):
    chart = [
        lab(1, 223900, "No Response-ETT", valuenum=1),
        lab(2, 723, "1.0 ET/Trach", valuenum=1),
        lab(3, 223900, "No Response", valuenum=1),
    ]
    assert fates(study(tmp_path, mimic3(tmp_path, CHARTEVENTS=chart))) == ["not testable", "not testable", 1]


def test_a_float32_value_stays_on_its_edge(tmp_path):
    table = {"patient_id": [1], "time": [START], "name": ["assay"], "value": pa.array([7.35], pa.float32())}
    pq.write_table(pa.table(table), tmp_path / "labs.parquet")
    assert fates(study(tmp_path, tables(tmp_path) | {"measurements": "labs.parquet"})) == [7.35]
