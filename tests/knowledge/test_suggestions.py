import pytest
import yaml

from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.mapping import match
from tercet.knowledge.suggestions import Unmapped, closest, snippet, suggest

BUILT_IN = Dictionary.load()


def suggestion(label, item=None, system=None):
    return suggest([Unmapped("labs", system, item, label, 5, False)], BUILT_IN)[0]


@pytest.mark.parametrize(
    ("label", "concept"), [("Creatnine", "creatinine"), ("Triglyc", "triglycerides"), ("Digoxin", "digoxin_level")]
)
def test_a_misspelling_is_proposed_and_not_applied(label, concept):
    found = suggestion(label)
    assert (found.closest[0], found.proposed, match(BUILT_IN, label).concept) == (concept, concept, None)


@pytest.mark.parametrize("label", ["Bilirubin, Delta", "Respiratory Rate Alarm", "Glucose, Pleural", "Troponin", "?"])
def test_another_test_with_a_like_name_is_not_proposed(label):
    assert snippet([suggestion(label)]) == ""


def test_concepts_are_ranked_by_name_specimen_unit_and_values():
    assert sorted(closest(BUILT_IN, "Troponin")[:2]) == ["troponin_i", "troponin_t"]
    assert closest(BUILT_IN, "Sodium (Dr Li's assay)")[0] == "sodium"
    assert closest(BUILT_IN, "Sodium (Dr Li's assay)", values=(20, 60, 110))[0] == "urine_sodium"
    assert closest(BUILT_IN, "Neutrophils, flow", unit="K/uL") == ["neutrophil_count"]
    assert closest(BUILT_IN, "Glucose", specimen="Pleural") == []


def test_a_lab_copied_into_the_chart_is_not_proposed():
    copy, new = suggestion("Potassium (serum)", "227442", "mimic4"), suggestion("Potassium", "59999", "mimic4")
    assert copy.is_copy
    assert yaml.safe_load(snippet([copy, new])) == {"concepts": {"potassium": {"items": {"mimic4": ["59999"]}}}}


def test_any_name_survives_the_snippet():
    labels = ['Creatnine: "\'"', "Creatinine\n(serum)", "creatnine"]
    found = yaml.safe_load(snippet([*map(suggestion, labels), suggestion("Creatnine\x85", "0389", "eicu")]))
    assert found["concepts"] == {"creatinine": {"aliases": labels, "items": {"eicu": ["0389"]}}}
