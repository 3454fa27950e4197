import pytest

from support.small_study import run_inline, write_small_study
from support.studies import run_study, small_study


@pytest.fixture(scope="package")
def study_file(tmp_path_factory):
    return write_small_study(tmp_path_factory.mktemp("warehouse") / "Ann's study 100%", stays=60)


@pytest.fixture(scope="package")
def run(study_file):
    return run_inline(study_file)


@pytest.fixture(scope="package")
def task_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task")
    task = {"at": {"every": "12h", "from": "24h", "until": "36h"}}
    features = {"peak": "max(marker, 24h)", "readings": "count(marker)"}
    settings = small_study(folder, stays=30) | {"task": task, "features": features}
    run_study(folder, settings, "features")
    return run_study(folder, settings, "tensors")
