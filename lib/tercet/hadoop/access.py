"""What Spark knows about storage: its settings for Hadoop, and its added jars. Only public calls ask a session."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from tercet.hadoop.helper import hadoop_folders, java_classes, site_folders
from tercet.jvm import running_session

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_STORE_SETTINGS = ("fs.s3a.", "fs.gs.", "google.cloud.")
_JAR_SETTINGS = ("spark.jars", "spark.repl.local.jars", "spark.driver.extraClassPath")


@dataclass(frozen=True, repr=False)
class Access:
    """Hadoop's settings, which may hold secrets, and the jars that were added to Spark's own."""

    settings: tuple[tuple[str, str], ...]
    jars: tuple[str, ...]


_named: dict[str, str] = {}
_handed: Access | None = None


def name_settings(settings: Mapping[str, str]) -> None:
    """Add Spark settings that hold while there is no session, and look at a session's own afresh."""
    _named.update(settings)
    _of_session.cache_clear()


def hand_over(access: Access) -> None:
    """In a task: use the driver's access from now on."""
    global _handed
    _handed = access


def current() -> Access:
    return _handed or _of_session(running_session())


@cache
def with_site_files(access: Access) -> Access:
    """With the settings in this machine's files for Hadoop, which executors may lack. It takes a JVM."""
    jvm = java_classes(access.jars)
    configuration, text = jvm.org.apache.hadoop.conf.Configuration(), jvm.java.io.StringWriter()
    configuration.addResource("hdfs-site.xml")
    configuration.writeXml(text)
    chosen = {
        setting.findtext("name", ""): setting.findtext("value", "")
        for setting in ElementTree.fromstring(text.toString())
        if not setting.findtext("source", "").endswith("-default.xml")
    }
    return replace(access, settings=tuple(sorted((chosen | dict(access.settings)).items())))


def settings_in(file: Path) -> dict[str, str]:
    """Those of a file such as `spark-defaults.conf`; none if it is absent."""
    lines = file.read_text().splitlines() if file.is_file() else []
    return {found[1]: found[2] for line in lines if (found := re.fullmatch(r"\s*(\w[^\s=]*)[\s=]+(.*?)\s*", line))}


def _core_site() -> dict[str, str]:
    """Hadoop reads this file by itself, but a login in it also decides that a store is opened through Spark."""
    for file in (Path(folder, "core-site.xml") for folder in hadoop_folders()):
        if file.is_file():
            listed = (
                (one.findtext("name", "").strip(), one.findtext("value", ""))
                for one in ElementTree.parse(file).iter("property")
            )
            return {name: value for name, value in listed if name.startswith(_STORE_SETTINGS)}
    return {}


def _spark_settings(session: "SparkSession | None") -> dict[str, str]:
    if session is not None:  # Before 4.0, only `SET` lists them, and it hides the secrets.
        listed = session.sql("SET").collect()
        return {name: str(session.conf.get(name)) if "(redacted)" in value else value for name, value in listed}
    if "PYSPARK_GATEWAY_PORT" in os.environ:  # A job of `spark-submit` that has yet to start its own session.
        from pyspark import SparkConf, SparkContext

        SparkContext._ensure_initialized()
        return _named | dict(SparkConf().getAll())
    site = (settings_in(Path(folder, "spark-defaults.conf")) for folder in site_folders())
    return {name: value for settings in (*site, _named) for name, value in settings.items()}


@cache
def _of_session(session: "SparkSession | None") -> Access:
    given = _spark_settings(session)
    prefixed = {name.removeprefix("spark.hadoop."): value for name, value in given.items()}
    hadoop = _core_site() | prefixed | given  # As in Spark, a session's own setting goes before the application's.
    jars = re.split("[,:]", re.sub(r"\b(file|local):", "", ",".join(given.get(name, "") for name in _JAR_SETTINGS)))
    return Access(
        tuple(sorted((name, value) for name, value in hadoop.items() if not name.startswith("spark."))),
        tuple(dict.fromkeys(os.path.abspath(jar) for jar in jars if jar)),
    )
