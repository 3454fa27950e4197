import os
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

from support.inline import InlineWorkers
from tercet.errors import InputError
from tercet.location import Location
from tercet.models import distributed
from tercet.models.binned_rows import BinnedRows
from tercet.models.distributed import Spreader, worker_count
from tercet.models.trees import BINS, Trees
from tercet.store import barrier

ROWS, WIDTH, ROUNDS = 3000, 6, 10
SETTINGS = {"max_depth": 3, "base_score": 0.5}


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(distributed, "_PAGE_CELLS", 2000)
    monkeypatch.setattr(distributed, "_PILE_BYTES", 20_000)


@pytest.fixture(scope="module")
def rows():
    """With few distinct values, so that the bins are the same however the rows are shared."""
    random = np.random.default_rng(0)
    x = random.integers(8, size=(ROWS, WIDTH)).astype(np.float32)
    label = (x[:, 0] * x[:, 1] + random.normal(0, 8, ROWS) > 15).astype(np.int8)
    x[random.random(x.shape) < 0.1] = np.nan
    return x, label, random.integers(-1, 2, ROWS)


def fitted(workers, team, folder, rows, cuts=3, **options):
    x, label, fold = rows
    items = [[(pa.array(own.astype(str)), label[own], x[own], fold[own])] for own in np.array_split(range(ROWS), cuts)]
    with Spreader(workers, Location.of(folder), team).spread(iter, items, x.nbytes, BINS) as spread:
        assert [len(share) > 1 for share in spread.shares] == [True] * team
        trees = spread.fit(partial(BinnedRows.fit, rounds=ROUNDS, **{"settings": SETTINGS} | options))
    assert not os.listdir(folder / "scratch")
    return trees


def assert_as_in_memory(trees, rows):
    x, label, fold = rows
    plain = Trees.fit(x[fold != 1], label[fold != 1], SETTINGS, ROUNDS)
    np.testing.assert_allclose(trees.log_odds(x), plain.log_odds(x), atol=1e-5)


def test_streamed_rows_grow_the_trees_of_rows_in_memory(rows, tmp_path):
    assert_as_in_memory(fitted(InlineWorkers(), 1, tmp_path, rows, without=1), rows)


@pytest.mark.parametrize("team", [1, 2])
def test_so_do_workers_on_spark(team, rows, spark_workers, tmp_path):
    assert_as_in_memory(fitted(spark_workers, team, tmp_path, rows, without=1), rows)


def test_the_buckets_do_not_change_which_rows_a_tree_draws(rows, tmp_path):
    drawing = SETTINGS | {"subsample": 0.5}
    assert len({fitted(InlineWorkers(), 1, tmp_path, rows, cuts, settings=drawing) for cuts in (1, 7)}) == 1


def test_there_is_one_worker_for_each_task_slot(spark_workers, monkeypatch):
    assert worker_count(spark_workers, ROWS) == 2
    with pytest.raises(InputError, match="is 3, and Spark has 2 task slots"):
        worker_count(spark_workers, ROWS, asked=3)
    monkeypatch.setattr(distributed, "resizes_itself", lambda _: True)
    assert worker_count(spark_workers, ROWS, asked=3) == worker_count(InlineWorkers(), ROWS) == 1


def test_slots_are_counted_by_each_machines_own_clock():
    present = {"host": [*"aaabb"], "began": [0, 0.5, 1, 50, 51], "ended": [1, 1.5, 2, 51, 52]}
    assert barrier.most_at_once(pa.table(present)) == 3
