"""The run manifest: which version of every table, and which files, make up one complete run."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from tercet.errors import InputError
from tercet.location import Location

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
PROGRESS = "progress.json"
"""The stages that an unfinished run got through, in the same form. Only a resuming run reads it."""


@dataclass
class StageRecord:
    """What a stage was given, as digests, and what it left."""

    key: str
    inputs: dict[str, str]
    tables: dict[str, int] = field(default_factory=dict)
    folders: dict[str, str] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    seconds: float = 0.0


def read_manifest(file: Location) -> dict[str, StageRecord]:
    """The stages that the file records; none where it does not exist."""
    if not file.exists():
        return {}
    try:
        content = json.loads(file.read_bytes())
        version = content["format_version"]
        if version > FORMAT_VERSION:
            raise InputError(f"{file} has format version {version}, from a later Tercet. Upgrade Tercet to read it.")
        return {name: StageRecord(**record) for name, record in content["stages"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{file} is not a Tercet manifest. Move it away, or choose another `output`.") from None


def write_manifest(file: Location, stages: dict[str, StageRecord]) -> None:
    content = {
        "format_version": FORMAT_VERSION,
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
        "tables": {name: version for record in stages.values() for name, version in record.tables.items()},
        "folders": {name: path for record in stages.values() for name, path in record.folders.items()},
        "stages": {name: asdict(record) for name, record in stages.items()},
    }
    file.write_bytes(json.dumps(content, indent=1).encode())
