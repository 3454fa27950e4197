"""The stage `cohort` of a study at an index procedure, in training and in scoring."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.expressions.vocabulary import Vocabulary
from tercet.knowledge.events import GIVEN, EventNames
from tercet.patterns.definitions import STAY_FIELDS
from tercet.patterns.kidney import KidneyRule
from tercet.patterns.procedure import SETTING, Procedures
from tercet.pipeline.context import Context
from tercet.pipeline.rows import cohort
from tercet.pipeline.rows.vocabulary import vocabulary_of
from tercet.store.workers import Outputs
from tercet.study.patterns import Procedure
from tercet.study.section import nearest
from tercet.study.study import Study
from tercet.tasks.needs import Needs
from tercet.tasks.rules import Chooser
from tercet.tasks.selection import Selection
from tercet.timelines.rows import TaskRows
from tercet.timelines.timelines import Timelines

Finder = Callable[[Timelines], Procedures]
_MOST_NAMES_LISTED = 20


def spellings(texts: Sequence[str], names: EventNames) -> tuple[str, ...]:
    """What loading would have called events of these names."""
    found = (names.name(text, kind) for text in texts for kind in ("procedure", "other"))
    return tuple(dict.fromkeys(name for name in found if name))


def covariate_names(context: Context) -> list[str]:
    """Those that training stays have, in the source's order."""
    stays = context.read("stays", ["patient_id", "split", "covariates"]).sort_by("patient_id")  # Whatever the buckets.
    covariates = stays.filter(pc.equal(stays["split"], "train"))["covariates"].drop_null().combine_chunks()
    return list(covariates.keys.unique().to_pylist())


def check_covariate(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"`{SETTING}`: the stays have no covariate '{name}'. {nearest(name, [*known, *STAY_FIELDS])}")


def settings_of(study: Study, names: EventNames) -> Procedure:
    """With its events as they are called once loaded."""
    assert study.patterns.procedure
    return study.patterns.procedure.model_copy(update={"events": spellings(study.patterns.procedure.events, names)})


def _check_events(context: Context, texts: Sequence[str], vocabulary: Vocabulary) -> None:
    names = {name.removesuffix(GIVEN) for name in vocabulary.data.events}
    absent = [text for text in texts if not any(map(vocabulary.has_event, spellings([text], vocabulary.event_names)))]
    for text in absent:
        hint = nearest(text, names) if names else ""
        hint = hint if len(names) <= _MOST_NAMES_LISTED else hint.partition("Choose from")[0]
        message = f"`{SETTING}.events`: among training patients, no event is called '{text}'. {hint}".strip()
        if len(absent) == len(texts):
            raise InputError(message)
        context.note(message)


def _finder(study: Study, settings: Procedure, names: EventNames, *, hindsight: bool) -> Finder:
    kidney = KidneyRule.load(EventNames.load(study.events), hindsight=hindsight) if settings.outcome == "aki" else None
    return partial(Procedures.of, settings, kidney, names)


def _for_study(find: Finder, chooser: Chooser, _: TaskRows | None) -> Selection:
    return find(chooser.timelines).for_study()


def _listed(find: Finder, rows: TaskRows) -> Outputs:
    if len(rows):
        yield "procedures", find(rows.timelines).table(rows.at.stay)


def run(context: Context) -> None:
    study, vocabulary = context.study, vocabulary_of(context.study, context.run)
    assert study.patterns.procedure
    _check_events(context, study.patterns.procedure.events, vocabulary)
    settings = settings_of(study, vocabulary.event_names)
    for name in settings.excluded_covariates:
        check_covariate(name, covariate_names(context))
    find = _finder(study, settings, vocabulary.event_names, hindsight=True)
    cohort.run(context, partial(_for_study, find))
    procedures: pa.Table = context.map_rows(partial(_listed, find))["procedures"]
    context.write("procedures", procedures.sort_by("stay_id"))


def run_for_validation(context: Context, **given: Any) -> None:
    """New data, with the rows and outcomes that the model's own study would have had."""
    settings, names = context.study.patterns.procedure, Vocabulary.saved_in(given["saved"]).event_names
    assert settings
    find = _finder(context.study, settings, names, hindsight=True)
    cohort.run_for_scoring(context, **given, choose=lambda _, chooser, rows: _for_study(find, chooser, rows))


def _for_scoring(find: Finder, needs: Needs | None, chooser: Chooser, _: TaskRows | None) -> Selection:
    return find(chooser.timelines).for_scoring(needs, chooser.as_of)


def run_for_scoring(context: Context, **given: Any) -> None:
    settings, names = context.study.patterns.procedure, Vocabulary.saved_in(given["saved"]).event_names
    assert settings
    find = _finder(context.study, settings, names, hindsight=False)
    cohort.run_for_scoring(context, **given, choose=partial(_for_scoring, find))
