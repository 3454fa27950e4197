"""How the time to build incidents grows from one synthetic heart-failure cohort to ten times its size.

    .venv/bin/python scripts/benchmarks/incidents.py [--patients 342] [--repeats 3]

Both sizes run on one Spark session, after a warm-up, so that its start does not flatter the ratio.
Run it alone on the machine. It exits with 1 if ten times the patients take over ten times as long.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

import tercet
from tercet import resources
from tercet.store.spark import start_spark
from tercet.synthetic.home import PATIENTS, write_home_monitoring

SCALE = 10
STAGES = ("load", "incidents")


def write_study(folder: Path, patients: int) -> Path:
    write_home_monitoring(folder / "data", patients)
    shutil.copy(resources.conf("rules", "heart_failure.yaml"), folder / "rules.yaml")
    shutil.copy(resources.conf("studies", "alerts_demo.yaml"), folder / "study.yaml")
    return folder


def build(folder: Path, spark: SparkSession) -> dict[str, float]:
    """From nothing: the seconds of each stage, and the number of incidents."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    run = tercet.run(folder, spark, until="incidents")
    return {name: run.stages[name].seconds for name in STAGES} | {"rows": len(run.read("incidents", ["period"]))}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--patients", type=int, default=PATIENTS)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    spark = start_spark({})
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (options.patients, options.patients * SCALE)
        folders = [write_study(Path(scratch, str(size)), size) for size in sizes]
        build(folders[0], spark)
        runs = [[build(folder, spark) for folder in folders] for _ in range(options.repeats)]
    small, large = ({name: statistics.median(run[n][name] for run in runs) for name in runs[0][n]} for n in (0, 1))
    print(f"Synthetic; medians of {options.repeats}.\n")
    print("| Patients | Incidents | load, s | incidents, s |\n|---|---|---|---|")
    for size, own in zip(sizes, (small, large), strict=True):
        print(f"| {size:,} | {own['rows']:,.0f} | {own['load']:.1f} | {own['incidents']:.1f} |")
    ratio = {name: large[name] / small[name] for name in small}
    print(f"| Ratio | {ratio['rows']:.1f} | {ratio['load']:.1f} | {ratio['incidents']:.1f} |")
    return int(ratio["incidents"] > SCALE)


if __name__ == "__main__":
    raise SystemExit(main())
