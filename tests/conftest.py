import os
from pathlib import Path

import pytest
from hypothesis import settings

from support.inline import InlineWorkers
from tercet.store.spark import start_spark
from tercet.store.spark_workers import SparkWorkers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds `data/` and `cases/`."""
    folder = Path(os.environ.get("TERCET_TEST_DATA", Path(__file__).resolve().parents[2] / "shared")).resolve()
    if not ((folder / "data").is_dir() and (folder / "cases").is_dir()):
        why = f"{folder} does not hold data/ and cases/; set TERCET_TEST_DATA"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(why)
    return folder


@pytest.fixture(scope="session")
def inline():
    return InlineWorkers()


@pytest.fixture(scope="session")
def spark():
    session = start_spark({}, master="local[2]")
    yield session
    session.stop()


@pytest.fixture(scope="session")
def spark_workers(spark):
    return SparkWorkers(lambda: spark)
