"""Rows at an index procedure: who is in the cohort, their kidney injury, and their variables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import to_timestamps
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import GIVEN, EventNames
from tercet.patterns.anchors import Anchors
from tercet.patterns.at_procedure import STAY_FIELDS, events_called, stay_fact, variables_at
from tercet.patterns.columns import variables_from
from tercet.patterns.kidney import excluded_by, exclusions, injury
from tercet.patterns.selection import Rule, select, stays_of, write_selection
from tercet.patterns.stages.cohort import write_study_cohort
from tercet.patterns.stages.rows import ID, Columns, Recipe, covariate_names, joined, refuse_too_many
from tercet.patterns.variables import as_flags
from tercet.pipeline.context import Context
from tercet.store.contracts import contract
from tercet.store.parts import Part
from tercet.store.workers import Outputs
from tercet.study.patterns import Procedure, Variable
from tercet.study.section import nearest

_TABLES = ("measurements", "events", "diagnoses")
_SETTING = "patterns.procedure"


def _settings(context: Context) -> Procedure:
    assert context.study.patterns.procedure
    return context.study.patterns.procedure


def _spellings(context: Context, texts: Sequence[str]) -> tuple[str, ...]:
    """What loading would have called events of these names."""
    names = EventNames.load(context.study.events)
    found = (names.name(text, kind) for text in texts for kind in ("procedure", "other"))
    return tuple(dict.fromkeys(name for name in found if name))


def _readings(measurements: Part, concepts: Collection[str], patients: pa.ChunkedArray) -> pa.Table:
    wanted = pa.array(concepts, pa.string())
    batches = (rows.filter(pc.is_in(rows["concept"], wanted)) for rows in measurements.batches())
    rows = pa.concat_tables(list(batches) or [measurements.read()])
    return rows.filter(pc.is_in(rows["patient_id"], patients))


def _anchor(stays: Part, settings: Procedure, zone: str | None, parts: dict[str, Part]) -> Outputs:
    own, events = stays_of(stays, parts["events"].bucket), parts["events"].read()
    yield "names", pa.table({"name": events["name"].unique()})
    if not len(procedures := events_called(events, settings.events)) or not len(own):
        return
    anchors = Anchors.of(own, procedures, zone)
    facts = {"stay_id": anchors.stays["stay_id"], "time": to_timestamps(anchors.end), "inside": anchors.inside}
    facts |= {"date_only": anchors.begin != anchors.end, "first": anchors.first_of_patient()}
    if settings.outcome == "aki":
        creatinine = _readings(parts["measurements"], ["creatinine"], anchors.stays["patient_id"])
        facts |= excluded_by(anchors, own, events, parts["diagnoses"].read())
        facts |= injury(anchors, creatinine, events, settings)
    yield "anchors", pa.table({name: pa.array(column, from_pandas=True) for name, column in facts.items()})


def _anchored_stays(context: Context, settings: Procedure) -> tuple[pa.Table, set[str]]:
    """All stays, with the facts of `_anchor` where they have a procedure; and every event's name."""
    stays = context.read("stays")
    task = partial(_anchor, context.run.parts("stays").get(None, Part("stays", None, ())), settings, context.study.zone)
    results = context.map_buckets(task, _TABLES)
    facts = results.get("anchors", pa.table({"stay_id": pa.array([], pa.string())}))
    facts = facts.take(pc.index_in(stays["stay_id"], facts["stay_id"]))
    for name in facts.column_names[1:]:
        stays = stays.append_column(name, facts[name])
    return stays, {name.removesuffix(GIVEN) for name in results["names"]["name"].to_pylist()}


def _rules(stays: pa.Table, settings: Procedure, *, scoring: bool) -> Iterator[Rule]:
    def rule(demand: str, failure: str, setting: str, passes: pa.ChunkedArray | np.ndarray) -> Rule:
        return Rule(demand, failure, setting, lambda _: np.asarray(pa.chunked_array([passes]).fill_null(False)))

    anchored = "time" in stays.column_names
    has_one = stays["time"].is_valid() if anchored else np.zeros(len(stays), bool)
    yield rule("Has the index procedure", "no index procedure", f"`{_SETTING}.events`", has_one)
    if not anchored:
        return
    if not scoring:
        yield rule("The patient's first such procedure", "not a first procedure", "the events", stays["first"])
    for name in settings.excluded_covariates:
        column = variables_from(pa.table({name: stay_fact(stays, name)}), {name: "category"})[0][name]
        if (flags := as_flags(column)) is None:
            raise InputError(f"`{_SETTING}.excluded_covariates`: {name} must hold only yes and no, or 1 and 0.")
        yield rule(f"No {name}", name, f"`{_SETTING}.excluded_covariates`", flags != 1)
    if settings.outcome == "aki":
        for condition in exclusions():
            yield rule(f"No prior {condition}", f"prior {condition}", "the diagnoses", pc.invert(stays[condition]))
        if not scoring:
            after = f"in the {settings.days:g} days after"
            yield rule("Has a creatinine before", "no creatinine before", "the readings", stays["baseline"].is_valid())
            yield rule(f"Has a creatinine {after}", f"no creatinine {after}", "the readings", stays["peak"].is_valid())
    elif not scoring:
        yield rule("The procedure is within a stay", "procedure outside all stays", "the times", stays["inside"])
        yield rule("Outcome is known", "no outcome", "the stays' `outcome`", stays["outcome"].is_valid())


def _check_covariate(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"`{_SETTING}`: the stays have no covariate '{name}'. {nearest(name, known)}")


def choose(context: Context) -> None:
    settings = _settings(context)
    given = covariate_names(context.read("stays", ["split", "covariates"]))
    for name in filter(None, [*settings.excluded_covariates, *(v.covariate for v in settings.variables.values())]):
        _check_covariate(name, [*STAY_FIELDS, *given])
    stays, names = _anchored_stays(
        context, settings.model_copy(update={"events": _spellings(context, settings.events)})
    )
    for text in settings.events:
        if names.isdisjoint(name.removesuffix(GIVEN) for name in _spellings(context, [text])):
            hint = nearest(text, names) if len(names) <= 20 else nearest(text, names).partition("Choose from")[0]
            message = f"`{_SETTING}.events`: no event is called '{text}'. {hint if names else ''}".strip()
            if "time" not in stays.column_names:
                raise InputError(message)
            context.note(message)
    if settings.outcome == "aki":
        stays = stays.drop_columns("outcome").append_column(
            "outcome", pc.greater(stays["aki_stage"], 0).cast(pa.int32())
        )
    selection = select(stays, _rules(stays, settings, scoring=False))
    write_study_cohort(context, selection)
    stays = stays.filter(pc.is_in(stays["stay_id"], selection.cohort["stay_id"]))
    context.write(
        "procedures", stays.select([n for n in contract("procedures").schema.names if n in stays.schema.names])
    )


def choose_for_scoring(context: Context) -> None:
    """Each stay's first procedure is scored, with nothing needed from after it."""
    stays, _ = _anchored_stays(context, _settings(context))
    write_selection(context, select(stays, _rules(stays, _settings(context), scoring=True)))


def _resolved(context: Context, variable: Variable, concepts: Collection[str]) -> Variable:
    if variable.covariate:
        given = covariate_names(context.read("stays", ["split", "covariates"]))
        _check_covariate(variable.covariate, [*STAY_FIELDS, *given])
    if (concept := variable.concept) and concept not in concepts:
        concept = Dictionary.load(context.study.concepts).by_name(concept)
        if concept not in concepts:
            raise InputError(
                f"`{_SETTING}`: no reading is of '{variable.concept}'. {nearest(variable.concept, concepts)}"
            )
    return variable.model_copy(update={"concept": concept, "events": _spellings(context, variable.events)})


def recipe_of(context: Context) -> Recipe:
    settings, concepts = _settings(context), context.read("concepts")["concept"].to_pylist()
    variables = {name: _resolved(context, variable, concepts) for name, variable in settings.variables.items()}
    if not variables:
        facts = ["age", "sex", *covariate_names(context.read("stays", ["split", "covariates"]))]
        variables = {name: Variable(covariate=name) for name in facts if name not in settings.excluded_covariates}
        variables |= {f"{name}_last" if name in facts else name: Variable(concept=name) for name in sorted(concepts)}
    resolved = settings.model_copy(update={"events": _spellings(context, settings.events), "variables": variables})
    return {"procedure": resolved.model_dump(mode="json", exclude_defaults=True)}


def _take(
    stays: Part,
    cohort: Part,
    events: Sequence[str],
    wanted: Mapping[str, Variable],
    zone: str | None,
    parts: dict[str, Part],
) -> Outputs:
    own = stays_of(stays, parts["events"].bucket)
    if not (chosen := own.filter(pc.is_in(own["stay_id"], cohort.read(["stay_id"])["stay_id"]))["stay_id"]).length():
        return
    tables = {name: parts[name].read() for name in ("events", "diagnoses")}
    anchors = Anchors.of(own, events_called(tables["events"], events), zone)
    anchors = anchors.only(pc.is_in(anchors.stays["stay_id"], chosen).to_numpy())
    concepts = [variable.concept for variable in wanted.values() if variable.concept]
    tables["measurements"] = _readings(parts["measurements"], concepts, anchors.stays["patient_id"])
    yield "variables", pa.table({ID: anchors.stays["stay_id"], **variables_at(anchors, wanted, own, tables)})


def gather(context: Context, recipe: Recipe, wanted: Collection[str] | None) -> Columns:
    settings = Procedure(**recipe["procedure"])
    variables = {name: settings.variables[name] for name in wanted or settings.variables}
    refuse_too_many(len(context.read("cohort", ["split"])), len(variables))
    stays, cohort = (context.run.parts(name).get(None, Part(name, None, ())) for name in ("stays", "cohort"))
    results = context.map_buckets(
        partial(_take, stays, cohort, settings.events, variables, context.study.zone), _TABLES
    )
    concepts = {row["concept"]: (row["label"], row["unit"] or "") for row in context.read("concepts").to_pylist()}
    labels = {name: ("Age", "years") for name, variable in variables.items() if variable.covariate == "age"}
    for name, variable in variables.items():
        if variable.concept in concepts:
            label, unit = concepts[variable.concept]
            labels[name] = (label if name == variable.concept else name, unit)
    places = [name for name, variable in variables.items() if variable.covariate in ("site", "ward")]
    return Columns(*joined(results, variables), labels, categorical=places)
