"""The list of the files that each stage wrote. Clean-up deletes nothing else, and a stage that lacks one is stale."""

import json
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.delta import Table
from tercet.store.manifest import StageRecord

FOLDER = ".written"
_ENTRY = re.compile(r"([0-9a-f]{16})\.json")
_NEVER_CLEANED = ("models",)


@dataclass
class _Entry:
    """Paths are relative to the output."""

    finished: bool = False
    folders: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """What someone else had put into the folders before the stage ran again."""
    table_files: dict[str, int] = field(default_factory=dict)
    """With their sizes."""


@dataclass(frozen=True)
class Ledger:
    """One entry for each stage's key, begun before the stage writes anything."""

    output: Location

    def _file(self, key: str) -> Location:
        return self.output / FOLDER / f"{key}.json"

    def _read(self, key: str) -> _Entry | None:
        try:
            return _Entry(**json.loads(self._file(key).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def _write(self, key: str, entry: _Entry) -> None:
        self._file(key).write_bytes(json.dumps(asdict(entry)).encode())

    def _entries(self) -> dict[str, _Entry]:
        keys = [found[1] for file in (self.output / FOLDER).list() if (found := _ENTRY.fullmatch(file.name))]
        return {key: entry for key in keys if (entry := self._read(key))}

    def _sizes(self, folders: Collection[str]) -> dict[str, int]:
        """Of the files that are in these folders now."""
        found = (file for folder in folders for file in (self.output / folder).sizes().items())
        return {file.relative_to(self.output): size for file, size in found}

    def begin(self, key: str) -> None:
        earlier = self._read(key) or _Entry()
        others = sorted(self._sizes(earlier.folders).keys() - set(earlier.files))
        self._write(key, replace(earlier, finished=False, others=others))

    def finish(self, record: StageRecord) -> None:
        others = (self._read(record.key) or _Entry()).others
        folders = list(record.folders.values())
        files = sorted(self._sizes(folders).keys() - set(others))
        table_files = {
            file.relative_to(self.output): size
            for name, version in record.tables.items()
            for file, size in Table(self.output, name).files(version).items()
        }
        self._write(record.key, _Entry(True, folders, files, others, table_files))

    def is_whole(self, record: StageRecord) -> bool:
        """Whether all that the stage wrote is still there."""
        entry = self._read(record.key)
        if entry is None or not entry.finished:
            return False
        tables = {Table(self.output, name): version for name, version in record.tables.items()}
        try:
            pinned = {file for table, version in tables.items() for file in table.files(version)}
        except InputError:
            return False
        present = self._sizes([*entry.folders, *(table.folder.relative_to(self.output) for table in tables)])
        return (
            pinned == {self.output / path for path in entry.table_files}
            and all(present.get(path) == size for path, size in entry.table_files.items())
            and all(path in present for path in entry.files)
        )

    def files_in(self, folder: Location) -> list[Location]:
        """What a stage wrote into one of its folders."""
        files = (self.output / path for path in (self._read(folder.name) or _Entry()).files)
        return [file for file in files if file.parent == folder]

    def has_unfinished(self) -> bool:
        return not all(entry.finished for entry in self._entries().values())

    def keep_only(self, keys: Collection[str]) -> None:
        """Delete the files, other than tables and models, of the stages with any other key."""
        for key, entry in self._entries().items():
            if key in keys:
                continue
            if not (
                entry.finished or entry.folders
            ):  # It never listed its files, but only its own folders bear its key.
                entry.folders = [f"{parent.name}/{key}" for parent in self.output.list() if parent.is_dir()]
                entry.files = list(self._sizes(entry.folders))
            for path in entry.files:
                if path.partition("/")[0] not in _NEVER_CLEANED:
                    (self.output / path).remove()
            for folder in entry.folders:
                if (self.output / folder).is_dir() and not (self.output / folder).walk():
                    (self.output / folder).remove()
            self._file(key).remove()
