"""`tercet fetch`: open data for a first real study."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tercet.sources.fetch import DATA_SETS, PUBLISHER, fetch_data


def fetch(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(DATA_SETS)}.")],
    folder: Annotated[Path | None, typer.Option("--dir", help="Where to put it. By default, ./NAME.")] = None,
    mirror: Annotated[str, typer.Option("--from", help="A mirror of the publisher's files.")] = PUBLISHER,
) -> None:
    """Download an open data set from PhysioNet. No account is needed."""
    folder = folder or Path(name)
    fetched = fetch_data(name, folder, mirror, lambda file, done, count: typer.echo(f"[{done + 1}/{count}] {file}"))
    typer.echo(f"{fetched.files} files are in {folder}; {fetched.verified} have a published checksum, and match it.")
    typer.echo(f"Licence: {fetched.data_set.licence}. See https://physionet.org/content/{fetched.data_set.folder}/")
    typer.echo(f"Next: tercet init {fetched.data_set.kind} {shlex.quote(str(folder))} --dir study")
