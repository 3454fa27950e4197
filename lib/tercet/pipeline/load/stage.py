"""The stage `load`: split the patients, learn from the training ones, and clean every bucket's raw rows."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.cleaning import raw_rows, split, survey
from tercet.cleaning.bucket import TABLES, clean_bucket
from tercet.cleaning.labels import FeedTraits, Tables
from tercet.cleaning.learned import CLOCK, learned_from, learned_table
from tercet.cleaning.learning import learn, with_doubtful_units_held
from tercet.cleaning.midnights import learn_clocks
from tercet.cleaning.rules import FORMAT, Rules
from tercet.cleaning.stay_index import BucketStays
from tercet.cleaning.stays import survey_stay_clocks, with_dates_placed
from tercet.cleaning.survey import Survey
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.pipeline.context import Context
from tercet.pipeline.load.accounts import write_accounts
from tercet.pipeline.load.stays import RAW_STAYS
from tercet.store.parts import Part
from tercet.store.workers import Outputs, Results, join_results
from tercet.tabular.cells import with_column

BY_BUCKET = "stays_by_bucket"
Prepare = Callable[[pa.Table], pa.Table]
"""From a bucket's raw stays to its rows of `stays`."""


def _on_stays(task: Callable[[pa.Table], Outputs], parts: dict[str, Part]) -> Outputs:
    return task(stays) if len(stays := parts[RAW_STAYS].read()) else ()


def _split_evidence(by: split.Split, tables: Tables, zone: str | None, raw: pa.Table) -> Outputs:
    sides, counts = by.sides(raw)
    yield "split counts", counts
    yield "clocks", survey_stay_clocks(with_column(raw, "split", sides), tables, zone)


def _prepared(by: split.Split | None, clocks: Mapping[str, str] | None, zone: str | None, raw: pa.Table) -> pa.Table:
    """With no split, every stay is a test stay. With no clocks, its times stay as they were read."""
    stays = with_column(raw, "split", by.sides(raw)[0] if by else pa.repeat("test", len(raw)))
    return stays if clocks is None else with_dates_placed(stays, clocks, zone)


def _survey(prepare: Prepare, tables: Tables, zone: str | None, is_new_data: bool, parts: dict[str, Part]) -> Outputs:
    if not len(raw_stays := parts[RAW_STAYS].read()):
        return
    yield BY_BUCKET, (stays := prepare(raw_stays))
    yield "stays", stays.append_column("bucket", pa.repeat(parts[RAW_STAYS].bucket, len(stays)))
    yield "stay count", pa.table({"stays": [len(stays)]})
    if raw := raw_rows.unpack(parts["raw_rows"].batches()):
        yield from survey.survey(raw, BucketStays.of(stays), tables, zone, is_new_data)


def _clean(rules: Rules, parts: dict[str, Part]) -> Outputs:
    if raw := raw_rows.unpack(parts["raw_rows"].batches()):
        yield from clean_bucket(raw, BucketStays.of(parts[BY_BUCKET].read()), rules)


def _surveys(context: Context, prepare: Prepare, tables: Tables, *, is_new_data: bool) -> Results:
    """Also writes `stays`, and its partitioned copy from which a task reads only its own bucket."""
    task = partial(_survey, prepare, tables, context.study.zone, is_new_data)
    found = context.map_buckets(task, [RAW_STAYS, "raw_rows"], ["stays", BY_BUCKET], survey.SUMS)
    context.facts["stays"] = pc.sum(found.pop("stay count")["stays"]).as_py()
    return found


def _learned_split(context: Context, tables: Tables) -> tuple[split.Split, pa.Table]:
    """And what the training stays show of their clocks."""
    study = context.study

    def over_stays(task: Callable[[pa.Table], Outputs]) -> Results:
        return context.map_buckets(partial(_on_stays, task), [RAW_STAYS], sums={**split.SUMS, **survey.SUMS})

    surveyed = over_stays(partial(split.survey_for_split, study.split)) if split.needs_survey(study.split) else {}
    by = split.Split.of(study.split, study.seed, study.zone, surveyed)
    found = over_stays(partial(_split_evidence, by, tables, study.zone))
    for note in by.notes(found["split counts"]):
        context.note(note)
    return by, found["clocks"]


def _learned_rules(context: Context, tables: Tables) -> tuple[Rules, Survey]:
    study, (by, stay_clocks) = context.study, _learned_split(context, tables)
    surveys = _surveys(
        context, partial(_prepared, by, learn_clocks(stay_clocks), study.zone), tables, is_new_data=False
    )
    evidence = Survey.of(join_results([*surveys.items(), ("clocks", stay_clocks)]))
    unlearned = Rules(Dictionary.load(study.concepts), EventNames.load(study.events), tables, {}, study.zone)
    return learn(unlearned, evidence), evidence


def _saved_rules(context: Context, tables: Tables, saved: Mapping[str, Any]) -> Rules:
    names = Dictionary.from_dict(saved["dictionary"]), EventNames.from_dict(saved["event_names"])
    rules = Rules(*names, tables, saved["learned"], context.study.zone, saved["cleaning_format"])
    clocks = None if rules.format == 1 else rules.learned.get(CLOCK, {})
    surveys = _surveys(context, partial(_prepared, None, clocks, rules.zone), tables, is_new_data=True)
    return rules if rules.format == 1 else with_doubtful_units_held(rules, Survey.of(surveys))


def run(context: Context, saved: Mapping[str, Any] | None = None) -> None:
    """With `saved`, nothing is learned from the data, and every stay is on the test side."""
    read = context.run.facts("read")
    context.facts["fixed_window"] = read["fixed_window"]
    tables = {name: FeedTraits(**fields) for name, fields in read["tables"].items()}
    rules, evidence = (
        (_saved_rules(context, tables, saved), Survey.of({})) if saved else _learned_rules(context, tables)
    )
    results = context.map_buckets(partial(_clean, rules), ["raw_rows", BY_BUCKET], TABLES, raw_rows.SUMS)
    write_accounts(context, results, rules, evidence, context.facts["stays"])
    context.write("learned", learned_table(rules.learned))


def preparation(context: Context) -> dict[str, Any]:
    """What a saved model must carry so that `load_stages_with` cleans new data in the same way."""
    return {
        "dictionary": Dictionary.load(context.study.concepts).to_dict(),
        "event_names": EventNames.load(context.study.events).to_dict(),
        "learned": learned_from(context.read("learned")),
        "conventions": context.run.facts("read")["conventions"],
        "cleaning_format": FORMAT,
    }
