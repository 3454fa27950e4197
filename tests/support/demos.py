"""The open demo data sets, each run once for all the tests that look at it."""

from collections import Counter

import pandas as pd

from support.studies import run_study

FOLDERS = {
    "mimic3": "mimic-iii-demo-1.4",
    "mimic4": "mimic-iv-demo-2.2",
    "meds": "mimic-iv-demo-meds-0.0.1",
    "eicu": "eicu-crd-demo-2.0.1",
    "omop": "synthea27nj-omop-5.4",
}
_outputs = {}


def demo_folder(shared, kind):
    return shared / "data" / FOLDERS[kind]


def demo_table(shared, kind, name):
    return pd.read_csv(demo_folder(shared, kind) / f"{name}.csv.gz", dtype=str)


def demo_run(shared, tmp_path_factory, kind, until="load", **settings):
    """Each kind has one output, so the stages that an earlier test ran are not run again."""
    if kind not in _outputs:
        _outputs[kind] = tmp_path_factory.mktemp(kind)
    source = {"kind": kind, "path": str(demo_folder(shared, kind))}
    return run_study(_outputs[kind], {"source": source, **settings}, until)


def rows_read(run):
    """The rows that the run accounts for, by source table."""
    totals = Counter()
    for row in run.read("row_counts").to_pylist():
        totals[row["source_table"]] += row["rows"]
    return dict(totals)
