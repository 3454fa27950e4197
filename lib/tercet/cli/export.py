"""`tercet export`."""

from typing import Annotated

import typer

import tercet
from tercet.cli.console import StudyArgument, say


def export(
    study: StudyArgument,
    table: Annotated[str, typer.Argument(help="A table of the last run, such as cohort, triplets or tensors.")],
    to: Annotated[str, typer.Option(help="A .csv, .parquet or (for tensors) .npz file, or a jdbc: URL.")],
    name: Annotated[
        str | None, typer.Option(metavar="[SCHEMA.]TABLE", help="The table in the database. By default, TABLE.")
    ] = None,
) -> None:
    """Write one table of the last run to a file or a database.

    A database's login comes from TERCET_JDBC_USER and TERCET_JDBC_PASSWORD.
    """
    rows = tercet.export(study, table, to, name=name)
    say(f"Wrote {rows:,} rows of {table} to {f'the table {name or table}' if to.startswith('jdbc:') else to}")
