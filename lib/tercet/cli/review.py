"""`tercet review`: the clinician's workbench."""

import signal
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from tercet.cli.console import StudyArgument, say


def review(
    study: StudyArgument,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Open the workbench, to review triplets, move bin edges, or edit a pattern or alert rules."""
    from tercet.study.load import study_file
    from tercet.workbench.app import Workbench

    workbench = Workbench(study_file(study), port)
    say(f"The workbench is at {workbench.address}")
    say("The address is this session's password. Press Ctrl+C to stop.")
    if browser:
        threading.Thread(target=_open, args=[workbench.address], daemon=True).start()
    # As an interrupt, so that a run started from the page is ended too.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        workbench.serve()


def _open(address: str) -> None:
    with suppress(webbrowser.Error):
        webbrowser.open(address)
