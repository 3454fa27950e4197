"""A Hadoop file system as one of PyArrow's."""

import io
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from py4j.protocol import Py4JError
from pyarrow import fs
from pyspark.errors import PySparkException

from tercet.hadoop.access import Access
from tercet.hadoop.helper import java_classes, java_error

_BUFFER_BYTES = 1 << 20
_MOST_AT_ONCE = 16 << 20
_QUICK_CLOSE = (
    ("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5"),
    ("dfs.client.block.write.locateFollowingBlock.retries", "16"),
)
"""HDFS would sleep 400 ms as each file closes. The delay doubles, so a busy name node still gets some minutes."""
_ERRORS = {
    "FileNotFoundException": FileNotFoundError,
    "is not a directory": FileNotFoundError,
    "AlreadyExistsException": FileExistsError,
    "AccessControlException": PermissionError,
    "AccessDeniedException": PermissionError,
}


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException) as error:
        thrown = java_error(error)
        said = str(error if thrown is None else thrown.java_exception.toString()).partition("\n")[0]
        raise next((kind for words, kind in _ERRORS.items() if words in said), OSError)(said) from None


class _Spool:
    """Bytes cross to Java through a nameless file that both hold open. Py4J would spell them out as text."""

    def __init__(self, jvm: Any) -> None:
        with tempfile.NamedTemporaryFile() as file:
            self._here, self._there = open(file.name, "r+b", 0), jvm.java.io.RandomAccessFile(file.name, "rw")  # noqa: SIM115
        self._from_here = jvm.java.io.FileInputStream(self._there.getFD())
        self._to_here = jvm.java.io.FileOutputStream(self._there.getFD())
        self._copy, self._lock = jvm.org.apache.commons.io.IOUtils.copyLarge, threading.Lock()

    def read(self, stream: Any, buffer: memoryview) -> int:
        with self._lock, _as_os_errors():
            self._there.seek(0)
            size = self._copy(stream, self._to_here, 0, len(buffer))
            self._here.seek(0)
            return self._here.readinto(buffer[:size])

    def write(self, stream: Any, buffer: memoryview) -> int:
        with self._lock, _as_os_errors():
            size = os.pwrite(self._here.fileno(), buffer, 0)
            self._there.seek(0)
            return int(self._copy(self._from_here, stream, 0, size))


class _Stream(io.RawIOBase):
    def __init__(self, stream: Any, spool: _Spool) -> None:
        self._stream, self._spool, self._position = stream, spool, 0

    def tell(self) -> int:
        return self._position

    def close(self) -> None:
        if not self.closed:
            super().close()
            with _as_os_errors():
                self._stream.close()


class _Reader(_Stream):
    def __init__(self, stream: Any, spool: _Spool, size: int) -> None:
        super().__init__(stream, spool)
        self._size = size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        if self._position < 0:
            raise pa.ArrowInvalid("A seek to before the start of the file.")
        return self._position

    def readinto(self, buffer: Any) -> int:
        if (wanted := min(len(buffer), self._size - self._position, _MOST_AT_ONCE)) <= 0:
            return 0
        with _as_os_errors():
            self._stream.seek(self._position)
        size = self._spool.read(self._stream, memoryview(buffer)[:wanted])
        self._position += size
        return size


class _Writer(_Stream):
    def writable(self) -> bool:
        return True

    def write(self, buffer: Any) -> int:
        size = self._spool.write(self._stream, memoryview(buffer)[:_MOST_AT_ONCE])
        self._position += size
        return size


class HadoopFiles:
    """What `Location` asks of a PyArrow file system. A path is a URI without its `scheme://`."""

    @_as_os_errors()
    def __init__(self, access: Access, scheme: str, authority: str) -> None:
        self._jvm, self._scheme = java_classes(access.jars), scheme
        self._hadoop = self._jvm.org.apache.hadoop.fs
        self._new_path, self._spool = self._hadoop.Path, _Spool(self._jvm)
        self._configuration = self._jvm.org.apache.hadoop.conf.Configuration()
        for name, value in (*_QUICK_CLOSE, *access.settings):
            self._configuration.set(name, value)
        # Not Hadoop's shared instance, which keeps the settings that it was first opened with.
        self._files = self._hadoop.FileSystem.newInstance(self._path(authority).toUri(), self._configuration)

    def _path(self, path: str) -> Any:
        return self._new_path(f"{self._scheme}://{path}/")

    @staticmethod
    def _described(path: str, status: Any) -> fs.FileInfo:
        if status.isDirectory():
            return fs.FileInfo(path, fs.FileType.Directory)
        return fs.FileInfo(path, fs.FileType.File, size=status.getLen(), mtime_ns=status.getModificationTime() * 10**6)

    def _children(self, folder: str, recursive: bool) -> Iterator[fs.FileInfo]:
        for status in self._files.listStatus(self._path(folder)):
            yield (child := self._described(f"{folder.rstrip('/')}/{status.getPath().getName()}", status))
            if recursive and not child.is_file:
                yield from self._children(child.path, recursive)

    def get_file_info(self, asked: str | fs.FileSelector) -> Any:
        if isinstance(asked, fs.FileSelector):
            if self.get_file_info(asked.base_dir).type != fs.FileType.Directory:
                return []
            with _as_os_errors():
                return list(self._children(asked.base_dir, asked.recursive))
        try:
            with _as_os_errors():
                return self._described(asked, self._files.getFileStatus(self._path(asked)))
        except FileNotFoundError:
            return fs.FileInfo(asked, fs.FileType.NotFound)

    @_as_os_errors()
    def open_input_file(self, path: str) -> pa.NativeFile:
        size = self._files.getFileStatus(file := self._path(path)).getLen()
        return pa.PythonFile(io.BufferedReader(_Reader(self._files.open(file), self._spool, size), 1 << 16), "r")

    @_as_os_errors()
    def open_output_stream(self, path: str, compression: None = None) -> pa.NativeFile:
        stream = self._files.create(self._path(path), True)
        return pa.PythonFile(io.BufferedWriter(_Writer(stream, self._spool), _BUFFER_BYTES), "w")

    @_as_os_errors()
    def delete_dir(self, path: str) -> None:
        self._files.delete(self._path(path), True)

    @_as_os_errors()
    def delete_file(self, path: str) -> None:
        self._files.delete(self._path(path), False)

    @_as_os_errors()
    def move_to_new(self, source: str, target: str) -> None:
        """Raises `FileExistsError` rather than replace a file. This is how Delta commits on HDFS."""
        there = self._path(target)
        if self._files.exists(there) or not self._files.rename(self._path(source), there):
            raise FileExistsError(f"{self._scheme}://{target} exists already.")

    def move(self, source: str, target: str) -> None:
        """Replaces the target, in one step where the store can."""
        here, there = self._path(source), self._path(target)
        try:
            with _as_os_errors():
                if self._files.rename(here, there):  # On a POSIX disk this replaces. Elsewhere it refuses to.
                    return
        except FileExistsError:
            pass
        with _as_os_errors():
            if self._configuration.get(f"fs.AbstractFileSystem.{self._scheme}.impl"):
                overwrite = getattr(self._hadoop, "Options$Rename").OVERWRITE
                options = self._jvm.java.lang.reflect.Array.newInstance(overwrite.getDeclaringClass(), 1)
                options[0] = overwrite
                self._hadoop.FileContext.getFileContext(there.toUri(), self._configuration).rename(here, there, options)
            else:
                self._files.delete(there, False)
                self.move_to_new(source, target)
