"""The stage `discover`: pre-mode, on the training rows."""

from tercet.errors import InputError
from tercet.patterns.history import History, Version
from tercet.patterns.search import PAPER, discover
from tercet.patterns.stages.editing import DISCOVERED_FILE, training_of
from tercet.pipeline.context import Context
from tercet.study.patterns import Search
from tercet.study.study import Study

AS_PUBLISHED_FILE = "as-published.yaml"


def _target(study: Study) -> str:
    settings = study.patterns
    if settings.table:
        return settings.target or settings.table.outcome
    is_injury = settings.procedure and settings.procedure.outcome == "aki"
    is_death = study.data.kind not in ("tables", "meds", "physionet2019")
    return settings.target or (
        "acute kidney injury" if is_injury else "death in hospital" if is_death else "the outcome"
    )


def run(context: Context) -> None:
    """The paper's own search runs too, with no pins, so that the evaluation can set the two side by side."""
    training, search = training_of(context.run), context.study.patterns.search
    published = Search.model_validate({**PAPER, "max_conditions": search.max_conditions, "forbid": search.forbid})
    for name, settings in ((DISCOVERED_FILE, search), (AS_PUBLISHED_FILE, published)):
        try:
            pattern = discover(training.variables, training.outcome, settings)
        except InputError as error:
            if name == AS_PUBLISHED_FILE:  # Only pins made a pattern possible.
                continue
            raise InputError(f"`patterns.search`: {error}") from None
        history = History(
            _target(context.study), (Version(pattern, "pre", "discovered"),), context.run.facts("variables")["training"]
        )
        (context.folder("discovered") / name).write_bytes(history.to_bytes())
