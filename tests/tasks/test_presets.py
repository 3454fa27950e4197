from datetime import UTC, datetime

import pyarrow as pa

from tercet.knowledge.presets import DiagnosisPreset
from tercet.store.contracts import contract
from tercet.tasks.presets import has_condition


def table(name, rows):
    return pa.Table.from_pylist(rows, contract(name).schema)


def day(number):
    return datetime(2020, 1, number, tzinfo=UTC)


def test_asthma_counts_from_its_own_admission_on_and_never_before():
    stays = [
        {
            "stay_id": f"{patient}{n}",
            "patient_id": patient,
            "admission_id": f"{patient}{n}",
            "start": day(n),
            "end": day(n + 3),
        }
        for patient in "abc"
        for n in (1, 10, 20)
    ]
    diagnoses = [
        {"patient_id": "a", "admission_id": "a10", "system": "icd9", "code": "49390"},
        {"patient_id": "c", "admission_id": "c1", "system": "icd9", "code": "4280"},
        {"patient_id": "c", "admission_id": "no stay", "system": "icd10", "code": "J45.909"},
    ]
    events = [{"patient_id": "b", "name": "montelukast", "time": day(21), "date_only": False}]
    found = has_condition(
        table("stays", stays), table("diagnoses", diagnoses), table("events", events), DiagnosisPreset.load("asthma")
    )
    assert [stay["stay_id"] for stay, has in zip(stays, found, strict=True) if has] == ["a10", "a20", "b20"]
