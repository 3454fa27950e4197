"""The transaction log of a Delta table: committing files, listing a version, and removing what no run needs."""

import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.contracts import BUCKET, contract
from tercet.store.parts import Part, PartWriter

if TYPE_CHECKING:
    import deltalake


def storage_options(location: Location) -> dict[str, str] | None:
    """What the `deltalake` package needs beyond the `AWS_` variables, which it reads itself."""
    if not (location.is_s3 and (endpoint := os.environ.get("AWS_ENDPOINT_URL"))):
        return None
    return {"AWS_REGION": location.filesystem.region, "AWS_ALLOW_HTTP": str(endpoint.startswith("http://")).lower()}


@dataclass(frozen=True)
class Table:
    """One Delta table of a study's output."""

    output: Location
    name: str

    @property
    def folder(self) -> Location:
        return self.output / "tables" / self.name

    def has_version(self, version: int) -> bool:
        return (self.folder / "_delta_log" / f"{version:020}.json").exists()

    def open(self, version: int | None = None) -> "deltalake.DeltaTable":
        from deltalake import DeltaTable

        return DeltaTable(str(self.folder), version=version, storage_options=storage_options(self.folder))

    def writer(self, bucket: int | None = None) -> PartWriter:
        return PartWriter(self.folder, contract(self.name), bucket)

    def _create(self) -> "deltalake.DeltaTable":
        from deltalake import DeltaTable

        agreed = contract(self.name)
        return DeltaTable.create(
            str(self.folder),
            agreed.delta_schema,
            mode="overwrite",
            partition_by=[BUCKET] if agreed.partitioned else None,
            name=self.name,
            description=agreed.description,
            configuration={
                "tercet.formatVersion": str(agreed.format_version),
                # A manifest may pin a version for longer than the log's usual 30 days.
                "delta.enableExpiredLogCleanup": "false",
            },
            raise_if_key_not_exists=False,
            storage_options=storage_options(self.folder),
        )

    def _check_arrived(self, written: pa.Table) -> None:
        """On a cluster with no shared disk, tasks write a local path happily, each on its own machine."""
        if self.folder.is_local and not all((self.folder / path).exists() for path in written["path"].to_pylist()):
            raise InputError(
                f"The executors wrote files to {self.folder} that the driver cannot see. "
                "On a cluster, `output` must be on storage that all machines share, such as s3a://."
            )

    def replace(self, written: pa.Table) -> int:
        """Commit the given files as the table's whole content, and return the new version."""
        from deltalake import Schema
        from deltalake.transaction import AddAction, RemoveAction

        agreed = contract(self.name)
        self._check_arrived(written)
        table = self.open() if self.has_version(0) else None
        if table is None or table.schema() != Schema.from_arrow(agreed.delta_schema):
            table = self._create()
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
        table.create_write_transaction(actions, "overwrite", table.schema(), partition_by=partition_by)
        table.update_incremental()
        return table.version()

    def _paths(self, version: int) -> list[str]:
        """Relative to the folder, in order of bucket."""
        depth = 2 if contract(self.name).partitioned else 1
        return sorted("/".join(uri.split("/")[-depth:]) for uri in self.open(version).file_uris())

    def parts(self, version: int) -> dict[int | None, Part]:
        """The files of a version by bucket; a small table has one part, under None."""
        files: dict[int | None, list[Location]] = {}
        for path in self._paths(version):
            folder = path.rpartition("/")[0]
            files.setdefault(int(folder.partition("=")[2]) if folder else None, []).append(self.folder / path)
        return {bucket: Part(self.name, bucket, tuple(files[bucket])) for bucket in sorted(files, key=lambda b: b or 0)}

    def keep_only(self, versions: Iterable[int]) -> None:
        """Delete the data files that neither these versions nor the latest one use, such as a killed task's."""
        wanted = {version for version in versions if self.has_version(version)} | {self.open().version()}
        kept = {self.folder / path for version in wanted for path in self._paths(version)}
        for file in self.folder.walk():
            if file.name.startswith("part-") and file not in kept:
                file.remove()
