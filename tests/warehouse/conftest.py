import pytest

from support.inline import InlineWorkers
from support.small_study import write_small_study
from tercet.pipeline.methods import stages_of
from tercet.pipeline.runner import run_stages
from tercet.study.load import load_study


@pytest.fixture(scope="package")
def study_file(tmp_path_factory):
    return write_small_study(tmp_path_factory.mktemp("warehouse") / "Ann's study 100%", stays=60)


@pytest.fixture(scope="package")
def run(study_file):
    study = load_study(study_file)
    return run_stages(study, stages_of(study), InlineWorkers(), until="tensors")
