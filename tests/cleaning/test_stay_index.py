"""Ordering stays, and finding rows' stays by their ids."""

from datetime import datetime

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from support.small_study import content
from support.studies import run_study, small_study
from tercet.cleaning import stay_index
from tercet.cleaning.stay_index import StayIndex
from tercet.cleaning.stays import ordered_stays
from tercet.pipeline.load import read
from tercet.sources import id_index

IDS = st.text("01é\0", max_size=4)


def stays_found(known, asked):
    ids = pa.array(known, pa.string())
    index = StayIndex.of(pa.table({"stay_id": ids, "patient_id": ids, "bucket": [0] * len(known)}))
    return index.identify(pa.table({"stay_id": pa.array(asked, pa.string())}))[1].tolist()


@given(st.lists(IDS, min_size=1, unique=True), st.lists(IDS | st.none(), min_size=1))
def test_ids_are_found_as_in_a_list(known, asked):
    assert stays_found(known, asked) == [known.index(name) if name in known else -1 for name in asked]


def test_ids_that_share_a_hash_are_hashed_anew(monkeypatch):
    hashes = id_index.id_hashes
    for module in (id_index, stay_index):
        monkeypatch.setattr(module, "id_hashes", lambda ids, salt: hashes(ids, salt) * np.uint64(salt > 0))
    assert stays_found(["a", "b"], ["b", "c", "a"]) == [1, -1, 0]


def test_stays_that_start_together_are_in_order_of_id():
    rows = [("a", 2, "1"), ("b", 1, "10"), ("a", 1, "x"), ("b", 1, "9"), ("a", 1, "20"), ("a", 1, "3")]
    stays = [{"patient_id": patient, "start": datetime(2020, 1, day), "stay_id": stay} for patient, day, stay in rows]
    assert ordered_stays(pa.Table.from_pylist(stays), None)["stay_id"].to_pylist() == ["3", "20", "x", "1", "9", "10"]


def test_many_short_stays_are_read_into_more_buckets(tmp_path, monkeypatch):
    settings, tables = small_study(tmp_path), ["measurements", "events", "row_counts"]
    few = run_study(tmp_path, settings, "load")
    monkeypatch.setattr(read, "STAYS_PER_BUCKET", 25)
    many = run_study(tmp_path, settings | {"output": "many"}, "load")
    assert (few.buckets, many.buckets) == (1, 3) and content(few, tables) == content(many, tables)
