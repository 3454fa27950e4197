"""Writing a new study."""

from pathlib import Path

from tercet.errors import InputError
from tercet.location import Location
from tercet.pipeline.methods import part_of
from tercet.sources.proposal import propose_source
from tercet.sources.tables_proposal import CHECK
from tercet.study.load import STUDY_FILE
from tercet.study.study import FORMAT_VERSION

_HEAD = """\
# A Tercet study. Run it with `tercet run`; only what a change affects is run again.
# Paths are relative to this file. Commented settings show their defaults or an example.
format_version: {version}
method: {method}
{source}output: out
# seed: 0

"""


def write_study(kind: str, data: Location, folder: Path, method: str) -> Path:
    """A commented study file, with any files that its method needs beside it."""
    start = part_of(method, "start")
    if (method, kind) == ("patterns", "tables") and data.exists() and not data.is_dir():
        source, files = "", start.ready_table_template(data)
    else:
        source, files = propose_source(kind, data), start.template(kind)
    files[STUDY_FILE] = _HEAD.format(version=FORMAT_VERSION, method=method, source=source) + files[STUDY_FILE]
    for name in sorted(files, key=lambda name: name != STUDY_FILE):
        if (folder / name).exists():
            raise InputError(f"{folder / name} already exists. Choose another --dir, or delete it first.")
    for name, text in files.items():
        Location.of(folder / name).write_bytes(text.encode())
    return folder / STUDY_FILE


def doubts_in(study_file: Path) -> list[str]:
    """What a newly written study asks a person to check."""
    lines = map(str.strip, study_file.read_text("utf-8").splitlines())
    return [line.removeprefix(CHECK) for line in lines if line.startswith(CHECK)]
