"""Rows from the main job's cohort: each stay, summarised up to the cutoff."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tercet.days import DAY, HOUR
from tercet.expressions import tree
from tercet.expressions.evaluate import Evaluator
from tercet.expressions.vocabulary import Vocabulary, built_in_definitions, definitions_from
from tercet.features.inputs import built_in
from tercet.features.profile import Candidates
from tercet.patterns.at_procedure import stay_fact
from tercet.patterns.stages.rows import ID, Columns, Recipe, covariate_names, joined, refuse_too_many
from tercet.pipeline.context import Context
from tercet.pipeline.rows.vocabulary import vocabulary_of
from tercet.store.workers import Outputs
from tercet.timelines.rows import TaskRows

_WORDS = {"last": "last", "min": "lowest", "max": "highest", "mean": "mean", "sum": "total"}


def recipe_of(context: Context) -> Recipe:
    facts = ["age", "sex", "ward", *covariate_names(context.read("stays", ["split", "covariates"]))]
    candidates = Candidates.load(vocabulary_of(context.study))
    pools = {part: [name] for name in candidates.derived for part in candidates.parts_of_pool(name)}
    cohort = context.study.cohort.model_dump(mode="json")
    return {
        "facts": facts,
        "derived": list(candidates.derived),
        "pools": pools,
        "amounts": candidates.amounts,
        "cohort": cohort,
    }


def _summaries(context: Context, recipe: Recipe) -> dict[str, tuple[str, str, tree.Node]]:
    """What a person can work out at the bedside, by name: each with its label, unit and expression."""
    saved, seconds = recipe.get("vocabulary"), context.study.input_hours * HOUR
    definitions = definitions_from(saved["built_in"]) if saved else built_in_definitions()
    vocabulary: Vocabulary = replace(vocabulary_of(context.study), built_in=definitions)
    series = {
        row["concept"]: (row["label"], row["unit"], tree.Concept(row["concept"]))
        for row in context.read("concepts").to_pylist()
    }
    series |= {
        name: (definitions[name].label, definitions[name].unit, built_in(name, vocabulary))
        for name in recipe["derived"]
    }
    found = {}
    for concept in sorted(series.keys() - recipe["pools"].keys()):
        label, unit, node = series[concept]
        # A single entry of an amount, such as urine, says little by itself.
        usual = ("sum", "mean") if concept in recipe["amounts"] else ("min", "max", "mean")
        windows = [
            ("", seconds, usual if "sum" in usual else ("last", *usual)),
            *([("_24h", DAY, usual)] if seconds > DAY else []),
        ]
        stem = concept.removeprefix("any_") if concept in recipe["derived"] else concept
        for ending, span, functions in windows:
            for function in functions:
                when = "in the last 24 h" if ending else "value" if function == "last" else f"in {span / HOUR:g} h"
                about = (f"{label}, {_WORDS[function]} {when}", unit or "", tree.Window(function, node, span))
                found[f"{stem}_{_WORDS[function]}{ending}"] = about
    return found


def _summarise(facts: Collection[str], nodes: dict[str, tree.Node], rows: TaskRows) -> Outputs:
    values, stays = Evaluator(rows.timelines).at(rows.at), rows.timelines.stays.take(rows.at.stay)
    # Rounded, so that the mean of 7.3 and 7.4 is on a threshold of 7.35.
    summaries = {name: pa.array(values.of(node).round(9), from_pandas=True) for name, node in nodes.items()}
    yield "variables", pa.table({ID: stays["stay_id"], **summaries, **{name: stay_fact(stays, name) for name in facts}})


def gather(context: Context, recipe: Recipe, wanted: Collection[str] | None) -> Columns:
    summaries = _summaries(context, recipe)
    labels = {name: (label, unit) for name, (label, unit, _) in summaries.items()}
    names = [*recipe["facts"], *labels] if wanted is None else list(wanted)
    cohort = context.read("cohort")
    refuse_too_many(len(cohort), len(names))
    nodes = {name: summaries[name][-1] for name in names if name in summaries}
    facts = [name for name in recipe["facts"] if name in names]
    stay_ids, table = joined(context.map_rows(partial(_summarise, facts, nodes)), names)
    if wanted is None:  # Nobody asked for these by name, so one that training stays lack deserves no note.
        training = table.filter(pc.is_in(stay_ids, cohort.filter(pc.equal(cohort["split"], "train"))["stay_id"]))
        table = table.select([name for name in table.column_names if training[name].null_count < len(training)])
    return Columns(stay_ids, table, {"age": ("Age", "years"), **labels}, categorical=("ward",))
