"""Ways in which records of drugs and procedures mislead, each with its right result."""

import pytest

from support.wards import at, counts, mimic3, rows, study

ITEMS = [{"itemid": 221794, "label": "Furosemide (Lasix)"}, {"itemid": 30123, "label": "Lasix"}]


def test_rewritten_and_cancelled_orders_were_not_given(tmp_path):
    orders = [
        {"starttime": at(8), "itemid": 221794, "statusdescription": "Rewritten"},
        {"starttime": at(8.25), "itemid": 221794},
        {"starttime": at(9), "itemid": 221794, "cancelreason": 2},
        {"starttime": at(10), "itemid": 221794, "amount": 0},
    ]
    run = study(tmp_path, mimic3(tmp_path, INPUTEVENTS_MV=orders, D_ITEMS=ITEMS))
    assert rows(run, "events", "time", "name") == [(8.25, "furosemide (given)")]
    assert counts(run, "INPUTEVENTS_MV") == {"used": 1, "rewritten": 1, "cancelled": 1, "nothing given": 1}


def test_the_row_that_ends_a_carevue_infusion_is_no_dose(tmp_path):
    cells = [{"rate": 5}, {"amount": 5}, {"rate": 5, "stopped": "Stopped"}, {"amount": 0}, {}]
    charted = [{"charttime": at(hour), "itemid": 30123, **more} for hour, more in enumerate(cells)]
    run = study(tmp_path, mimic3(tmp_path, INPUTEVENTS_CV=charted, D_ITEMS=ITEMS))
    assert rows(run, "events", "time", "name") == [(0, "furosemide (given)"), (1, "furosemide (given)")]


def test_one_order_in_several_rows_and_spellings_is_one_event(tmp_path):
    drugs = [{"drug": "Vancomycin HCl"}, {"drug": "Dextrose 5%", "drug_type": "BASE"}, {"drug": "VANCOMYCIN"}]
    run = study(tmp_path, mimic3(tmp_path, PRESCRIPTIONS=[{"startdate": at(24), **drug} for drug in drugs]))
    assert rows(run, "events", "name") == ["vancomycin"]
    assert counts(run, "PRESCRIPTIONS") == {"used": 1, "base solution": 1, "repeat of another row": 1}


@pytest.mark.parametrize(
    ("drug", "route", "is_asthma"),
    [
        ("Fluticasone Propionate NASAL", "NU", False),
        ("PrednisoLONE Ophth. Susp.", "BOTH EYES", False),
        ("Fluticasone Propionate", "NU", False),
        ("Fluticasone Propionate 110mcg", "IH", True),
    ],
)
def test_the_route_changes_what_a_drug_means(tmp_path, drug, route, is_asthma):
    source = mimic3(
        tmp_path,
        PRESCRIPTIONS=[{"startdate": at(0), "drug": drug, "route": route}],
        ICUSTAYS=[{}, {"subject_id": 3, "hadm_id": 33, "icustay_id": 3}],
        ADMISSIONS=[{}, {"subject_id": 3, "hadm_id": 33}],
        DIAGNOSES_ICD=[{"subject_id": number, "hadm_id": 11 * number, "icd9_code": "49390"} for number in (2, 3)],
    )
    run = study(tmp_path, source, "cohort", cohort={"presets": "asthma"})
    assert rows(run, "cohort", "stay_id") == ["1"] * is_asthma
