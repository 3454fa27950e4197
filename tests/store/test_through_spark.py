"""Storage that only Hadoop's settings can open: a mount table, in front of a folder."""

import io
import os
import subprocess
import sys

import pyarrow as pa
import pytest
from deltalake import DeltaTable

from support.platforms import mounted
from tercet.cleaning.stay_index import IndexOnDisk, StayIndex
from tercet.errors import InputError
from tercet.hadoop import access
from tercet.location import Location
from tercet.store.delta import Table
from tercet.store.delta_place import open_at, place_to_work
from tercet.store.scratch import process_folder
from tercet.warehouse.merge import merge_scores
from tercet.warehouse.scores_in_folder import ScoresInFolder


@pytest.fixture(scope="module")
def mount(spark, tmp_path_factory):
    """The address, and the folder behind it. The setting is given as in a notebook, after the session began."""
    disk = tmp_path_factory.mktemp("mount")
    ((name, value),) = mounted(disk).items()
    spark.conf.set(name.removeprefix("spark.hadoop."), value)
    access.name_settings({})
    yield Location.of("viewfs://lake/icu"), disk
    spark.conf.unset(name.removeprefix("spark.hadoop."))


def test_files_behave_as_on_a_disk(mount):
    lake, disk = mount
    file, content = lake / "Ann's 100% #1" / "é.bin", os.urandom(17 << 20)
    for written in (b"earlier", content):
        file.write_bytes(written)
    assert file.read_bytes() == content == (disk / file.relative_to(lake)).read_bytes()
    with file.open() as stream:
        assert (stream.read_at(5, 70_000), stream.seek(-3, io.SEEK_END)) == (content[70_000:70_005], len(content) - 3)
    assert file.parent.sizes() == {file: len(content)}
    assert not (file / "below").exists()
    file.parent.remove()
    assert (file.exists(), file.parent.list()) == (False, [])
    with pytest.raises(FileNotFoundError):
        file.open()


def test_a_task_opens_what_the_session_can(mount, spark_workers):
    (file := mount[0] / "for a task").write_bytes(b"given")
    spark_workers.map(lambda item: item.write_bytes(item.read_bytes().upper()) or [], [file])
    assert (mount[1] / file.name).read_bytes() == b"GIVEN"


def test_a_task_maps_the_index_of_stays_from_there(mount):
    stays = pa.table({"patient_id": ["p", "q"], "stay_id": ["s", "t"], "bucket": [0, 1]})
    index = IndexOnDisk.of(StayIndex.of(stays), mount[0] / "index").open()
    assert index.identify(stays.take([1]))[0].tolist() == [1]


def test_a_commit_never_replaces_another_programs(mount):
    lake, disk = mount
    table = Table(lake, "cohort")
    writer = table.writer()
    writer.write(pa.table({"stay_id": ["s"], "patient_id": ["p"], "split": ["train"]}))
    version = table.replace(writer.close())
    with pytest.raises(OSError, match="Another program changed"), place_to_work(table.folder) as place:
        open_at(place).alter.set_table_description("ours")
        DeltaTable(disk / "tables" / "cohort").alter.set_table_description("theirs")
    assert table.open().metadata().description == "theirs"
    assert table.parts(version)[None].read()["stay_id"].to_pylist() == ["s"]


def test_scores_merge_and_leave_no_rows_behind(mount):
    lake, disk = mount
    for stays, risk in ((["a", "b"], 0.1), (["b", "c"], 0.2)):
        columns = {"stay_id": stays, "patient_id": stays, "input_digest": stays, "risk": [risk] * 2}
        merge_scores(pa.table(columns | {"study": ["s"] * 2, "model": ["m"] * 2}), ScoresInFolder(lake / "scores"), [])
    assert DeltaTable(disk / "scores").to_pandas(engine="datafusion").sort_values("stay_id")["risk"].tolist() == [
        0.1,
        0.2,
        0.2,
    ]
    assert not [file for file in process_folder().walk() if file.name.endswith(".parquet")]


@pytest.mark.parametrize("address", ["s4://lake/x", "viewfs://sea/x"])
def test_a_store_that_spark_does_not_know_gets_one_message(mount, address):
    with pytest.raises(InputError, match="Spark has the settings and the jars") as caught:
        Location.of(address).exists()
    assert "\n" not in str(caught.value)


def test_the_login_decides_the_way_to_s3(spark, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_ENDPOINT_URL"):
        monkeypatch.delenv(name, raising=False)
    bucket = Location.of("s3://lake/icu")
    monkeypatch.setattr(access, "_handed", access.Access((("fs.s3a.threads.max", "4"),), ()))
    assert not bucket.is_through_spark
    monkeypatch.setattr(access, "_handed", access.Access((("fs.s3a.bucket.lake.access.key", "key"),), ()))
    assert bucket.is_through_spark
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    assert not bucket.is_through_spark


def test_a_killed_process_s_folder_goes_with_the_next_and_a_living_one_s_stays(tmp_path):
    program = "from tercet.store.scratch import process_folder as own; print(own(), flush=True); input()"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    (tmp_path / "tercet-process-notes").mkdir()
    with subprocess.Popen([sys.executable, "-c", program], **options) as first:
        first.stdout.readline()
        for left in (2, 1):
            subprocess.run([sys.executable, "-c", program], input=b"\n", env=options["env"], check=True)
            assert len(list(tmp_path.iterdir())) == left
            first.kill()
            first.wait()


def test_tasks_are_handed_the_settings_in_the_drivers_site_files(tmp_path):
    for name in ("core", "hdfs"):
        setting = f"<property><name>{name}.login</name><value>site</value></property>"
        (tmp_path / f"{name}-site.xml").write_text(f"<configuration>{setting}</configuration>")
    handed = access.with_site_files(access.Access((("core.login", "session"),), (str(tmp_path),)))
    assert {("core.login", "session"), ("hdfs.login", "site")} <= set(handed.settings)


def test_a_session_s_secret_and_the_site_s_login_are_known(spark, tmp_path, monkeypatch):
    site = "<configuration><property><name>fs.s3a.endpoint</name><value>store</value></property></configuration>"
    (tmp_path / "core-site.xml").write_text(site)
    monkeypatch.setattr(access, "hadoop_folders", lambda: [tmp_path])
    spark.conf.set("fs.s3a.secret.key", "hidden from SET")
    try:
        access.name_settings({})
        settings = dict(access.current().settings)
    finally:
        spark.conf.unset("fs.s3a.secret.key")
        access.name_settings({})
    assert (settings["fs.s3a.secret.key"], settings["fs.s3a.endpoint"]) == ("hidden from SET", "store")
