"""HDFS through its own protocol, so that a task needs neither a JVM nor libhdfs. `HADOOP_CONF_DIR` is honoured."""

from typing import Any

from hdfs_native.fsspec import BaseFileSystem
from pyarrow import fs


class _Client(BaseFileSystem):
    """With the three things that PyArrow expects otherwise: literal paths, `mtime`, and a move that replaces."""

    def __init__(self, scheme: str, host: str | None, port: int | None) -> None:
        self.protocol = scheme
        super().__init__(host, port)

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path

    def _convert_file_status(self, file_status: Any) -> dict[str, Any]:
        return super()._convert_file_status(file_status) | {"mtime": file_status.modification_time / 1000}

    def mv(self, path1: str, path2: str, **_: Any) -> None:
        super().mv(path1, path2, overwrite=True)


def hdfs(scheme: str, authority: str) -> fs.FileSystem:
    host, _, port = authority.partition(":")
    return fs.PyFileSystem(fs.FSSpecHandler(_Client(scheme, host or None, int(port) if port else None)))
