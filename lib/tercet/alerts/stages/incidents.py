"""The stage `incidents`: one row for each stay and period, built bucket by bucket with no shuffle."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.alerts.labels import NO_INCIDENT
from tercet.alerts.layout import SURVEY, SURVEY_KEYS, choose_layout, find_name, survey
from tercet.alerts.periods import Calendar
from tercet.alerts.records import DEATH, OUTCOME, Records, in_batches
from tercet.alerts.rows import SOURCE_TABLES, Recipe, Truth
from tercet.alerts.rules import RuleSet
from tercet.alerts.stages import sources
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary, name_key
from tercet.knowledge.events import EventNames
from tercet.pipeline.context import Context
from tercet.sources.physionet2019 import LABEL
from tercet.sources.reader import USED
from tercet.store.contracts import contract
from tercet.store.parts import Part
from tercet.store.workers import Outputs
from tercet.study.study import Study

NO_READING = "no reading in any period"
_TALLY = pa.schema({"what": pa.string(), "reason": pa.string(), "rows": pa.int64()})
_ENCODED = ("patient_id", "stay_id", "concept", "name")


def stays_of(stays: Part, bucket: int | None) -> pa.Table:
    rows = stays.read()
    return rows.filter(pc.equal(rows["bucket"], bucket))


def _batches(stays: pa.Table, parts: dict[str, Part]) -> Iterator[Records]:
    if len(stays):
        tables = {
            name: parts[name].read(encoded=[column for column in _ENCODED if column in contract(name).schema.names])
            for name in SOURCE_TABLES
        }
        yield from in_batches(stays, tables)


def _survey(stays: Part, parts: dict[str, Part]) -> Outputs:
    own = stays_of(stays, parts["measurements"].bucket)
    for records in _batches(own.filter(pc.equal(own["split"], "train")), parts):
        yield "survey", survey(records)


def _build(recipe: Recipe, stays: Part, parts: dict[str, Part]) -> Outputs:
    own = stays_of(stays, parts["measurements"].bucket)
    recipe = recipe.for_stays(own)
    for records in _batches(own, parts):
        rows, counts = recipe.build(records)
        yield "incidents", rows
        ids = records.stays["stay_id"]
        idle = ids.filter(pc.invert(pc.is_in(ids, pc.unique(rows["stay_id"]))))
        yield "excluded", pa.table({"stay_id": idle, "reason": pa.repeat(NO_READING, len(idle))})
        counts["incidents", USED] = len(rows) - rows["label"].null_count
        counts["incidents", "no label"] = rows["label"].null_count
        tally = [{"what": what, "reason": reason, "rows": count} for (what, reason), count in counts.items()]
        yield "tally", pa.Table.from_pylist(tally, _TALLY)


def build(context: Context, recipe: Recipe) -> Counter[tuple[str, str]]:
    """Write `incidents` and `excluded`, and say what became of the vitals, labels and incidents."""
    task = partial(_build, recipe, context.run.parts("stays")[None])
    results = context.map_buckets(task, SOURCE_TABLES, ["incidents"], {"tally": ("what", "reason")})
    unusable = context.read("unusable_stays")
    idle = [results["excluded"].cast(unusable.schema)] if "excluded" in results else []
    context.write("excluded", pa.concat_tables([unusable, *idle]).sort_by("stay_id"))
    counts = Counter(
        {(r["what"], r["reason"]): r["rows"] for r in results.get("tally", _TALLY.empty_table()).to_pylist()}
    )
    read = sum(count for (what, _), count in counts.items() if what == "vitals")
    for (what, reason), count in sorted(counts.items()):
        if what == "vitals" and reason != USED and count > 0.1 * read:
            context.note(f"{count / read:.0%} of the readings of vitals are in no incident, being {reason}.")
    return counts


def _outcome_events(study: Study, found: pa.Table, dictionary: Dictionary) -> list[str]:
    """The events under the names that cleaning gave them."""
    present = found.filter(pc.equal(found["kind"], "event"))["name"].to_pylist()
    normal = EventNames.load(study.events)
    names = []
    for given in study.alerts.labels.events:
        spellings = {given, *(normal.name(given, kind) or given for kind in ("other", "prescription", "procedure"))}
        keys = {name_key(spelling) for spelling in spellings}
        alike = [name for name in (*present, DEATH, OUTCOME) if name_key(name.removesuffix(" (given)")) in keys]
        names += alike or [find_name(given, present, dictionary, "alerts.labels.events")]
    return list(dict.fromkeys(names))


def _truth(study: Study, found: pa.Table, concepts: list[str], dictionary: Dictionary) -> Truth:
    labels = sources.label_settings(study)
    if labels.column:
        among = [*concepts, *[LABEL] * sources.is_sepsis_data(study)]
        return Truth(column=find_name(labels.column, among, dictionary, "alerts.labels.column"))
    return Truth(sources.read_adjudications(study), events=_outcome_events(study, found, dictionary))


def _refuse_unread_words(context: Context) -> None:
    """A label or an alert that was rejected would pass for an absent one."""
    named = {name_key(name) for name in (context.study.alerts.labels.column, context.study.alerts.alert_column) if name}
    for concept in context.read("concepts").to_pylist():
        if name_key(concept["concept"]) in named and concept["rejected"] > concept["used"]:
            raise InputError(
                f"Most values of '{concept['concept']}' could not be read; see the table `rejects`. If they are words, "
                f"add to the study: concepts: {{{concept['concept']}: {{words: {{'yes': 1, 'no': 0}}}}}}"
            )


def _note_gaps(context: Context, recipe: Recipe, concepts: list[str], counts: Counter[tuple[str, str]]) -> None:
    absent = [name for name in recipe.rules.variables if name not in concepts]
    if len(absent) == len(recipe.rules.variables):
        raise InputError(
            f"The data has none of the rules' variables ({', '.join(absent)}). Correct the rule file, or give the "
            "data's names as aliases under `concepts`."
        )
    if absent:
        context.note(f"The data has no {', '.join(absent)}, so the conditions on them never hold.")
    if recipe.truth.file:
        counts["labels", NO_INCIDENT] = len(recipe.truth.file.rows) - counts["labels", USED]
    if astray := counts["labels", NO_INCIDENT]:
        context.note(f"{astray:,} rows of labels match no incident: no such id, or no reading in that period.")


def run(context: Context) -> None:
    study, settings, dictionary = context.study, context.study.alerts, Dictionary.load(context.study.concepts)
    _refuse_unread_words(context)
    concepts = [row["concept"] for row in context.read("concepts").to_pylist() if row["used"]]
    task = partial(_survey, context.run.parts("stays")[None])
    found = context.map_buckets(task, SOURCE_TABLES, sums={"survey": SURVEY_KEYS}).get("survey", SURVEY.empty_table())
    truth, document, column = _truth(study, found, concepts, dictionary), None, None
    if file := sources.rule_file(study):
        rules, document = sources.read_rules(study, file, dictionary)
    else:
        column = find_name(str(settings.alert_column), concepts, dictionary, "alerts.alert_column")
        rules = RuleSet.of_column(column, levels=settings.alert_column_holds == "levels")
    if truth.column in rules.variables:
        raise InputError(f"'{truth.column}' holds the labels, so it cannot also raise alerts. Correct one of the two.")
    barred = {name for name in (truth.column, column, *truth.events) if name}
    layout = choose_layout(found, settings.inputs, dictionary, rules.variables, barred)
    limits, calendar = sources.read_limits(study, rules, dictionary), Calendar.of(settings, study.zone)
    recipe = Recipe(settings, rules, layout, calendar, limits, truth, study.seed)

    counts = build(context, recipe)
    _note_gaps(context, recipe, concepts, counts)
    if strangers := len(np.setdiff1d(limits.rows["patient_id"], context.read("stays", ["patient_id"])["patient_id"])):
        context.note(f"{strangers:,} patients in alerts.limits have no stay. Check that the ids are spelled alike.")
    inputs = [{"position": place, **about._asdict()} for place, about in enumerate(recipe.inputs)]
    context.write("alert_inputs", pa.Table.from_pylist(inputs))
    context.facts.update(
        rules=document,
        rules_name=rules.name,
        alert_column=column,
        period_seconds=settings.period_seconds,
        layout=layout.model_dump(),
        tally=[[what, reason, count] for (what, reason), count in counts.most_common() if count],
    )
    labelled, unlabelled = counts["incidents", USED], counts["incidents", "no label"]
    context.summary(f"Incidents: {labelled:,} with a label, {unlabelled:,} without; {len(inputs)} inputs each.")
