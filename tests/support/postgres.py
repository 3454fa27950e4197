"""A real PostgreSQL on loopback, with a password, for the length of the test session."""

import csv
import io
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.servers import LOOPBACK, free_ports, unavailable


@dataclass(frozen=True)
class Postgres:
    programs: Path
    port: int
    password: str
    user: str = "tercet"

    @property
    def url(self):
        return f"jdbc:postgresql://{LOOPBACK}:{self.port}/postgres"

    @property
    def environment(self):
        """The variables from which Tercet takes the login."""
        return {"TERCET_JDBC_USER": self.user, "TERCET_JDBC_PASSWORD": self.password}

    def psql(self, *arguments, **options):
        command = [self.programs / "psql", "-h", LOOPBACK, "-p", str(self.port), "-U", self.user, "-d", "postgres"]
        command += ["-X", "--quiet", "--csv", "--tuples-only", "-v", "ON_ERROR_STOP=1", *arguments]
        environment = {**os.environ, "PGPASSWORD": self.password, "PGTZ": "UTC", "PGCLIENTENCODING": "UTF8"}
        return subprocess.Popen(command, env=environment, text=True, stdin=subprocess.PIPE, **options)

    def sql(self, statements):
        """The rows of the result, as lists of text."""
        process = self.psql(stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        rows, errors = process.communicate(statements)
        assert process.returncode == 0, errors
        return list(csv.reader(io.StringIO(rows)))


def _programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if not found[0]:
        unavailable("PostgreSQL is not installed; on Debian: apt install postgresql")
    return Path(found[0]).resolve().parent


@contextmanager
def running_postgres():
    server = Postgres(_programs(), free_ports(1)[0], secrets.token_hex(12))
    # PostgreSQL refuses to run as root, and pytest's own folders are closed to other users.
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="tercet-postgres-") as folder:

        def call(program, *arguments):
            command = [server.programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(server.password)
        if owner:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, owner)
        call("initdb", "-U", server.user, "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        options = f"-h {LOOPBACK} -p {server.port} -c unix_socket_directories= -c fsync=off"
        call("pg_ctl", "start", "--wait", "-l", "log", "-o", options)
        try:
            yield server
        finally:
            call("pg_ctl", "stop", "--wait", "-m", "immediate")


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server
