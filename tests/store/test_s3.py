import pytest

from support.s3 import s3  # noqa: F401
from support.small_study import content, differing, run_inline, write_small_study
from tercet.errors import InputError
from tercet.location import Location
from tercet.store import lease
from tercet.store.lock import is_locked, locked
from tercet.synthetic.hospital import write_hospital
from tercet.warehouse.export import export


@pytest.fixture
def bucket(s3):  # noqa: F811
    return Location.of(s3.root)


def test_a_run_on_s3_equals_one_on_disk(bucket, tmp_path):
    write_hospital(bucket / "data", 40)
    local = run_inline(write_small_study(tmp_path / "local", 40))
    remote = run_inline(write_small_study(tmp_path / "remote", data=bucket / "data", output="s3://tercet/my out"))
    assert not remote.output.is_local
    assert differing(content(local), content(remote)) == []
    assert run_inline(tmp_path / "remote").tables == remote.tables

    export(remote, "tensors", bucket / "x.npz")
    export(local, "tensors", str(tmp_path / "x.npz"))
    assert (bucket / "x.npz").read_bytes() == (tmp_path / "x.npz").read_bytes()


def test_one_run_at_a_time(bucket, monkeypatch):
    monkeypatch.setattr(lease, "RENEW_SECONDS", 0.5)
    with locked(bucket / "locked"):
        assert is_locked(bucket / "locked")
        with pytest.raises(InputError, match="Another run"), locked(bucket / "locked"):
            pass
    assert not is_locked(bucket / "locked")


def test_wrong_keys_get_one_message(bucket, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
    with pytest.raises(InputError, match="the AWS keys") as caught:
        (bucket / "data").exists()
    assert "mistyped" not in str(caught.value)
