"""An archive of the classes that Spark loads, which the JVM maps at start instead of reading jars.

`python -m tercet.store.class_archive` builds it. Without it Spark only starts more slowly.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tercet.errors import InputError
from tercet.store.jars import spark_home
from tercet.store.java import java_home


def archive_file() -> Path:
    """Where the archive for this Java and this Spark is kept, whether or not it has been built."""
    files = [java_home() / "release", spark_home() / "jars"]
    stamp = repr([(str(file), int(file.stat().st_mtime)) for file in files])
    return Path(sys.prefix) / "share" / "tercet" / f"spark-{hashlib.sha256(stamp.encode()).hexdigest()[:16]}.jsa"


def build() -> Path:
    archive = archive_file()
    if archive.exists():
        return archive
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        rehearse = [sys.executable, "-m", "tercet.store.rehearsal", scratch]
        class_path = subprocess.run(rehearse, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
        dump = ["-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=draft", "-cp", class_path]
        subprocess.run([java_home() / "bin" / "java", *dump], cwd=scratch, check=True, capture_output=True)
        for outdated in archive.parent.glob("spark-*.jsa"):
            outdated.unlink()
        os.replace(Path(scratch) / "draft", archive)
    return archive


if __name__ == "__main__":
    try:
        build()
    except (InputError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
