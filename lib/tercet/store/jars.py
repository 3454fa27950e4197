"""The jars that Spark needs for Delta Lake, PostgreSQL and S3: fetched once, or taken from a folder."""

import hashlib
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from xml.sax.saxutils import quoteattr

import yaml

from tercet import resources
from tercet.errors import InputError
from tercet.store.java import java_home

FOLDER_VARIABLE = "TERCET_JARS"
MIRROR_VARIABLE = "TERCET_MAVEN_MIRROR"


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str
    sha256: str

    @property
    def file_name(self) -> str:
        return f"{self.artifact}-{self.version}.jar"


def cache_folder() -> Path:
    """Where Tercet keeps what it can fetch or build again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tercet"


def spark_home() -> Path:
    """The Spark inside the `pyspark` package, since a `SPARK_HOME` left by other work may be another version."""
    import pyspark
    from pyspark.find_spark_home import _find_spark_home

    own = Path(pyspark.__file__).parent
    return own if (own / "jars").is_dir() else Path(_find_spark_home())


def pinned(s3: bool) -> list[Jar]:
    import pyspark

    pins = yaml.safe_load(resources.conf("spark", "jars.yaml").read_bytes())
    if not pyspark.__version__.startswith(f"{pins['spark']}."):
        raise InputError(
            f"Tercet fetches jars for Spark {pins['spark']}, and this is Spark {pyspark.__version__}. "
            f"Set {FOLDER_VARIABLE} to a folder with Delta Lake's jars for that version."
        )
    groups = [jars for purpose, jars in pins["jars"].items() if s3 or purpose != "s3"]
    return [Jar(*name.split(":"), sha256=sha256) for jars in groups for name, sha256 in jars.items()]  # type: ignore[misc]


def find_jars(s3: bool = False) -> list[Path]:
    """Every jar in the user's folder; else the pinned ones, fetched if the cache lacks them."""
    if given := os.environ.get(FOLDER_VARIABLE):
        found = sorted(Path(given).absolute().glob("*.jar"))
        for needed in ["delta-spark", *(["hadoop-aws"] if s3 else [])]:
            if not any(needed in jar.name for jar in found):
                raise InputError(f"{FOLDER_VARIABLE} names {given}, which holds no {needed} jar. See docs/cluster.md.")
        return found
    folder, wanted = cache_folder() / "jars", pinned(s3)
    if missing := [jar for jar in wanted if not (folder / jar.file_name).exists()]:
        print(f"Fetching {len(missing)} jars for Spark into {folder} (once).", file=sys.stderr)
        fetch(missing, folder)
    return [folder / jar.file_name for jar in wanted]


def _proxy_options() -> list[str]:
    """Java does not read the usual proxy variables."""
    options = []
    for scheme in ("http", "https"):
        if address := os.environ.get(f"{scheme}_proxy") or os.environ.get(f"{scheme.upper()}_PROXY"):
            proxy = urlsplit(address if "://" in address else f"//{address}")
            options += [f"-D{scheme}.proxyHost={proxy.hostname}", f"-D{scheme}.proxyPort={proxy.port or 80}"]
    if direct := os.environ.get("no_proxy") or os.environ.get("NO_PROXY"):
        options.append("-Dhttp.nonProxyHosts=" + "|".join(f"*{host.strip()}" for host in direct.split(",")))
    return options


def fetch(jars: list[Jar], folder: Path) -> None:
    """Download with Ivy, Spark's own Maven client. A jar enters the folder only whole and with the right checksum."""
    mirror = os.environ.get(MIRROR_VARIABLE)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".fetching-") as scratch:
        work = Path(scratch)
        root = f"root={quoteattr(mirror)}" if mirror else ""
        (work / "settings.xml").write_text(
            '<ivysettings><settings defaultResolver="maven"/><resolvers>'
            f'<ibiblio name="maven" m2compatible="true" usepoms="false" checksums="" {root}/></resolvers></ivysettings>'
        )
        wanted = "".join(f'<dependency org="{jar.group}" name="{jar.artifact}" rev="{jar.version}"/>' for jar in jars)
        (work / "ivy.xml").write_text(
            '<ivy-module version="2.0"><info organisation="tercet" module="jars"/>'
            f"<dependencies>{wanted}</dependencies></ivy-module>"
        )
        ivy = next((spark_home() / "jars").glob("ivy-*.jar"))
        command = [str(java_home() / "bin" / "java"), *_proxy_options(), "-jar", str(ivy), "-settings", "settings.xml"]
        subprocess.run([*command, "-ivy", "ivy.xml", "-cache", str(work / "ivy")], cwd=work, capture_output=True)
        origin = f"the mirror in {MIRROR_VARIABLE}" if mirror else "Maven Central"
        for jar in jars:
            if not (file := next(work.rglob(jar.file_name), None)):
                raise InputError(
                    f"Could not fetch {jar.file_name} from {origin}. On a closed network, set {MIRROR_VARIABLE} "
                    f"to a Maven repository, or {FOLDER_VARIABLE} to a folder of jars. See docs/cluster.md."
                )
            with file.open("rb") as content:
                if hashlib.file_digest(content, "sha256").hexdigest() != jar.sha256:
                    raise InputError(f"{jar.file_name} from {origin} has the wrong checksum, so it was not used.")
            file.replace(folder / jar.file_name)
