"""Running small studies in the test's own process."""

import csv
import random
from datetime import datetime, timedelta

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


def small_study(folder, stays=60, seed=0):
    """Settings for plain tables in which `drug` raises `marker`, and by more in those with the outcome."""
    rng, start = random.Random(seed), datetime(2020, 1, 1)
    tables = {"stays": [], "measurements": [], "events": []}
    for number in range(stays):
        patient, outcome, hours = {"patient_id": f"p{number}"}, int(number % 3 == 0), rng.choice([60, 72, 96])
        span = {"start": start, "end": start + timedelta(hours=hours)}
        tables["stays"].append(
            {"stay_id": f"s{number}", **patient, **span, "outcome": outcome, "age": rng.randint(20, 90)}
        )
        doses = rng.sample(range(1, hours, 6), 3)
        tables["events"] += [{**patient, "time": start + timedelta(hours=hour), "name": "drug"} for hour in doses]
        for hour in range(0, hours, 6):
            value = rng.gauss(10, 1) + (2 + 2 * outcome) * (hour - 5 in doses)
            drawn = {**patient, "time": start + timedelta(hours=hour), "unit": "mg/L"}
            tables["measurements"].append({**drawn, "name": "marker", "value": round(value, 1)})
            if hour % 12 == 0:
                tables["measurements"].append({**drawn, "name": "noise", "value": round(rng.gauss(5, 1), 1)})
    return {"source": write_tables(folder, **tables)}
