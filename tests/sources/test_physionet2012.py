import shutil
from collections import Counter

import pytest

from support.wards import counts, rows, study
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources import open_reader
from tercet.study.source import Physionet2012Source

RECORD = "Time,Parameter,Value\n00:00,RecordID,{id}\n00:00,Age,54\n00:00,Gender,0\n00:00,ICUType,3\n{rows}"
ROWS = "00:00,Height,170.2\n00:00,Weight,-1\n00:07,HR,73\n47:59,HR,8e+01\n48:00,HR,99\n"


@pytest.fixture
def source(tmp_path):
    """Set a is a folder, b a tar, and c a zip without outcomes. Each one's second record has no readings."""
    for letter, first, packing in (("a", 1, None), ("b", 3, "gztar"), ("c", 5, "zip")):
        folder = tmp_path / f"data/set-{letter}"
        folder.mkdir(parents=True)
        (folder / f"{first}.txt").write_text(RECORD.format(id=first, rows=ROWS), newline="\r\n" if packing else "\n")
        (folder / f"{first + 1}.txt").write_text(RECORD.format(id=first + 1, rows=""))
        if packing:
            shutil.make_archive(folder, packing, folder.parent, folder.name)
            shutil.rmtree(folder)
        if letter != "c":
            outcomes = f"RecordID,SOFA,Survival,In-hospital_death\n{first},9,100,0\n{first + 1},1,3,1\n"
            (tmp_path / f"data/Outcomes-{letter}.txt").write_text(outcomes)
    return {"kind": "physionet2012", "path": str(tmp_path / "data")}


def test_sets_with_outcomes_are_pooled_and_every_stay_is_in_the_cohort(tmp_path, source):
    run = study(tmp_path, source, "tensors")
    assert sorted(run.read("tensors")["stay_id"].to_pylist()) == ["1", "2", "3", "4"]
    assert rows(run, "stays", "age", "sex", "ward", "outcome", "covariates") == [
        (54, "female", "medical ICU", 0, [("height", "170.2")])
    ]
    cells = rows(run, "tensor_cells", "concept", "hour", "mean", patient="3")
    assert [cell[1:] for cell in cells if cell[0] == "heart_rate"] == [(0, 73), (47, 80)]
    assert counts(run, "records") == {"used": 24, "marked as unknown": 2}
    assert any("set-c" in note for note in run.notes)


@pytest.mark.parametrize(
    "named", [{"train_sets": ["b"], "test_sets": ["set-a"]}, {"train_sets": "B"}, {"test_sets": "a"}]
)
def test_named_sets_give_the_split(source, inline, named):
    stays = open_reader(Physionet2012Source(**source, **named)).stays(inline).table
    assert stays.sort_by("stay_id")["split"].to_pylist() == ["test", "test", "train", "train"]


def test_new_stays_need_no_outcomes(tmp_path, source, inline):
    settings = Physionet2012Source(**source, train_sets=["a"])
    for folder, outcomes in (("data", [0, 1, 0, 1, None, None]), ("data/set-a", [None, None])):
        reader = open_reader(settings.with_data(tmp_path / folder))
        assert reader.check(Dictionary.load(), outcomes=False) == []
        assert reader.stays(inline).table["outcome"].to_pylist() == outcomes


def test_faults(tmp_path, source):
    with pytest.raises(InputError, match=r"no Outcomes-c\.txt"):
        study(tmp_path, source | {"test_sets": ["c"]})
    with pytest.raises(InputError, match="no set-d"):
        study(tmp_path, source | {"test_sets": ["d"]})
    (tmp_path / "data/set-a/3.txt").write_text(RECORD.format(id=3, rows=""))
    with pytest.raises(InputError, match="same record more than once"):
        study(tmp_path, source)
    (tmp_path / "data/set-a/3.txt").write_text(RECORD.format(id=3, rows="00:07,H"))
    with pytest.raises(InputError, match="set-a: a record file has a row that is not"):
        study(tmp_path, source)


def test_the_real_sets(shared, inline):
    reader = open_reader(Physionet2012Source(kind="physionet2012", path=str(shared / "data/physionet-challenge-2012")))
    stays = reader.stays(inline)
    assert Counter(stays.table["outcome"].to_pylist()) == {0: 8_000 - 1_122, 1: 1_122}
    (feed,) = reader.feeds(stays.table)
    measured = sum(len(batch) for piece in feed.pieces for batch in piece.batches())
    assert measured + stays.rows["records", "used"] == 1_757_980 + 1_762_535
