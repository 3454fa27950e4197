"""A file or folder on a local disk or an object store, usable on the driver and in tasks without a JVM."""

import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlsplit

import pyarrow as pa
from pyarrow import fs


@cache
def _remote(scheme: str, authority: str) -> fs.FileSystem:
    if scheme in ("s3", "s3a"):
        return fs.S3FileSystem(
            endpoint_override=os.environ.get("AWS_ENDPOINT_URL"),
            region=os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"),
        )
    return fs.FileSystem.from_uri(f"{scheme}://{authority}/")[0]


@dataclass(frozen=True, order=True)
class Location:
    """An absolute local path, or a URI such as `s3a://bucket/key`."""

    address: str

    @classmethod
    def of(cls, path: "str | os.PathLike[str] | Location") -> "Location":
        text = str(path).removeprefix("file://")
        return cls(text.rstrip("/") if "://" in text else os.path.abspath(text))

    def __str__(self) -> str:
        return self.address

    def __truediv__(self, name: str) -> "Location":
        return Location(f"{self.address.rstrip('/')}/{name}")

    @property
    def is_local(self) -> bool:
        return "://" not in self.address

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        return Location(self.address.rpartition("/")[0] or "/")

    @property
    def filesystem(self) -> fs.FileSystem:
        return fs.LocalFileSystem() if self.is_local else _remote(*urlsplit(self.address)[:2])

    @property
    def path(self) -> str:
        """The path as `filesystem` spells it."""
        if self.is_local:
            return self.address
        scheme, _, rest = self.address.partition("://")
        return "/" + rest.partition("/")[2] if scheme in ("hdfs", "viewfs") else rest

    def info(self) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return bool(self.info().type != fs.FileType.NotFound)

    def is_dir(self) -> bool:
        return bool(self.info().type == fs.FileType.Directory)

    def size(self) -> int:
        return int(self.info().size)

    def _children(self, recursive: bool) -> "list[tuple[Location, fs.FileInfo]]":
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True, recursive=recursive))
        start = len(self.path.rstrip("/")) + 1
        return sorted(((self / info.path[start:], info) for info in found), key=lambda pair: pair[0])

    def walk(self) -> "list[Location]":
        """Every file below this folder, in order of name."""
        return [child for child, info in self._children(recursive=True) if info.is_file]

    def stamps(self) -> list[tuple[str, int, int]]:
        """Address, size and modification time of this file, or of every file below this folder."""
        found = self._children(recursive=True) if self.is_dir() else [(self, self.info())]
        return [(child.address, info.size, info.mtime_ns) for child, info in found if info.is_file]

    def list(self) -> "list[Location]":
        """The files and folders directly inside, in order of name."""
        return [child for child, _ in self._children(recursive=False)]

    def open(self) -> pa.NativeFile:
        """The raw bytes, seekable."""
        return self.filesystem.open_input_file(self.path)

    def read_bytes(self) -> bytes:
        with self.open() as file:
            return bytes(file.read())

    def create(self) -> pa.NativeFile:
        """A new file to write, with its folders."""
        if self.is_local:
            os.makedirs(self.parent.path, exist_ok=True)
        return self.filesystem.open_output_stream(self.path, compression=None)

    def write_bytes(self, content: bytes) -> None:
        """Replace the file in one step, so that a reader sees the old content or the new."""
        if self.address.startswith(("s3://", "s3a://", "gs://")):  # An upload already is one step.
            with self.create() as file:
                file.write(content)
            return
        draft = self.parent / f".{self.name}.{uuid.uuid4().hex}"
        try:
            with draft.create() as file:
                file.write(content)
            self.filesystem.move(draft.path, self.path)
        finally:
            draft.remove()

    def remove(self) -> None:
        """Delete the file, or the folder with its content, if it is there."""
        with suppress(FileNotFoundError):
            if self.is_dir():
                self.filesystem.delete_dir(self.path)
            else:
                self.filesystem.delete_file(self.path)
