"""What the terminal shows while a study runs, and when it ends."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.status import Status

if TYPE_CHECKING:
    from tercet.store.run import Run

StudyArgument = Annotated[str, typer.Argument(metavar="STUDY", help="The study file, or its folder.")]


def say(text: str, *, style: str | None = None, error: bool = False) -> None:
    """Names come from users' files, so they are never read as markup, and control characters are not sent on."""
    text = "".join(character if character.isprintable() or character == "\n" else " " for character in text)
    Console(stderr=error, soft_wrap=True).print(text, style=style, markup=False, highlight=False, emoji=False)


class StageLines:
    """One line for each stage, with a spinner while it runs."""

    def __init__(self) -> None:
        self._spinner: Status | None = None

    def __enter__(self) -> "StageLines":
        return self

    def __exit__(self, *_: object) -> None:
        if self._spinner:
            self._spinner.stop()
            self._spinner = None

    def started(self, stage: str) -> None:
        self._spinner = Console().status(stage)
        self._spinner.start()

    def finished(self, stage: str, seconds: float | None) -> None:
        self.__exit__()
        say(f"  {stage:<12} {'up to date' if seconds is None else f'{seconds:6.1f} s'}", style="dim")


def show_run(run: "Run") -> None:
    say("")
    for note in run.notes:
        say(f"Note: {note}", style="yellow")
    for line in run.summary:
        say(line)
    if report := run.report:
        say(f"Report: {report}", style="bold")
    else:
        say(f"Tables: {run.output / 'tables'}")
