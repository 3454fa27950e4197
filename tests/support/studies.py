"""Running small studies in the test's own process."""

import csv

from support.inline import InlineWorkers
from tercet.pipeline.methods import stages_of
from tercet.pipeline.runner import run_stages
from tercet.study.load import parse_study


def run_study(folder, settings, until=None, workers=None, **options):
    """`settings` as in a study file in `folder`."""
    study = parse_study(settings, folder)
    return run_stages(study, stages_of(study), workers or InlineWorkers(), until=until, **options)


def write_csv(path, rows):
    """Rows are dictionaries; a key that a row lacks is an empty cell."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)


def write_tables(folder, **tables):
    """Writes the tables that have rows, and returns the study's `source`."""
    for name, rows in tables.items():
        if rows:
            write_csv(folder / f"{name}.csv", rows)
    return {"kind": "tables", **{name: f"{name}.csv" for name, rows in tables.items() if rows}}
