"""What the headers of a hospital's own tables usually stand for. The lists are model-compiled."""

import re
from collections.abc import Collection, Iterable

_WHEN = "(datetime|date|time|dt|dttm|dtm|tm|dts|ts|timestamp|instant|inst|at|on|offset|hours?|minutes?)(utc|local)?"
_NUMBER = "(id|no|nr|num|number|key)?"
_OF_A_TEST = "(lab|test|spec|specimen|specimn|sample|result|obs)?"
_DEATH = "death|died|dead|mortality|mort|expired?|deceased"
_HEADERS = {
    "stay_id": [
        f"(icu|unit|patientunit)?stay{_NUMBER}",
        f"(pat)?(encounter|enc|visit|visitoccurrence|episode|case|hadm|admission|hospitali[sz]ation|spell){_NUMBER}",
        f"(patenc)?csn{_NUMBER}",
    ],
    "patient_id": [f"(patient|pat|pt|subject|person|participant){_NUMBER}|(pat|patient)?mrn(id)?|pid|uniquepid"],
    "start": [
        f"(icu|stay|visit|encounter)?(start|begin|in)({_WHEN})?",
        f"(icu|hosp|hospital)?(adm|admsn|admit|admitted|admission|arrival)({_WHEN})?|{_WHEN}ofadmission",
    ],
    "end": [
        f"(icu|stay|visit|encounter)?(end|stop|out)({_WHEN})?",
        f"(icu|hosp|hospital)?(dis|disch|dischrg|discharged?)({_WHEN})?|{_WHEN}ofdischarge",
    ],
    "outcome": [
        "label|target|y",
        f"(is|has)?(in)?(hospital|hosp)?({_DEATH})(inhospital|flag|ind|yn|event)?",
        rf"(icu|day)?\d*(d|days?)?({_DEATH})(inicu|at|within)?\d*(d|days?|h|y|yr)?",
        r"(primary)?outcome\w*|\w+label",
    ],
    "death_time": [f"(death|died){_WHEN}|{_WHEN}ofdeath|dod"],
    "age": ["(patient|admission)?age(years|inyears|atadmission|yrs)?"],
    "sex": ["gender"],
    "race": ["ethnicity"],
    "site": [f"(hospital|facility|centre|center){_NUMBER}"],
    "ward": ["unit|careunit|department"],
    "time": [
        f"{_OF_A_TEST}(collect|collected|collection|coll|drawn?|sampled?|sampling|specimen|taken|obtained)({_WHEN})?",
        f"{_WHEN}(of)?(collect|collected|collection|drawn|sampled|taken)",
        f"(chart|measured|measurement|observation|observed|obs|effective|performed){_WHEN}",
        f"(med|drug)?(event|given|admin|administered|administration|start|started)({_WHEN})?",
        f"(lab|test)?{_WHEN}|when",
        f"{_OF_A_TEST}(received?|receipt)({_WHEN})?",
        f"{_OF_A_TEST}(order|ordered|ordering|request|requested|prescribed)({_WHEN})?|{_WHEN}(of)?(order|ordered)",
    ],
    "available_time": [
        f"{_OF_A_TEST}({_WHEN})?{known}({_WHEN})?"
        for known in (
            "(available|avail|known|released?|issued?|final|finali[sz]ed|verified|verify|verification|validated"
            "|validation|authori[sz]ed|signed)",
            "(resulted|reported|completed?|filed|posted|stored?|entered|entry|recorded|documented|charted)",
        )
    ]
    + [f"{_OF_A_TEST}(results?|report|rslt){_WHEN}|{_WHEN}(of)?(result|report)"],
    "end_time": [f"(order|med|drug|infusion)?(end|ended|stop|stopped|discontinued?|discon)({_WHEN})?"],
    "loinc": ["(lab|test|component)?loinc(code|num|number|id)?"],
    "name": [
        "(lab|test|labtest|analyte|component|parameter|variable|measurement|observation|vital|item|drug|medication"
        "|medicine|med|procedure|event)(name|label|description|desc)",
        "lab|test|labtest|analyte|component|parameter|variable|measurement|item|drug|medication|med|procedure|event",
        "label|description|concept",
        "(result|obs|flowsheet|measure|assessment)name",
        "(lab|test|item|drug|procedure)?code|itemid|(measurement|observation|vital|device)type",
    ],
    "value": [
        "(result|lab|test|numeric|obs|ord|meas)?(value|result)|val|reading",
        "valuenum|resultnum(eric)?|(vital|measurement|observation|numerical)value|valueasnumber",
    ],
    "unit": ["(value|result|reference)?(uom|units?)|units?ofmeasure"],
    "specimen": ["(specimen|spec|sample)(type|source|kind|name)?|fluid|material"],
    "kind": ["(event)?(type|category)"],
    "route": ["(med|admin)?route(ofadministration|name)?"],
    "amount": ["(admin|med)?(dose|dosage)(amount|value|val|given|valrx)?|amountgiven|volume"],
    "amount_unit": ["(med)?(dose|dosage|amount)(units?|uom|unitrx)", "units?|uom"],
    "rate": ["(infusion|dose|drug|drip)rate"],
    "rate_unit": ["(infusion|dose)?rate(units?|uom)"],
    "weight": ["(patient|dosing|dose)?weight(kg)?"],
    "code": [r"(icd|dx|diagnosis|condition|snomed)\d*(cm)?(code)?"],
    "system": ["icdversion|codesystem|codingsystem|vocabulary"],
    "row_id": ["id|(record|study|row)(id|no|nr|number)"],
    "index_date": [f"(procedure|index|admission|visit|surgery|enrol+ment)?{_WHEN}"],
}
"""Patterns over headers without case or punctuation, the likeliest first."""
_AFTERWARDS = re.compile(
    rf"\b({_DEATH}|outcomes?|label|target|surviv\w*|alive|vital status|dod|disch\w*|dispo\w*|los|length of stay"
    r"|readmi\w+|follow ?up|fu ?time|time to|drg|cost|charges|autopsy|hospice|post ?op\w*)\b"
)


def _letters(header: str) -> str:
    return re.sub(r"[\W_]+", "", re.sub(r"\(.*\)|\[.*]", "", header).casefold())


def _words(header: str) -> str:
    """`InHospitalDeath30` as `in hospital death 30`."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", header)).lower()


def headers_like(name: str, headers: Iterable[str]) -> list[str]:
    """The headers that may stand for a standard column, the likeliest first."""
    letters = {header: _letters(header) for header in headers}
    patterns = [_letters(name), *_HEADERS.get(name, ())]
    return list(dict.fromkeys(h for pattern in patterns for h in letters if re.fullmatch(pattern, letters[h])))


def looks_like(name: str, header: str) -> bool:
    return bool(headers_like(name, [header]))


def patient_id_among(headers: Collection[str]) -> str | None:
    """The header that best identifies the patient, in a table with one row for each."""
    return next(
        (header for name in ("patient_id", "stay_id", "row_id") for header in headers_like(name, headers)), None
    )


def names_death(header: str) -> bool:
    """Death in the stay or in hospital. One within so many days may be 0 beside a later death."""
    return bool(re.search(rf"\b({_DEATH})\b", _words(header))) and not re.search(r"\d|icu", header.lower())


def known_afterwards(header: str) -> bool:
    """Whether a header names an outcome, or something else that is known only once it is."""
    return looks_like("outcome", header) or bool(_AFTERWARDS.search(_words(header)))
