"""The secret of a cluster that `scripts/cluster` started. Only the user who started it can read the file."""

import os
import re
import secrets
from pathlib import Path

from tercet.store.jars import cache_folder


def secret_file(port: int | str) -> Path:
    """In the form that `spark-submit --properties-file` takes."""
    return cache_folder() / "clusters" / f"{port}.conf"


def write_secret(port: int) -> Path:
    file = secret_file(port)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(f"spark.authenticate true\nspark.authenticate.secret {secrets.token_hex(32)}\n")
    return file


def login_for(master: str) -> dict[str, str]:
    """The Spark settings that admit a job to this master; none for any other cluster."""
    own = re.fullmatch(r"spark://(?:localhost|127\.0\.0\.1):(\d+)", master)
    if not own or not secret_file(own[1]).exists():
        return {}
    return dict(line.split() for line in secret_file(own[1]).read_text().splitlines())
