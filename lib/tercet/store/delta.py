"""The transaction log of a Delta table: committing files, listing a version, and removing what no run needs."""

import json
import time
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.contracts import BUCKET, contract
from tercet.store.delta_place import LOG, commit_file, open_at, place_to_read, place_to_work, storage_options
from tercet.store.parts import PART_NAME, Part, PartWriter

if TYPE_CHECKING:
    import deltalake

_FORMAT_PROPERTY = "tercet.formatVersion"
_LISTINGS_KEPT = 128
_KEEP_VERSIONS = {
    # A manifest may pin a version for years. So its log must not expire, and VACUUM must leave its files.
    "delta.enableExpiredLogCleanup": "false",
    "delta.deletedFileRetentionDuration": "interval 3650 days",
}


@dataclass(frozen=True)
class Table:
    """One Delta table of a study's output."""

    output: Location
    name: str

    @property
    def folder(self) -> Location:
        return self.output / "tables" / self.name

    @property
    def _log(self) -> Location:
        return self.folder / LOG

    def has_version(self, version: int) -> bool:
        return commit_file(self.folder, version).exists()

    def open(self, version: int | None = None) -> "deltalake.DeltaTable":
        return open_at(place_to_read(self.folder, version), version)

    def _open_if_sound(self, version: int | None = None) -> "deltalake.DeltaTable | None":
        """None where the log is absent or damaged."""
        from deltalake.exceptions import DeltaError

        if not self.has_version(version or 0):
            return None
        try:
            return self.open(version)
        except DeltaError:
            return None

    def _pinned(self, version: int) -> "deltalake.DeltaTable":
        if (table := self._open_if_sound(version)) is None:
            raise InputError(f"{self.folder} has lost version {version}. `tercet run` makes the table again.")
        return table

    def is_foreign(self) -> bool:
        """Whether the folder holds a table, or any data, that Tercet did not make."""
        if not self.folder.is_dir():
            return self.folder.exists()
        if table := self._open_if_sound():
            return _FORMAT_PROPERTY not in table.metadata().configuration
        if logs := [file for file in self._log.walk() if file.name.endswith((".json", ".parquet"))]:
            commits = (file.read_bytes().decode(errors="replace") for file in logs if file.name.endswith(".json"))
            return not any(_FORMAT_PROPERTY in commit or PART_NAME.search(commit) for commit in commits)
        data = (file for file in self.folder.walk() if not file.is_inside(self._log) and file.name[0] != ".")
        return not all(PART_NAME.fullmatch(file.name) for file in data)

    def writer(self, bucket: int | None = None) -> PartWriter:
        return PartWriter(self.folder, contract(self.name), bucket)

    def _create(self, place: Location, schema: pa.Schema) -> "deltalake.DeltaTable":
        from deltalake import DeltaTable

        agreed = contract(self.name)
        return DeltaTable.create(
            str(place),
            schema,
            mode="overwrite",
            partition_by=[BUCKET] if agreed.partitioned else None,
            name=self.name,
            description=agreed.description,
            configuration={_FORMAT_PROPERTY: str(agreed.format_version), **_KEEP_VERSIONS},
            raise_if_key_not_exists=False,
            storage_options=storage_options(place),
        )

    def _check_arrived(self, written: pa.Table) -> None:
        """On a cluster with no shared disk, tasks write a local path happily, each on its own machine."""
        if self.folder.is_local and not all((self.folder / path).exists() for path in written["path"].to_pylist()):
            raise InputError(
                f"The executors wrote files to {self.folder} that the driver cannot see. "
                "On a cluster, `output` (with a catalog, its `folder`) must be on storage that all machines share, "
                "such as s3a://."
            )

    def _schema_of(self, written: pa.Table) -> pa.Schema:
        """The contract's columns, and any that the study added, as the first file has them."""
        schema = contract(self.name).delta_schema
        if not len(written):
            return schema
        with (self.folder / written["path"][0].as_py()).open() as file:
            added = [field for field in pq.read_schema(file) if schema.get_field_index(field.name) < 0]
        fields = [*schema, *(field.with_metadata({"comment": "Defined by the study."}) for field in added)]
        return pa.schema(fields, schema.metadata)

    def replace(self, written: pa.Table) -> int:
        """Commit the given files as the table's whole content, and return the new version."""
        from deltalake import Schema
        from deltalake.transaction import AddAction, RemoveAction

        agreed = contract(self.name)
        self._check_arrived(written)
        schema, table = self._schema_of(written), self._open_if_sound()
        # Where `deltalake` reads a store itself, a log that does not open may only be out of reach for the moment.
        was_read = self.folder.is_local or self.folder.is_through_spark
        if table is None and (was_read or not self.has_version(0)) and not self.is_foreign():
            self._log.remove()
        actions: list[AddAction | RemoveAction] = [
            AddAction(
                path=file["path"],
                size=file["size"],
                partition_values={BUCKET: str(file["bucket"])} if agreed.partitioned else {},
                modification_time=int(time.time() * 1000),
                data_change=True,
                stats=json.dumps({"numRecords": file["rows"]}),
            )
            for file in written.to_pylist()
        ]
        partition_by = [BUCKET] if agreed.partitioned else None
        with place_to_work(self.folder) as place:
            if (
                table is None
                or table.schema() != Schema.from_arrow(schema)
                or not _KEEP_VERSIONS.items() <= table.metadata().configuration.items()
            ):
                table = self._create(place, schema)
            table.create_write_transaction(actions, "overwrite", table.schema(), partition_by=partition_by)
            table.update_incremental()
        return table.version()

    def schema(self, version: int) -> pa.Schema:
        """The columns of a version's files, which an earlier Tercet or the study may have chosen."""
        table, known = self._pinned(version), contract(self.name).schema
        in_folder_names = table.metadata().partition_columns
        stored = [field for field in pa.schema(table.schema().to_arrow()) if field.name not in in_folder_names]
        return pa.schema(known.field(field.name) if field.name in known.names else field for field in stored)

    def files(self, version: int) -> dict[Location, int]:
        """The data files of a version with their sizes, in order of name."""
        return dict(self._files(version, tuple(self._log.stamps())))

    @lru_cache(maxsize=_LISTINGS_KEPT)  # noqa: B019 (a table is only its address)
    def _files(self, version: int, _log: Hashable) -> list[tuple[Location, int]]:
        """A run asks hundreds of times, and opening a log takes far longer than seeing that it is unchanged."""
        added = pa.table(self._pinned(version).get_add_actions())
        paths = (self.folder / unquote(path) for path in added["path"].to_pylist())
        return sorted(zip(paths, added["size_bytes"].to_pylist(), strict=True))

    def parts(self, version: int) -> dict[int | None, Part]:
        """The files of a version by bucket; a small table has one part, under None."""
        files: dict[int | None, list[Location]] = {}
        for file in self.files(version):
            bucket = None if file.parent == self.folder else int(file.parent.name.partition("=")[2])
            files.setdefault(bucket, []).append(file)
        return {bucket: Part(self.name, bucket, tuple(files[bucket])) for bucket in sorted(files, key=lambda b: b or 0)}

    def keep_only(self, versions: Iterable[int]) -> None:
        """Delete Tercet's data files that neither these versions nor the latest one use, such as a killed task's."""
        unused = {file for file in self.folder.walk() if PART_NAME.fullmatch(file.name)} - self._used_by(versions)
        if unused and (latest := self._open_if_sound()) is not None:
            for file in unused - self._used_by([latest.version()]):
                file.remove()

    def _used_by(self, versions: Iterable[int]) -> set[Location]:
        used: set[Location] = set()
        for version in set(versions):
            with suppress(InputError):  # The table was made anew since.
                used.update(self.files(version))
        return used
