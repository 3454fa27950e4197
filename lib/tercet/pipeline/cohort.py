"""The stages `cohort` and `timelines`."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.days import HOUR
from tercet.errors import InputError
from tercet.knowledge.presets import DiagnosisPreset
from tercet.pipeline.context import Context
from tercet.store.parts import Part
from tercet.store.workers import Outputs
from tercet.study.cohort import CohortSettings
from tercet.tasks.cohort import Selection, scoring_rules, select, study_rules
from tercet.tasks.presets import has_condition, is_measured
from tercet.timelines.gather import EVENT_COLUMNS, READING_COLUMNS, TEXT_COLUMNS, Window, gather_timelines


def stays_of(stays: Part, bucket: int | None) -> pa.Table:
    rows = stays.read()
    return rows.filter(pc.equal(rows["bucket"], bucket))


def _preset_facts(stays: Part, settings: CohortSettings, parts: dict[str, Part]) -> Outputs:
    own = stays_of(stays, parts["measurements"].bucket)
    facts = {"stay_id": own["stay_id"]}
    if len(own) and "benchmark" in settings.presets:
        measurements = parts["measurements"].read(["stay_id", "time"], TEXT_COLUMNS)
        facts["measured"] = is_measured(own, measurements, settings.cutoff_hours * HOUR)
    if len(own) and "asthma" in settings.presets:
        preset = DiagnosisPreset.load("asthma", settings.asthma)
        facts["asthma"] = has_condition(own, parts["diagnoses"].read(), parts["events"].read(), preset)
    yield "facts", pa.table(facts)


def write_selection(context: Context, selection: Selection) -> None:
    """Write `cohort`, `attrition` and `excluded`. An empty cohort is for the caller to refuse."""
    excluded = selection.excluded
    if context.run.has("unusable_stays"):
        unusable = context.read("unusable_stays")
        excluded = pa.concat_tables([excluded.cast(unusable.schema), unusable])
    context.write("cohort", selection.cohort)
    context.write("attrition", selection.attrition)
    context.write("excluded", excluded)


def choose(context: Context) -> None:
    settings, stays = context.study.cohort, context.read("stays")
    if settings.presets:
        task = partial(_preset_facts, context.run.parts("stays")[None], settings)
        facts = context.map_buckets(task, ["measurements", "events", "diagnoses"])["facts"]
        facts = facts.take(pc.index_in(stays["stay_id"], facts["stay_id"]))
        for name in facts.column_names[1:]:
            stays = stays.append_column(name, facts[name])
    selection = select(stays, study_rules(stays, settings, fixed_window=context.run.facts("load")["fixed_window"]))
    if rule := selection.emptied_by:
        raise InputError(
            f'The cohort is empty: of {len(stays):,} stays, none is left after the rule "{rule.demand}". '
            f"Check {rule.setting}."
        )
    cohort = selection.cohort
    outcome, training = cohort["outcome"].to_numpy(), pc.equal(cohort["split"], "train").to_numpy()
    if not training.any():
        raise InputError(f"All {len(cohort):,} stays of the cohort are test stays. Check `split`.")
    write_selection(context, selection)
    context.summary(
        f"Cohort: {len(cohort):,} of {len(stays):,} stays, {outcome.sum():,} with the outcome; "
        f"{training.sum():,} train and {(~training).sum():,} test."
    )
    context.facts["training_outcomes"] = np.unique(outcome[training]).tolist()


def choose_for_scoring(context: Context) -> None:
    stays, fixed_window = context.read("stays"), context.run.facts("load")["fixed_window"]
    write_selection(context, select(stays, scoring_rules(stays, context.study.cohort, fixed_window=fixed_window)))


def _gather(stays: Part, cohort: Part, window: Window, parts: dict[str, Part]) -> Outputs:
    own = stays_of(stays, parts["measurements"].bucket)
    own = own.filter(pc.is_in(own["stay_id"], cohort.read(["stay_id"])["stay_id"]))
    measurements = parts["measurements"].read(READING_COLUMNS, TEXT_COLUMNS)
    for timelines in gather_timelines(own, measurements, parts["events"].read(EVENT_COLUMNS, TEXT_COLUMNS), window):
        yield "timelines", timelines.to_table()


def gather(context: Context) -> None:
    settings = context.study.cohort
    window = Window(settings.cutoff_hours * HOUR, round(settings.lookback_hours * HOUR), context.study.zone)
    stays, cohort = (context.run.parts(name).get(None, Part(name, None, ())) for name in ("stays", "cohort"))
    context.map_buckets(partial(_gather, stays, cohort, window), ["measurements", "events"], ["timelines"])
