"""What the form of a code or a status word says, for the formats that do not state it."""

import re

_SYSTEMS = {
    "icd9": r"\d{3}(\.?\d{1,2})?|V\d{2}(\.?\d{1,2})?|E\d{3}\.\d",
    "icd10": r"[A-Z]\d[\dA-Z](\.?[\dA-Z]{1,4})?",
    "snomed": r"\d{6,18}",
}
VOCABULARIES = {"icd9": "icd9", "icd9cm": "icd9", "icd10": "icd10", "icd10cm": "icd10", "snomed": "snomed"}
"""Diagnosis systems by their lower-case names in OMOP and MEDS."""
STOPS_INFUSION = "stops an infusion"
"""The `skip` of a row that is no event, but gives the end of the drug's infusion before it."""
UNCHANGED_RATE_HOURS = 7 * 24
"""How long a rate with no end holds, in a format that records only its changes."""


def diagnosis_system(code: str) -> str:
    """`icd9`, `icd10`, `snomed`, or `text` for anything else."""
    return next((system for system, form in _SYSTEMS.items() if re.fullmatch(form, code.strip())), "text")


def is_loinc(code: str | None) -> bool:
    return bool(re.fullmatch(r"\d{1,6}-\d", code or ""))


def was_given(status: str) -> bool:
    """Whether an entry in a medication administration record says that a dose went in."""
    words = set(status.lower().split())
    return "not" not in words and not words.isdisjoint({"administered", "given", "started", "restarted", "applied"})


_NO_CULTURE = r"serolog|immunolog|screen|antigen|toxin|influenza|viral|virus|staph aureus|infection control|^blood \("
_CULTURED = {
    "blood": r"^blood|blood culture$",
    "urine": r"urin",
    "respiratory": r"sputum|bronch|\bbal\b|trache|^respiratory",
    "spinal fluid": r"csf|spinal",
    "stool": r"stool|fecal",
}


def culture_name(specimen: str | None) -> str:
    """The event of sending a specimen to microbiology. Screening swabs and serology are no cultures."""
    specimen = (specimen or "").strip().lower()
    if re.search(_NO_CULTURE, specimen):
        return "microbiology test"
    return next((f"{name} culture" for name, form in _CULTURED.items() if re.search(form, specimen)), "culture")
