"""Where a report answers each item of the TRIPOD+AI checklist."""

import yaml

from tercet import resources
from tercet.report.page import Page


def tripod_map(page: Page) -> None:
    """Add it last: it points only at the sections that the page has."""
    titles = [section.title for section in page.sections if section.blocks]
    rows = []
    for item in yaml.safe_load(resources.conf("tripod_ai.yaml").read_bytes())["items"]:
        found = "; ".join(f"{titles.index(title) + 1}. {title}" for title in item["sections"] if title in titles)
        rows.append([item["item"], item["topic"], found, item.get("authors", "" if found else "All of it")])
    page.section("TRIPOD+AI checklist").table(
        ["Item", "Topic", "In this report", "Only the authors can add"],
        rows,
        "The topics are in Tercet’s words, and the map is model-compiled. Fill in the published checklist itself.",
    )
