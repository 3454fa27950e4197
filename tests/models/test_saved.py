import io
import zipfile

import numpy as np
import pytest

from tercet.errors import InputError
from tercet.location import Location
from tercet.models import saved
from tercet.models.saved import SavedModel, pack_array, unpack_array

MODEL = SavedModel("triplets", "m", {"edges": {"a": [1.5]}}, {"b": 1, "a": None}, {"y": b"1", "x": b"2"}, {"Use": "µ"})


def test_a_model_comes_back_as_it_was_and_its_bytes_depend_only_on_its_content(tmp_path):
    MODEL.save(Location.of(tmp_path / "m.tercet"))
    loaded = SavedModel.load(Location.of(tmp_path / "m.tercet"))
    assert loaded == MODEL
    assert list(loaded.files) != list(MODEL.files)
    assert loaded.to_bytes() == MODEL.to_bytes()
    assert {entry.date_time[0] for entry in zipfile.ZipFile(tmp_path / "m.tercet").infolist()} == {1980}


def test_arrays_of_objects_are_neither_written_nor_read():
    with pytest.raises(ValueError, match="pickle"):
        pack_array(np.array([{}]))
    content = io.BytesIO()
    np.save(content, np.array([{}]))
    with pytest.raises(ValueError, match="pickle"):
        unpack_array(content.getvalue())


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(saved, "FORMAT_VERSION", 99)
        newer = MODEL.to_bytes()
    with pytest.raises(InputError, match=r"format version 99.*Upgrade"):
        SavedModel.from_bytes(newer)


@pytest.mark.parametrize("content", [b"", b"stay_id,probability", MODEL.to_bytes()[:-30], b"PK\x05\x06" + bytes(18)])
def test_another_kind_of_file_gets_one_message(tmp_path, content):
    (tmp_path / "m.tercet").write_bytes(content)
    with pytest.raises(InputError, match=r"m\.tercet is not a Tercet model"):
        SavedModel.load(Location.of(tmp_path / "m.tercet"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no model file at .*absent"):
        SavedModel.load(Location.of(tmp_path / "absent"))
