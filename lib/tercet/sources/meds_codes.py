"""What a MEDS code stands for. The standard leaves codes free, so this follows the habits of its published ETLs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tercet.sources.codes import VOCABULARIES, diagnosis_system, is_loinc, was_given
from tercet.sources.columns import each_distinct, is_one_of
from tercet.sources.distinct import describe
from tercet.sources.reader import Kind
from tercet.tabular.cells import Column, as_text

MIMIC_ITEM = r"^(?:LAB|SUBJECT_FLUID_OUTPUT)//(5\d{4}|22\d{4})(?://(.*))?$"
_DRUGS = ("MEDICATION", "DRUG", "RXNORM", "NDC", "ATC")
_BILLED = ("DRG", "HCPCS", "CPT4", "ICD9PROC", "ICD10PCS")
_MIMIC_CARRIERS = ("220949", "225158", "225799", "225943", "225944", "226089", "226361", "226452", "226453")
"""Saline, 5% dextrose, flushes and the like, which the metadata does not describe."""


class Meaning(NamedTuple):
    """Columns of a feed's row, of which each target uses a few."""

    target: Kind
    item: str | None = None
    name: str | None = None
    unit: str | None = None
    kind: str | None = None
    code: str | None = None
    system: str | None = None
    skip: str | None = None


def family(code: str) -> str:
    """A code's first part, such as LAB or LOINC."""
    return code.partition("/")[0].strip().upper()


def parts(code: str) -> list[str]:
    """ETLs join parts with two slashes, and write a vocabulary's codes with one."""
    return code.split("//") if "//" in code else code.split("/", 1)


def _left_out(reason: str) -> Meaning:
    return Meaning("events", skip=reason)


@dataclass(frozen=True)
class Codes:
    """A data set's codes, with what its metadata says of them."""

    descriptions: Mapping[str, str]
    loinc: Mapping[str, str]
    from_mimic: bool
    """Then labs carry MIMIC-IV's item ids, which tell a lab from its copy in the chart as LOINC cannot."""

    def meaning(self, code: str | None, has_number: str | None) -> Meaning:
        if code is None:
            return _left_out("no code")
        head, *rest = parts(code)
        head = head.upper()
        if head in ("DIAGNOSIS", "ICD9CM", "ICD10CM") or (head.lower() in VOCABULARIES and not has_number):
            return self._diagnosis(head, rest)
        if head in _BILLED or (head == "PROCEDURE" and rest and rest[0].upper().startswith(("ICD", "CPT"))):
            return _left_out("coded for billing")
        if rest and (head in (*_DRUGS, "PROCEDURE") or head.startswith("INFUSION")):
            return self._event(code, head, rest)
        if has_number or head in ("LAB", "LOINC") or code in self.loinc:
            return self._measurement(code, head, rest)
        return _left_out("neither a reading, a drug, a procedure nor a diagnosis")

    @staticmethod
    def _diagnosis(head: str, rest: list[str]) -> Meaning:
        stated = "".join(rest[:-1]) if head == "DIAGNOSIS" else head
        code = rest[-1] if rest else ""
        return Meaning("diagnoses", code=code, system=VOCABULARIES.get(stated.lower()) or diagnosis_system(code))

    def _event(self, code: str, head: str, rest: list[str]) -> Meaning:
        step = rest.pop(0) if len(rest) > 1 and rest[0] in ("START", "STOP", "END") else head.partition("_")[2]
        if step in ("STOP", "END"):
            return _left_out("the end of an event")
        kind = "procedure" if head == "PROCEDURE" else "prescription" if head in _DRUGS else "administration"
        if self.from_mimic and head == "MEDICATION" and not step and len(rest) > 1:
            if not was_given(rest[-1]):
                return _left_out("not recorded as given")
            kind = "administration"
        if self.from_mimic and rest[0] in _MIMIC_CARRIERS:
            return _left_out("flush or carrier fluid")
        text = None if rest[0] == "UNK" else rest[0]
        is_id = not text or not re.search(r"[^\W\d]", text) or head in ("RXNORM", "NDC", "ATC")
        return Meaning("events", name=self.descriptions.get(code) if is_id else text, kind=kind, code=text)

    def _measurement(self, code: str, head: str, rest: list[str]) -> Meaning:
        if self.from_mimic:
            found = re.match(MIMIC_ITEM, code)
            return Meaning("measurements", found[1], unit=found[2]) if found else Meaning("measurements", code)
        unit = rest[1] if len(rest) > 1 else None
        loinc = rest[0] if head == "LOINC" and rest and is_loinc(rest[0]) else self.loinc.get(code)
        if loinc:
            # Not its bare name, which could pass for another specimen's: "Glucose", when the code says urine.
            described = self.descriptions.get(code)
            return Meaning("measurements", loinc, f"{described} ({loinc})" if described else f"LOINC {loinc}", unit)
        is_generic = head in ("LAB", "VITAL", "VITALS", "MEASUREMENT") and bool(rest)
        name = self.descriptions.get(code) or (rest[0] if is_generic else code)
        return Meaning("measurements", code, name, unit if is_generic else None)


def convert(codes: Codes, markers: list[str], rows: pa.Table) -> dict[Kind, pa.Table]:
    """Rows by what they are. Those of the `markers` families describe stays, and were counted with them."""
    families = each_distinct(rows["code"], family, pa.string())
    rows = rows.append_column("clock", families)
    rows = rows.filter(pc.invert(is_one_of(families, map(str.lower, markers))))
    numbered = pc.if_else(rows["numeric_value"].is_valid(), "yes", "")
    meant = describe([rows["code"], numbered], codes.meaning, Meaning._fields)
    columns: dict[str, Column] = {name: meant[name] for name in Meaning._fields[1:]} | {
        "patient_id": as_text(rows["subject_id"]),
        "admission_id": as_text(rows["hadm_id"]),
        "time": rows["time"],
        "clock": rows["clock"],
        "value": as_text(rows["text_value"]),
        "number": rows["numeric_value"],
        "unit": pc.coalesce(meant["unit"], as_text(rows["unit"])),
        "route": as_text(rows["route"]),
    }
    table = pa.table(columns)
    targets: tuple[Kind, ...] = ("measurements", "events", "diagnoses")
    return {target: table.filter(pc.equal(meant["target"], target)) for target in targets}
