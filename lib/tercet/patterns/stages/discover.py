"""The stage `discover`: pre-mode, on the training rows."""

from tercet.errors import InputError
from tercet.models.giveaways import refuse_giveaways
from tercet.patterns import kidney
from tercet.patterns.history import History, Version
from tercet.patterns.search import PAPER, discover
from tercet.patterns.stages.editing import DISCOVERED_FILE, training_of
from tercet.patterns.stages.giveaways import giveaways_in
from tercet.pipeline.context import Context
from tercet.study.durations import in_words, seconds_of
from tercet.study.patterns import Search
from tercet.study.study import Study
from tercet.study.task import STAY_OUTCOME

AS_PUBLISHED_FILE = "as-published.yaml"


def _target(study: Study) -> str:
    settings = study.patterns
    if settings.table:
        return settings.target or settings.table.outcome
    if settings.procedure and settings.procedure.outcome == "aki":
        return f"{settings.target or 'acute kidney injury'} ({kidney.RULE})"
    outcome = study.task.outcome if study.task else None
    if outcome and outcome.when.strip() != STAY_OUTCOME:
        horizon = f" within {in_words(seconds_of(outcome.within))}" if outcome.within else ""
        return settings.target or outcome.when.strip() + horizon
    is_given = study.data.kind in ("tables", "meds", "physionet2019") or (
        study.task and study.task.table and not outcome
    )
    return settings.target or ("the outcome" if is_given else "death in hospital")


def run(context: Context) -> None:
    """The paper's own search runs too, with no pins, so that the evaluation can set the two side by side."""
    training, search = training_of(context.run), context.study.patterns.search
    context.facts["giveaways"] = giveaways = giveaways_in(context.run, training)
    refuse_giveaways(giveaways, context.study.accept_inputs)
    published = Search.model_validate(PAPER | search.model_dump(include={"max_conditions", "max_variables", "forbid"}))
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
