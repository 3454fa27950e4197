import re

import pytest
from ucumvert import PintUcumRegistry

from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.unit_grammar import factor_between, parse_unit

CONCEPTS = Dictionary.load().concepts

UCUM = [
    "g/L g/dL mg/dL mg/L ug/mL ug/dL ug/L ng/mL ng/dL ng/L pg/mL mg.dL-1 mg{creat}/dL kg/m3",
    "mol/L mmol/L umol/L nmol/L pmol/L umol/mL nmol/mL mmol.L-1",
    "10*3/uL 10*9/L 10*6/uL 10*12/L /uL /mm3 10*3/mm3 /nL {cells}/uL 10^9/L",
    "U/L U/mL mU/mL kU/L ukat/L nkat/L",
    "mm[Hg] kPa cm[H2O] mbar",
    "kg g mg pg [lb_av] [oz_av]",
    "cm m mm [in_i] [ft_i]",
    "L mL dL uL fL um3 cm3",
    "s min h d ms",
    "L/min mL/min mL/h mL/s",
    "ug/kg/min mg/kg/h ng/kg/min",
]

ATOMS = {"H": 1.008, "Li": 6.94, "C": 12.011, "N": 14.007, "O": 15.999, "Mg": 24.305, "P": 30.974, "Ca": 40.078}
ATOMS |= {"Fe": 55.845, "Co": 58.933, "I": 126.904}
FORMULAS = {
    "C6H12O6": "glucose bedside_glucose average_glucose urine_glucose csf_glucose",
    "C4H7N3O": "creatinine urine_creatinine",
    "N2": "urea_nitrogen urine_urea_nitrogen",
    "Ca": "calcium ionized_calcium corrected_calcium",
    "Mg": "magnesium",
    "P": "phosphate",
    "Fe": "iron iron_binding_capacity",
    "C3H6O3": "lactate",
    "C5H4N4O3": "uric_acid",
    "C27H46O": "cholesterol hdl ldl non_hdl vldl",
    "C57H104O6": "triglycerides",
    "C33H36N4O6": "bilirubin direct_bilirubin indirect_bilirubin",
    "NH3": "ammonia",
    "C21H30O5": "cortisol",
    "C4H8O3": "beta_hydroxybutyrate",
    "C15H11I4NO4": "t4 free_t4",
    "C15H12I3NO4": "t3 free_t3",
    "C63H88CoN14O14P": "vitamin_b12",
    "C19H19N7O6": "folate",
    "C27H44O2": "vitamin_d",
    "C41H64O14": "digoxin_level",
    "C15H12N2O2": "phenytoin_level",
    "C8H9NO2": "acetaminophen_level",
    "C7H6O3": "salicylate_level",
    "C2H6O": "ethanol",
}
# Haemoglobin is counted by the quarter that holds one haem.
PROTEINS = {"hemoglobin": 16_114, "mchc": 16_114, "nt_probnp": 8_457, "parathyroid_hormone": 9_425}


def test_conversions_agree_with_ucumvert():
    registry = PintUcumRegistry()
    for first, *others in map(str.split, UCUM):
        for unit in others:
            expected = registry.from_ucum(unit).to(registry.from_ucum(first).units) / registry.from_ucum(first)
            assert factor_between(unit, first) == pytest.approx(float(expected), rel=1e-4), unit


def test_every_conversion_between_mass_and_moles_is_the_molar_mass():
    masses = dict(PROTEINS)
    for formula, names in FORMULAS.items():
        mass = sum(ATOMS[atom] * int(count or 1) for atom, count in re.findall(r"([A-Z][a-z]?)(\d*)", formula))
        masses |= dict.fromkeys(names.split(), mass)
    found = {
        name: concept.conversion("mol/L").factor / concept.conversion("g/L").factor
        for name, concept in CONCEPTS.items()
        if concept.unit and concept.conversion("mol/L") and concept.conversion("g/L")
    }
    assert found == pytest.approx(masses, rel=2e-3)


def test_listed_factors_agree_with_the_grammar():
    pairs = [(unit, concept.unit, step.factor) for concept in CONCEPTS.values() for unit, step in concept.units.items()]
    compared = [(factor_between(unit, own), factor) for unit, own, factor in pairs if factor_between(unit, own)]
    assert len(compared) > 60
    assert [parsed for parsed, _ in compared] == pytest.approx([listed for _, listed in compared], rel=1e-4)


@pytest.mark.parametrize(
    ("concept", "expected", "spellings"),
    [
        ("white_cells", 1, "x10(9)/L; 10*9/L; x10E3/uL; 10^3 cells/uL; K/cu mm; Thousand/uL; x1000/mm3; G/L; 103/uL"),
        ("red_cells", 1, "M/uL; x10(12)/L; T/L; Million/mcL"),
        ("creatinine", 1 / 88.4, "micromol/L; micromoles per litre; umol l-1; nmol/mL; µM"),
        ("glucose", 1, "mg%; mg/100 mL; MG PER DL"),
        ("tsh", 1, "m[IU]/L; u[IU]/mL; micro IU/mL"),
        ("egfr", 1, "mL/min/{1.73_m2}; mL/min/1.73 sq m; ml/min/1.73m*2"),
        ("hba1c", 1, "%{HemoglobinA1C}; % of total Hgb"),
        ("hematocrit", 100, "ratio; L/L; 1"),
        ("d_dimer", 1000, "ug/mL FEU; mg{FEU}/L"),
        ("d_dimer", 2, "ng/mL DDU"),
    ],
)
def test_units_as_laboratories_write_them(concept, expected, spellings):
    for unit in spellings.split("; "):
        assert CONCEPTS[concept].in_own_unit(1, unit) == pytest.approx(expected, rel=1e-5), unit


@pytest.mark.parametrize(
    ("concept", "unit"),
    [("inr", "%"), ("sodium", "mg/dL"), ("ck_mb", "U/L"), ("white_cells", "/hpf"), ("neutrophils_percent", "cells")],
)
def test_a_unit_of_something_else_is_refused(concept, unit):
    with pytest.raises(ValueError, match="is not a unit of"):
        CONCEPTS[concept].in_own_unit(1, unit)


def test_a_difference_takes_no_offset():
    temperature = CONCEPTS["temperature"]
    assert temperature.in_own_unit(100.4, "degrees Fahrenheit") == 38
    assert temperature.in_own_unit(1.8, "°F", difference=True) == 1


@pytest.mark.parametrize("text", [None, "", "furlongs", "/", "mg//dL", "0/L", "mg/0L", "1e999/L", "9" * 400, "K"])
def test_what_is_no_unit_is_not_read(text):
    assert parse_unit(text) == ()
