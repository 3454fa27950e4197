import pytest

from support.small_study import run_inline, write_small_study


@pytest.fixture(scope="package")
def study_file(tmp_path_factory):
    return write_small_study(tmp_path_factory.mktemp("warehouse") / "Ann's study 100%", stays=60)


@pytest.fixture(scope="package")
def run(study_file):
    return run_inline(study_file)
