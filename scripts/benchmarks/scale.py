"""How CPU time and memory grow with the number of stays, through training and the report. The data is synthetic.

    .venv/bin/python scripts/benchmarks/scale.py [500000 5000000] [--until STAGE] [--master MASTER] [--folder FOLDER]

Each stay has 8 readings of 4 concepts, and half of them a drug. One patient in five has two stays. Each size runs in a
new process on local Spark, whose processes are looked at five times a second. A task's memory is the resident size of
one Python worker. The JVM, which in local mode is also the executor, is given by itself. The default
model is trained with 2 GB, half of a driver of 4, so at both sizes its trees are grown by distributed XGBoost.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from tercet.arrays import decode, to_timestamps
from tercet.days import DAY, HOUR
from tercet.evaluation.metrics import sigmoid
from tercet.store.machine import GIB

CONCEPTS = {"heart rate": (85, 12), "sodium": (139, 3), "potassium": (4.2, 0.4), "glucose": (130, 20)}
"""The mean and SD of each."""
READING_HOURS, DRUG_HOUR, FIRST_DAY = (6, 30), 18, 18_000
STAYS_PER_FILE = 50_000
STUDY = {
    "synthetic": True,
    "source": {"kind": "tables", "stays": "stays", "measurements": "measurements", "events": "events"},
    "models": {"train": ["default"], "memory_gb": 2},
}
RUN = """
import sys, pathlib, tercet
class Mark:
    def started(self, stage): pathlib.Path(sys.argv[1], "stage").write_text(stage)
    def finished(self, stage, seconds): pass
run = tercet.run(sys.argv[1], until=sys.argv[2], force=True, progress=Mark())
print(*run.summary, *run.notes, sep="\\n")
"""


def tables(first: int, count: int) -> Iterator[tuple[str, pa.Table]]:
    random, stay = np.random.default_rng(first), np.arange(first, first + count)
    is_second = stay % 6 == 5
    patient, sickness = stay - is_second, random.normal(size=count)
    start = (FIRST_DAY + patient % 1000 + 30 * is_second) * DAY + random.integers(DAY, size=count)
    ids = pa.table({"stay_id": stay + 30_000_000, "patient_id": patient + 10_000_000})

    def at(rows: np.ndarray, hours: np.ndarray | int) -> dict[str, pa.Array]:
        time = to_timestamps(start[rows] + hours * HOUR + random.integers(HOUR, size=len(rows)))
        return {name: ids[name].take(rows) for name in ids.column_names} | {"time": time}

    facts = {"start": to_timestamps(start), "end": to_timestamps(start + 4 * DAY), "age": 20 + patient % 67}
    facts |= {"sex": decode(patient % 2, ["F", "M"]), "outcome": random.binomial(1, sigmoid(sickness - 2))}
    yield "stays", pa.table({name: ids[name] for name in ids.column_names} | facts)
    rows, concept, draw = np.indices((count, len(CONCEPTS), len(READING_HOURS))).reshape(3, -1)
    mean, sd = np.array(list(CONCEPTS.values()))[concept].T
    value = np.round(mean + sd * (sickness[rows] / 2 + random.normal(size=len(rows))), 1)
    readings = {"name": decode(concept, list(CONCEPTS)), "value": value}
    yield "measurements", pa.table(at(rows, np.array(READING_HOURS)[draw]) | readings)
    treated = np.flatnonzero(random.random(count) < 0.5)
    yield "events", pa.table(at(treated, DRUG_HOUR) | {"name": decode(treated % 2, ["furosemide", "insulin"])})


def write_study(folder: Path, stays: int, master: str | None) -> None:
    for first in range(0, stays, STAYS_PER_FILE):
        for name, rows in tables(first, min(STAYS_PER_FILE, stays - first)):
            (folder / name).mkdir(parents=True, exist_ok=True)
            pq.write_table(rows, folder / name / f"{first:09}.parquet")
    (folder / "study.yaml").write_text(json.dumps(STUDY | {"spark": {"master": master}}))


@dataclass
class Use:
    """CPU seconds and peak gigabytes, each by the kind of process: driver, JVM or task."""

    cpu: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    peak: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, kind: str, seconds: float, gigabytes: float) -> None:
        self.cpu[kind] += seconds
        self.peak[kind] = max(self.peak[kind], gigabytes)


def watch(folder: Path, until: str) -> dict[str, Use]:
    """Run the study, and return what each stage used, and all together."""
    (mark := folder / "stage").write_text("check")
    driver = psutil.Popen([sys.executable, "-c", RUN, str(folder), until])
    stages: dict[str, Use] = defaultdict(Use)
    whole, counted, stage = Use(), defaultdict[int, float](float), "check"
    while driver.poll() is None:
        stage = mark.read_text() or stage
        with suppress(psutil.Error):
            for process in (driver, *driver.children(recursive=True)):
                kind = "driver" if process is driver else "JVM" if process.name() == "java" else "task"
                seconds, size = sum(process.cpu_times()[:2]), process.memory_info().rss / GIB
                for use in (stages[stage], whole):
                    use.add(kind, seconds - counted[process.pid], size)
                counted[process.pid] = seconds
        with suppress(psutil.TimeoutExpired):
            driver.wait(0.2)
    if driver.returncode:
        raise subprocess.CalledProcessError(driver.returncode, "tercet run")
    return {**stages, "all": whole}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stays", type=int, nargs="*", default=[500_000, 5_000_000])
    parser.add_argument("--until", default="report")
    parser.add_argument("--master", default="local[2]", help="'' for Tercet's own processes, with no Spark.")
    parser.add_argument("--folder", type=Path, help="Keep the data and the runs here.")
    asked, kinds, totals = parser.parse_args(), ("driver", "JVM", "task"), []
    for stays in asked.stays:
        with tempfile.TemporaryDirectory() as temporary:
            write_study(folder := (asked.folder or Path(temporary)) / str(stays), stays, asked.master or None)
            stages = watch(folder, asked.until)
            disk = sum(file.stat().st_size for file in (folder / "out").rglob("*")) / GIB
        print(f"\n{stays:,} synthetic stays; {disk:.2f} GB of output")
        print(f"{'':10}", *(f"{f'{kind} {unit}':>12}" for unit in ("CPU s", "GB") for kind in kinds))
        for name, use in stages.items():
            cells = [*(f"{use.cpu[kind]:12.1f}" for kind in kinds), *(f"{use.peak[kind]:12.2f}" for kind in kinds)]
            print(f"{name:10}", *cells, flush=True)
        totals.append(stages["all"])
    small, large = totals[0], totals[-1]
    print(
        f"\n{asked.stays[-1] / asked.stays[0]:g} times the stays: "
        f"{sum(large.cpu.values()) / sum(small.cpu.values()):.1f} times the CPU, "
        f"{large.peak['task'] / small.peak['task']:.2f} times a task's memory, driver {large.peak['driver']:.2f} GB"
    )


if __name__ == "__main__":
    main()
