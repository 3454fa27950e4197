from pathlib import Path

import yaml

from tercet import resources
from tercet.warehouse.reference import tables_page


def test_the_manuals_page_of_tables_is_current():
    page = Path(__file__).parents[2] / "docs" / "tables.md"
    assert page.read_text(encoding="utf-8") == tables_page(), "run scripts/reference"


def test_every_column_has_a_whole_comment():
    """In YAML's braces, a comma outside quotes ends the comment and starts a key."""
    faulty = [
        f"{file.stem}.{name}"
        for file in resources.schemas("tables").glob("*.yaml")
        for name, about in yaml.safe_load(file.read_bytes())["columns"].items()
        if not about.get("comment") or set(about) - {"type", "required", "comment"}
    ]
    assert faulty == []
