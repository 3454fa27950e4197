"""An S3 server (SeaweedFS) on loopback. Every client gets its address and fixed keys, so none looks elsewhere."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from pyarrow import fs

from support.servers import LOOPBACK, free_ports, unavailable, wait_until

BUCKET = "tercet"
_PORTS = ("master.port", "volume.port", "filer.port", "s3.port")


@dataclass(frozen=True)
class S3:
    endpoint: str
    secret: str
    key: str = "tercet-test-key"
    root: str = f"s3a://{BUCKET}"

    @property
    def environment(self):
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ENDPOINT_URL_S3": self.endpoint,
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def takes_files(self):
        client = fs.S3FileSystem(
            endpoint_override=self.endpoint,
            region="us-east-1",
            access_key=self.key,
            secret_key=self.secret,
            allow_bucket_creation=True,
        )
        try:
            client.create_dir(BUCKET)
            with client.open_output_stream(f"{BUCKET}/ready") as file:
                file.write(b"ready")
        except OSError:
            return False
        return True


def _weed():
    """The program from `PATH`, or else from conda-forge, installed into the project's environment."""
    prefix = Path(sys.prefix, "seaweedfs")
    if found := shutil.which("weed") or shutil.which("weed", path=prefix / "bin"):
        return found
    if not (conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)):
        pytest.skip("SeaweedFS is not installed, and there is no conda to install it with")
    install = [conda, "create", "-qy", "--prefix", prefix, "--override-channels", "-c", "conda-forge", "seaweedfs"]
    if subprocess.run(install, stdout=subprocess.DEVNULL).returncode:
        unavailable("SeaweedFS could not be installed from conda-forge")
    return prefix / "bin" / "weed"


@contextmanager
def running_s3():
    """The server, with this process's environment pointing at it."""
    names = [*_PORTS, *(f"{name}.grpc" for name in _PORTS)]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    server = S3(f"http://{LOOPBACK}:{ports['s3.port']}", secrets.token_hex(16))
    with tempfile.TemporaryDirectory(prefix="tercet-s3-") as folder, pytest.MonkeyPatch.context() as patch:
        keys = [{"accessKey": server.key, "secretKey": server.secret}]
        identity = {"name": "tests", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = [_weed(), "server", f"-dir={folder}", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"]
        command += [f"-{name}={LOOPBACK}" for name in ("ip", "ip.bind", "s3.ip.bind")]
        command += [f"-{name}={port}" for name, port in ports.items()]
        command += [f"-{name}.localSocket={folder}/{name}.sock" for name in ("filer", "s3")]
        command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=40"]
        command += ["-master.raftHashicorp", "-volume.minFreeSpace=100MiB"]
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in server.environment.items():
            patch.setenv(name, value)
        with open(Path(folder, "log"), "wb") as log:
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            wait_until(lambda: process.poll() is not None or server.takes_files(), "the S3 server")
            assert process.poll() is None, Path(folder, "log").read_text()[-2000:]
            yield server
        finally:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def s3():
    with running_s3() as server:
        yield server
