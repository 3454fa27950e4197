"""A standalone cluster for tests, and what its event logs say ran where."""

import json
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager

import pytest

from tercet.cluster.standalone import Standalone

ON_SPARK = {"spark": {"buckets": 4, "master": "local[2]"}}
TERCET = (sys.executable, "-m", "tercet")
USE_THIS_PYTHON = ("--no-ship-environment", "--python", sys.executable)
DISTRIBUTED_XGBOOST = {"train": ["xgboost"], "bootstrap": 20, "xgboost": {"engine": "spark", "workers": 2, "trees": 5}}


@contextmanager
def running_cluster(folder):
    standalone = Standalone(folder)
    try:
        standalone.start()
        yield standalone
    finally:
        standalone.stop()


@pytest.fixture
def cluster(tmp_path):
    with running_cluster(tmp_path / "cluster") as standalone:
        yield standalone


def succeed(*command, **options):
    """What the command printed."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout + done.stderr


def logging_events(folder):
    """Options that make a job write its event log into the folder."""
    folder.mkdir()
    settings = {"enabled": "true", "dir": folder.as_uri(), "compress": "false", "rolling.enabled": "false"}
    return [word for name, value in settings.items() for word in ("--conf", f"spark.eventLog.{name}={value}")]


def events(folder, kind):
    lines = (line for file in folder.glob("app-*") for line in file.read_text().splitlines())
    return [json.loads(line) for line in lines if line.startswith(f'{{"Event":"SparkListener{kind}"')]


def executors_by_work(folder):
    """The executors that finished tasks of `xgboost` (Tercet's only barrier stage), and `other` tasks."""
    stages = [event["Stage Info"] for event in events(folder, "StageCompleted")]
    barriers = {stage["Stage ID"] for stage in stages if any(rdd["Barrier"] for rdd in stage["RDD Info"])}
    found = defaultdict(set)
    for event in events(folder, "TaskEnd"):
        if event["Task End Reason"]["Reason"] == "Success":
            found["xgboost" if event["Stage ID"] in barriers else "other"].add(event["Task Info"]["Executor ID"])
    return dict(found)
