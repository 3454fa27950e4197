"""A first study of the patterns method: the template of `tercet init`, and the demo."""

import re
from pathlib import Path
from string import Template

from tercet import resources
from tercet.location import Location
from tercet.sources.proposal import quoted
from tercet.study.load import STUDY_FILE
from tercet.tabular import open_table
from tercet.tabular.headers import header_key

_ROLES = {
    "id": r"(patient|subject|record|stay|case)?(id|no|number)|patient|mrn",
    "outcome": r"outcome|label|target|y|(ci|ca)?aki|(inhospital)?(death|died|mortality)",
    "date": r"(procedure|index|admission|visit)?(date|time|datetime)",
}


def template(kind: str) -> dict[str, str]:
    return {STUDY_FILE: resources.conf("studies", "patterns.yaml").read_text("utf-8")}


def ready_table_template(data: Location) -> dict[str, str]:
    """For one file with a row for each patient, which needs no `source`."""
    headers = [header.strip() for header in open_table(data, others=True).headers if header.strip()]
    columns = {"file": str(data), "id": headers[0], "outcome": headers[-1]}
    for role, names in _ROLES.items():
        if fitting := [header for header in headers if re.fullmatch(names, header_key(header))]:
            columns[role] = fitting[0]
    lines = "\n".join(f"    {role}: {quoted(name)}" for role, name in columns.items())
    text = resources.conf("studies", "patterns-table.yaml").read_text("utf-8")
    return {STUDY_FILE: Template(text).substitute(columns=lines)}


def write_demo(folder: Path) -> Path:
    from tercet.synthetic.catheter import write_catheter_lab

    write_catheter_lab(folder / "data")
    (folder / STUDY_FILE).write_bytes(resources.conf("studies", "patterns-demo.yaml").read_bytes())
    return folder / STUDY_FILE
