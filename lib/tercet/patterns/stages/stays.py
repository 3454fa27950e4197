"""Rows from the main job's cohort: each stay, summarised up to the cutoff."""

from collections.abc import Collection
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tercet.days import HOUR
from tercet.features.derived import load_definitions
from tercet.patterns.at_procedure import stay_fact
from tercet.patterns.stages.rows import ID, Columns, Recipe, covariate_names, joined, refuse_too_many
from tercet.patterns.summaries import summaries_of, summary_names
from tercet.pipeline.context import Context
from tercet.store.workers import Outputs
from tercet.timelines.excerpts import Timelines


def recipe_of(context: Context) -> Recipe:
    facts = ["age", "sex", "ward", *covariate_names(context.read("stays", ["split", "covariates"]))]
    return {"facts": facts, "derived": load_definitions(), "cohort": context.study.cohort.model_dump(mode="json")}


def _labels(context: Context, recipe: Recipe) -> dict[str, tuple[str, str]]:
    definitions, cutoff = recipe["derived"], context.study.cohort.cutoff_hours * HOUR
    concepts = {row["concept"]: row for row in context.read("concepts").to_pylist()} | dict(definitions["concepts"])
    pooled = {part for _, definition in definitions["concepts"] for part in definition.get("pool", ())}
    return {
        name: (f"{concepts[concept]['label']}, {words}", concepts[concept].get("unit") or "")
        for concept in sorted(concepts.keys() - pooled)
        for name, words in summary_names(concept, definitions, cutoff)
    }


def _summarise(recipe: Recipe, wanted: Collection[str], timelines: Timelines) -> Outputs:
    columns = {name: values for name, values in summaries_of(timelines, recipe["derived"]) if name in wanted}
    facts = {name: stay_fact(timelines.stays, name) for name in recipe["facts"] if name in wanted}
    summaries = {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
    yield "variables", pa.table({ID: timelines.stays["stay_id"], **summaries, **facts})


def gather(context: Context, recipe: Recipe, wanted: Collection[str] | None) -> Columns:
    labels = _labels(context, recipe)
    names = [*recipe["facts"], *labels] if wanted is None else list(wanted)
    cohort = context.read("cohort")
    refuse_too_many(len(cohort), len(names))
    stay_ids, table = joined(context.map_timelines(partial(_summarise, recipe, set(names))), names)
    if wanted is None:  # Nobody asked for these by name, so one that training stays lack deserves no note.
        training = table.filter(pc.is_in(stay_ids, cohort.filter(pc.equal(cohort["split"], "train"))["stay_id"]))
        table = table.select([name for name in table.column_names if training[name].null_count < len(training)])
    return Columns(stay_ids, table, {"age": ("Age", "years"), **labels}, categorical=("ward",))
