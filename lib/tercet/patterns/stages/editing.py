"""Opening a study's pattern for editing. This needs no JVM, and reads nothing of the test patients."""

from tercet.errors import InputError
from tercet.location import Location
from tercet.patterns.editor import Editor
from tercet.patterns.history import History
from tercet.patterns.training import Training
from tercet.store.run import Run
from tercet.study.study import Study

TRAINING_FILE, DISCOVERED_FILE = "rows.parquet", "pre-mode.yaml"


def training_of(run: Run) -> Training:
    return Training.load(run.folder("training") / TRAINING_FILE)


def discovered_in(run: Run) -> History:
    return History.load(run.folder("discovered") / DISCOVERED_FILE)


def open_editor(study: Study, who: str = "", run: Run | None = None) -> Editor:
    """On the study's pattern file or, until the first edit is saved, on the pattern that its run discovered."""
    if study.method != "patterns":
        raise InputError(f"The study's method is {study.method}. Only one with `method: patterns` has a pattern.")
    run = run or Run.open(study.output)
    if "discover" not in run.stages:
        raise InputError("No pattern has been discovered yet. Run `tercet run` on the study first.")
    return Editor(Location.of(study.patterns.file), discovered_in(run), training_of(run), who)
