"""A standalone cluster: a wheel outside the checkout, a killed worker, and S3."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import tercet
from support.cluster import (
    DISTRIBUTED_XGBOOST,
    TERCET,
    USE_THIS_PYTHON,
    cluster,  # noqa: F401
    events,
    executors_by_work,
    logging_events,
    succeed,
)
from support.platforms import WAYS, stored
from support.s3 import running_s3
from support.servers import wait_until
from support.small_study import content, differing, run_inline, write_small_study
from tercet.location import Location

# ruff: noqa: F811
BOTH = {"0", "1"}


def install_wheel(folder):
    """A new environment with Tercet's wheel. It borrows the other packages, but not the link to the checkout."""
    succeed(sys.executable, "-m", "build", "--wheel", "--outdir", folder, Path(__file__).parents[2])
    succeed(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv" / "bin" / "python"
    succeed(python, "-m", "pip", "install", "--no-deps", *folder.glob("*.whl"))
    (next(folder.glob("venv/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(folder) in succeed(python, "-c", "import tercet; print(tercet.__file__)", cwd=folder)
    return folder / "venv" / "bin" / "tercet"


@pytest.fixture(scope="module")
def with_effects(data, tmp_path_factory):
    """As `expected`, for a run that goes on past the tensors."""
    return content(run_inline(write_small_study(tmp_path_factory.mktemp("local"), data=data), until="features"))


def test_the_main_job_runs_from_a_wheel_on_both_workers(cluster, data, with_effects, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = install_wheel(tmp_path / "wheel")
    study = write_small_study(tmp_path / "study", data=data, models=DISTRIBUTED_XGBOOST)
    submit = [command, "submit", study, "--master", cluster.url, *logging_events(tmp_path / "events")]
    succeed("bash", "-c", succeed(*submit, "--dry-run", cwd=tmp_path), cwd=tmp_path)
    run = tercet.open_run(study)
    assert run.report.exists()
    assert differing(content(run, with_effects), with_effects) == []
    assert executors_by_work(tmp_path / "events") == {"xgboost": BOTH, "other": BOTH}


@pytest.mark.parametrize("way", WAYS)
def test_killing_a_worker_changes_nothing(way, cluster, data, expected, tmp_path):
    study = write_small_study(tmp_path, data=data, **stored(way, tmp_path / "out"))
    options = [*USE_THIS_PYTHON, *logging_events(tmp_path / "events"), "--until", "tensors"]
    with subprocess.Popen([*TERCET, "submit", study, "--master", cluster.url, *options]) as job:
        # By then the worker holds rows that wait to be shuffled, and is writing its share of the tables.
        wait_until(lambda: job.poll() is not None or any(tmp_path.glob("out/tables/raw_rows/*/part-*")), "tasks", 600)
        worker = cluster.processes()["worker-1"]
        for process in [worker, *worker.children(recursive=True)]:
            process.kill()
    assert job.returncode == 0
    assert any(event["Task End Reason"]["Reason"] != "Success" for event in events(tmp_path / "events", "TaskEnd"))
    assert differing(content(tercet.open_run(study)), expected) == []


@pytest.mark.parametrize("way", WAYS)
def test_distributed_xgboost_begins_again_when_one_of_its_workers_is_killed(way, cluster, data, tmp_path):
    models = DISTRIBUTED_XGBOOST | {"xgboost": DISTRIBUTED_XGBOOST["xgboost"] | {"trees": 300}}
    study = write_small_study(tmp_path, data=data, models=models, **stored(way, tmp_path / "out"))
    submit = [*TERCET, "submit", study, "--master", cluster.url, *USE_THIS_PYTHON, "--until", "train"]
    with subprocess.Popen([*submit, *logging_events(tmp_path / "events")]) as job:
        wait_until(lambda: job.poll() is not None or any(cluster.folder.glob("worker-1/**/bins*.page")), "trees", 600)
        for process in cluster.processes()["worker-1"].children(recursive=True):  # Its executor, which is replaced.
            process.kill()
    assert job.returncode == 0
    assert any(event["Task End Reason"]["Reason"] != "Success" for event in events(tmp_path / "events", "TaskEnd"))
    disturbed = content(tercet.open_run(study), ["predictions"])
    write_small_study(tmp_path, data=data, models=models, **stored(way, tmp_path / "again"))
    succeed(*submit)
    assert content(tercet.open_run(study), ["predictions"]) == disturbed


def test_the_main_job_runs_on_s3_and_shows_no_key(cluster, data, with_effects, tmp_path):
    with running_s3() as s3:
        bucket = Location.of(s3.root)
        for file in data.iterdir():
            (bucket / "data" / file.name).write_bytes(file.read_bytes())
        study = write_small_study(
            tmp_path, data=bucket / "data", output=str(bucket / "out"), models=DISTRIBUTED_XGBOOST
        )
        submit = [*TERCET, "submit", study, "--master", cluster.url, *USE_THIS_PYTHON]
        printed = succeed(*submit, "--dry-run") + succeed(*submit, *logging_events(tmp_path / "events"))
        run = tercet.open_run(study)
        assert run.report.exists()
        assert differing(content(run, with_effects), with_effects) == []
        assert executors_by_work(tmp_path / "events") == {"xgboost": BOTH, "other": BOTH}

        logs = [*tmp_path.glob("events/app-*"), *cluster.folder.glob("*.log"), *cluster.folder.glob("*/work/*/*/std*")]
        written = [printed.encode(), *(file.read_bytes() for file in [*logs, *run.output.walk()])]
        assert not any(s3.secret.encode() in text for text in written)

        # In local mode too, and through Spark's own S3 client, which exports to a database use.
        count = "import sys, tercet; from tercet.pipeline.session import workers_for; study = sys.argv[1]; "
        count += "print(tercet.open_run(study).frame(workers_for(tercet.load_study(study)).spark, 'tensors').count())"
        assert succeed(sys.executable, "-c", count, study).split() == [str(len(with_effects["tensors"]))]
