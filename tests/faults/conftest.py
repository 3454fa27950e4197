import pytest

import tercet
from support.cluster import TERCET, succeed
from support.small_study import content, write_small_study


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    return write_small_study(tmp_path_factory.mktemp("hospital")).parent / "data"


@pytest.fixture(scope="package")
def expected(data):
    """The tables of an undisturbed run in one process, as far as the tensors."""
    succeed(*TERCET, "run", data.parent, "--until", "tensors")
    return content(tercet.open_run(data.parent))
