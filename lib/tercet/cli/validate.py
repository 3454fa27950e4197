"""`tercet validate`."""

from typing import Annotated

import typer

import tercet
from tercet.cli.console import StageLines, StudyArgument, say
from tercet.cli.predict import KindOption, ModelOption


def validate(
    study: StudyArgument,
    data: Annotated[str, typer.Argument(help="A folder of data with outcomes, which the model has not seen.")],
    to: Annotated[str, typer.Option(help="The folder for metrics.csv and report.html.")],
    model: ModelOption = None,
    kind: KindOption = None,
    recalibrate: Annotated[
        bool, typer.Option("--recalibrate", help="Also save the model with its risks fitted to this data.")
    ] = False,
) -> None:
    """Judge a saved model on data from another site or period."""
    with StageLines() as progress:
        found = tercet.validate(study, data, to, model=model, kind=kind, recalibrate=recalibrate, progress=progress)
    for note in found.notes:
        say(f"Note: {note}", style="yellow")
    for line in found.summary:
        say(line)
    if found.recalibrated:
        say(f"Recalibrated model: {found.recalibrated}")
    say(f"Report: {found.report}")
