"""Rows from the main job's cohort: each stay, summarised up to the cutoff."""

from collections.abc import Collection
from functools import partial

import pyarrow as pa

from tercet.features.derived import load_definitions
from tercet.patterns.at_procedure import stay_fact
from tercet.patterns.summaries import summaries_of, summary_names
from tercet.pipeline.context import Context
from tercet.pipeline.patterns.rows import ID, Columns, Recipe, covariate_names, joined, refuse_too_many
from tercet.prepare.days import HOUR
from tercet.prepare.timelines import Timelines
from tercet.store.workers import Outputs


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
    yield "variables", pa.table({ID: timelines.stays["stay_id"], **columns, **facts})


def gather(context: Context, recipe: Recipe, wanted: Collection[str] | None) -> Columns:
    labels = _labels(context, recipe)
    names = [*recipe["facts"], *labels] if wanted is None else list(wanted)
    refuse_too_many(len(context.read("cohort", ["split"])), len(names))
    results = context.map_timelines(partial(_summarise, recipe, set(names)))
    if wanted is None:  # Most derived concepts cannot be made from a given source, which deserves no note.
        made = set(results["variables"].column_names)
        names = [
            name for name in names if name in made and results["variables"][name].null_count < len(results["variables"])
        ]
    return Columns(*joined(results, names), {"age": ("Age", "years"), **labels}, categorical=("ward",))
