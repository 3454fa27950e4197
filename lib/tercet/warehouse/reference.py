"""The manual's page of tables, made from their contracts."""

import yaml

from tercet import resources
from tercet.store.contracts import contract, table_names

_HEAD = """\
# Tables

Every table that Tercet writes, each a Delta table in `OUTPUT/tables/NAME`. A run writes those of its method.
[Feeding a warehouse](warehouse.md) says how to read and export them.

Timestamps are in UTC, and a time that the source gave with no zone is stored as it stood. A required column holds no
nulls. A partitioned table has one more column, `bucket`: `crc32(patient_id)` modulo the run's number of buckets.

`scripts/reference` writes this page from `schemas/tables`, the contracts that every write is checked against.
"""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|").replace("<", "&lt;")


def _section(name: str) -> str:
    agreed = contract(name)
    columns = yaml.safe_load(resources.schemas("tables", f"{name}.yaml").read_bytes())["columns"]
    lines = [f"## {name}", "", _cell(agreed.description) + (" Partitioned." if agreed.partitioned else ""), ""]
    lines += ["| Column | Type | Required | Meaning |", "|---|---|---|---|"]
    for column, about in columns.items():
        required = "yes" if about.get("required") else ""
        lines.append(f"| `{column}` | `{about['type']}` | {required} | {_cell(about['comment'])} |")
    return "\n".join(lines) + "\n"


def tables_page() -> str:
    contents = ", ".join(f"[{name}](#{name})" for name in table_names())
    return "\n".join([_HEAD, contents + "\n", *map(_section, table_names())])
