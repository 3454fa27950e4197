import pytest


@pytest.fixture
def case(shared):
    return shared / "cases" / "mimic3-tables"
