import json

import pytest

from tercet.errors import InputError
from tercet.knowledge.events import EventNames
from tercet.knowledge.presets import DiagnosisPreset

NAMES = EventNames.load()
SPELLINGS = [
    ("Vancomycin HCl", "vancomycin"),
    ("VANCOMYCIN", "vancomycin"),
    ("VANCOMYCIN 1.5 GM in D5W 250 mL IVPB", "vancomycin"),
    ("2 ML VIAL : ONDANSETRON HCL 4 MG/2ML IJ SOLN", "ondansetron"),
    ("Furosemide (Lasix)", "furosemide"),
    ("LASIX 40", "furosemide"),
    ("Piperacillin/Tazobactam Na", "piperacillin-tazobactam"),
    ("Potassium Chloride", "potassium chloride"),
    ("Potassium Phosphate", "potassium phosphate"),
    ("Dextrose 50%", "dextrose 50%"),
    ("3% Sodium Chloride", "sodium chloride 3%"),
    ("Albuterol 0.083% Neb Soln", "albuterol (inhaled)"),
    ("Fluticasone Propionate NASAL", "fluticasone (nasal)"),
    ("PrednisoLONE Ophth. Susp.", "prednisolone (ophthalmic)"),
    ("Unheardof Sodium 5 mg Tab", "unheardof"),
    ("Study drug 2", "study drug 2"),
    ("drug_07", "drug_07"),
]


@pytest.mark.parametrize(("text", "name"), SPELLINGS)
def test_spellings_share_a_name_that_is_its_own_spelling(text, name):
    assert NAMES.name(text, "prescription") == name
    assert NAMES.name(name, "prescription") == name


@pytest.mark.parametrize("text", ["Dextrose 5%", "D5W", "0.9% Sodium Chloride", "Heparin Flush (10 units/ml)", " "])
def test_carriers_and_flushes_are_no_events(text):
    assert NAMES.name(text, "administration") is None


def test_the_route_column_counts_like_a_route_in_the_name():
    assert NAMES.name("Fluticasone Propionate", "prescription", "NU") == "fluticasone (nasal)"
    assert NAMES.name("Ciprofloxacin", "prescription", "BOTH EYES") == "ciprofloxacin (ophthalmic)"
    assert NAMES.name("Ciprofloxacin", "prescription", "IV") == "ciprofloxacin"
    assert NAMES.name("Budesonide", "prescription") == "budesonide (inhaled)"
    assert NAMES.name("Budesonide", "prescription", "PO/NG") == "budesonide"


@pytest.mark.parametrize("text", ["20 gauge", "=1+1", "<script>", "x-ray (left)", "chest tube 28 fr", "input_225799"])
def test_what_may_be_no_drug_keeps_its_text(text):
    assert NAMES.name(text.upper(), "procedure") == NAMES.name(text.upper(), "other") == text


def test_a_known_drug_is_recognised_in_a_list_of_mixed_events():
    assert NAMES.name("Vancomycin HCl", "other") == "vancomycin"


def test_a_study_adds_spellings_and_takes_over_built_in_ones():
    names = EventNames.load({"drugs": {"Furosemide": ["Seguril"], "saline": ["NS", "Sodium Chloride 0.9%"]}})
    saved = EventNames.from_dict(json.loads(json.dumps(names.to_dict())))
    texts = ("SEGURIL 20 mg", "Lasix", "NS", "0.9% Sodium Chloride")
    assert [saved.name(text, "prescription") for text in texts] == ["furosemide", "furosemide", "saline", "saline"]
    assert EventNames.load().name("NS", "prescription") is None


def test_faults_are_named():
    with pytest.raises(InputError, match=r"events\.drug: unknown setting.*drugs"):
        EventNames.load({"drug": {}})
    with pytest.raises(InputError, match="format version 3"):
        EventNames.from_dict({"format_version": 3})


def test_asthma_drugs_depend_on_the_route():
    asthma = DiagnosisPreset.load("asthma")
    for text in ("Fluticasone Propionate 110mcg", "Montelukast Sodium", "Advair Diskus 250/50"):
        assert asthma.matches_event(NAMES.name(text, "prescription") + " (given)")
    for text in ("Fluticasone Propionate NASAL", "PrednisoLONE Ophth. Susp."):
        assert not asthma.matches_event(NAMES.name(text, "prescription"))


def test_asthma_codes():
    asthma = DiagnosisPreset.load("asthma")
    yes = [("icd9", "49390"), ("icd9", "493.22"), ("icd10", "j45.909"), ("snomed", "195967001"), ("text", "a|Asthma")]
    no = [("icd9", "0493"), ("icd9", "V493"), ("icd10", "493"), ("snomed", "1959670011"), ("icd9", None)]
    assert all(asthma.matches_code(*code) for code in yes)
    assert not any(asthma.matches_code(*code) for code in no)


def test_a_study_replaces_a_list():
    asthma = DiagnosisPreset.load("asthma", {"icd10": ["J44.*"], "drugs": ["Spiriva"]})
    assert [asthma.matches_code("icd10", code) for code in ("J449", "J45")] == [True, False]
    assert asthma.matches_code("icd9", "493")
    assert [asthma.matches_event(name) for name in ("tiotropium (inhaled)", "montelukast")] == [True, False]


@pytest.mark.parametrize("text", ["HOLD metoprolol", "Discontinue: Lopressor 25 mg", "do not give metoprolol"])
def test_an_order_to_withhold_a_drug_is_not_the_drug(text):
    names = EventNames.load()
    assert names.name(text, "prescription") == "metoprolol (withheld)"
    assert not names.matches("metoprolol", "metoprolol (withheld)")
    assert names.name("metoprolol 25 mg, hold for HR < 60", "prescription") == "metoprolol"
