"""Against a server on the loopback address that is laid out like the publisher's."""

import gzip
import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

from tercet.cli.fetch import fetch
from tercet.errors import InputError
from tercet.sources.fetch import DATA_SETS, fetch_data

TABLES = {"hosp/patients.csv.gz": gzip.compress(b"subject_id\n1\n"), "LICENSE.txt": b"open"}


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("tercet.sources.fetch._BACKOFF_SECONDS", 0)
    asked, refusals = [], []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_error(refusals.pop()) if refusals else super().do_GET()

        def log_message(self, *_):
            asked.append(self.path.rpartition("/")[2])

    def publish(name, files, listed=None):
        if listed is not None:
            lines = (f"{hashlib.sha256(content).hexdigest()} {file}\n" for file, content in listed.items())
            files = {**files, "SHA256SUMS.txt": "".join(lines).encode()}
        for file, content in files.items():
            path = tmp_path / "site" / DATA_SETS[name].folder / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(
            url=f"http://127.0.0.1:{server.server_port}", publish=publish, asked=asked, refusals=refusals
        )
        server.shutdown()


def content_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_downloads_checks_and_says_what_is_next(publisher, tmp_path):
    publisher.publish("mimic4-demo", TABLES, TABLES)
    app = typer.Typer()
    app.command()(fetch)
    result = CliRunner().invoke(app, ["mimic4-demo", "--dir", str(tmp_path / "my data"), "--from", publisher.url])
    assert content_of(tmp_path / "my data") == TABLES
    assert "2 have a published checksum" in result.output
    assert f"tercet init mimic4 '{tmp_path}/my data'" in result.output


def test_a_second_fetch_downloads_only_what_is_damaged(publisher, tmp_path):
    publisher.publish("mimic4-demo", TABLES, TABLES)
    fetch_data("mimic4-demo", tmp_path / "data", publisher.url)
    (tmp_path / "data/LICENSE.txt").write_text("changed")
    publisher.asked.clear()
    fetch_data("mimic4-demo", tmp_path / "data", publisher.url)
    assert publisher.asked == ["SHA256SUMS.txt", "LICENSE.txt"]
    assert content_of(tmp_path / "data") == TABLES


def test_a_busy_server_is_asked_again_but_not_for_ever(publisher, tmp_path):
    publisher.publish("mimic4-demo", TABLES, TABLES)
    publisher.refusals.extend([429, 500, 503])
    fetch_data("mimic4-demo", tmp_path / "data", publisher.url)
    assert content_of(tmp_path / "data") == TABLES
    publisher.refusals.extend([502] * 10)
    with pytest.raises(InputError, match="status 502"):
        fetch_data("mimic4-demo", tmp_path / "data", publisher.url)
    assert len(publisher.refusals) == 4


def test_a_file_that_fails_its_checksum_is_not_kept(publisher, tmp_path):
    publisher.publish("mimic3-demo", {"PATIENTS.csv": b"half"}, {"PATIENTS.csv": b"whole"})
    with pytest.raises(InputError, match=r"PATIENTS\.csv does not match its published checksum"):
        fetch_data("mimic3-demo", tmp_path / "data", publisher.url)
    assert content_of(tmp_path / "data") == {}


def test_listed_paths_outside_the_folder_are_not_followed(publisher, tmp_path):
    publisher.publish("mimic4-demo", TABLES, {**TABLES, "../outside.csv": b"", f"{tmp_path}/absolute.csv": b""})
    assert fetch_data("mimic4-demo", tmp_path / "data", publisher.url).files == 2
    assert not {"outside.csv", "absolute.csv"} & set(publisher.asked)


def test_without_published_checksums_an_archive_must_pass_its_own(publisher, tmp_path):
    files = dict.fromkeys(DATA_SETS["physionet2012"].files, gzip.compress(b"records"))
    publisher.publish("physionet2012", {**files, "set-b.tar.gz": gzip.compress(b"records")[:-5]})
    with pytest.raises(InputError, match=r"set-b\.tar\.gz is cut short"):
        fetch_data("physionet2012", tmp_path / "data", publisher.url)
    publisher.publish("physionet2012", files)
    assert fetch_data("physionet2012", tmp_path / "data", publisher.url).verified == 0
    assert content_of(tmp_path / "data") == files


@pytest.mark.parametrize(
    ("name", "message"), [("mimic3", "Did you mean 'mimic3-demo'"), ("eicu-demo", "HTTP status 404")]
)
def test_what_cannot_be_fetched(publisher, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        fetch_data(name, tmp_path / "data", publisher.url)
