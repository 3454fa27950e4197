"""`tercet submit`."""

from enum import StrEnum
from typing import Annotated

import typer

from tercet.cli.console import StudyArgument, say
from tercet.errors import InputError


class DeployMode(StrEnum):
    client = "client"
    cluster = "cluster"


def submit(
    study: StudyArgument,
    master: Annotated[str, typer.Option(metavar="URL", help="spark://HOST:PORT, yarn, k8s://URL or local[N].")],
    until: Annotated[str | None, typer.Option(metavar="STAGE", help="Stop after this stage.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the spark-submit command, and run nothing.")
    ] = False,
    deploy_mode: Annotated[DeployMode, typer.Option(help="Whether the driver runs here.")] = DeployMode.client,
    profile: Annotated[
        str | None,
        typer.Option(
            help="laptop, standalone, yarn, kubernetes or a file of Spark settings. By default, the master's."
        ),
    ] = None,
    conf: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="A Spark setting; repeatable.")] = None,
    python: Annotated[
        str | None, typer.Option(help="The executors' Python. By default this one's name, such as python3.11.")
    ] = None,
    ship_environment: Annotated[
        bool, typer.Option(help="Send the packages that Tercet needs; not needed if the executors' Python has them.")
    ] = True,
) -> None:
    """Run a study on a Spark cluster, through spark-submit."""
    from tercet.cluster.submission import Submission

    if any("=" not in setting for setting in conf or []):
        raise InputError("--conf takes KEY=VALUE, as in --conf spark.executor.memory=4g.")
    settings = {name: value for name, _, value in (setting.partition("=") for setting in conf or [])}
    submission = Submission(
        study, master, until, deploy_mode == DeployMode.cluster, profile, settings, python, ship_environment
    )
    if dry_run:
        say(submission.printable())
    else:
        raise typer.Exit(submission.run())
