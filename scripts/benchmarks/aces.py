"""Two tasks in Tercet's language and in that of es-aces, which must give the same rows and labels.

    .venv/bin/python scripts/benchmarks/aces.py MEDS_DEMO ACES_PYTHON

MEDS_DEMO is the MIMIC-IV demo as MEDS. ACES_PYTHON is the Python of an environment of its own that has es-aces.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
import yaml

import tercet

CREATININE = "^LAB//(50912|52546|220615)//.*"
PREDICATES = {
    "icu_admission": {"code": {"regex": "^ICU_ADMISSION//.*"}},
    "icu_discharge": {"code": {"regex": "^ICU_DISCHARGE//.*"}},
    "death": {"code": "MEDS_DEATH"},
    "high": {"code": {"regex": CREATININE}, "value_min": 2.0, "value_min_inclusive": True},
}
NONE = "(None, 0)"


def window(start: str | None, end: str, *, closed: str, **more: object) -> dict:
    return {"start": start, "end": end, "start_inclusive": closed != "end", "end_inclusive": closed != "start", **more}


FIRST_DAY = window(None, "trigger + 24h", closed="both", index_timestamp="end")
TASKS = {
    "ICU mortality": (
        {
            "at": {"after": "24h"},
            "hindsight": ["length_of_stay > 48h", "not count(death) > 0 or length_of_stay - hours_since(death) > 48h"],
            "outcome": {"when": "death", "gap": "24h"},
        },
        {
            "input": FIRST_DAY,
            "gap": window("trigger", "start + 48h", closed="end", has=dict.fromkeys(list(PREDICATES)[:3], NONE)),
            "target": window("gap.end", "start -> icu_discharge", closed="end", label="death"),
        },
    ),
    "Creatinine of 2 or more": (
        {
            "at": {"after": "24h"},
            "hindsight": ["length_of_stay > 24h"],
            "outcome": {"when": "creatinine >= 2", "within": "48h", "after_onset": "keep", "after_stay": True},
        },
        {
            "input": FIRST_DAY,
            "lasts": window("trigger", "start + 24h", closed="end", has={"icu_discharge": NONE, "death": NONE}),
            "target": window("lasts.end", "start + 48h", closed="start", label="high"),
        },
    ),
}
QUERY = """
import sys
from pathlib import Path
import polars as pl
from aces import config, predicates, query
from omegaconf import DictConfig
task, data, target = sys.argv[1:]
found = []
for shard in sorted(Path(data, "data").rglob("*.parquet")):
    loaded = config.TaskExtractorConfig.load(task)
    rows = query.query(loaded, predicates.get_predicates_df(loaded, DictConfig(dict(path=str(shard), standard="meds"))))
    found += [rows.select("subject_id", "index_timestamp", "label")] if len(rows) else []
pl.concat(found).write_csv(target)
"""


def by_aces(python: str, windows: dict, data: Path, folder: Path) -> set[tuple]:
    (folder / "task.yaml").write_text(
        yaml.dump({"predicates": PREDICATES, "trigger": "icu_admission", "windows": windows})
    )
    subprocess.run([python, "-c", QUERY, folder / "task.yaml", data, folder / "rows.csv"], check=True)
    rows = pd.read_csv(folder / "rows.csv", dtype={"subject_id": str}, parse_dates=["index_timestamp"])
    return set(zip(rows.subject_id, rows.index_timestamp, rows.label > 0, strict=True))


def by_tercet(task: dict, data: Path, folder: Path) -> set[tuple]:
    study = {"source": {"kind": "meds", "path": str(data), "stays": "icu"}, "output": str(folder / "out"), "task": task}
    rows = tercet.run(study, until="cohort").read("task_rows").to_pandas()
    return set(zip(rows.patient_id, rows.time.dt.tz_localize(None), rows.outcome > 0, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("python")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, (task, windows) in TASKS.items():
            ours = by_tercet(task, arguments.data, Path(folder))
            theirs = by_aces(arguments.python, windows, arguments.data, Path(folder))
            sizes = (
                f"{len(rows)} rows, {sum(label for *_, label in rows)} with the outcome" for rows in (ours, theirs)
            )
            print("{}: Tercet {}; es-aces {};".format(name, *sizes), f"{len(ours ^ theirs)} differ", flush=True)


if __name__ == "__main__":
    main()
