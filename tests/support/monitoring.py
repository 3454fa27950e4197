"""Small monitoring records, built in memory or as a synthetic study."""

from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import yaml

from tercet import resources
from tercet.alerts.incidents import NO_MARKS
from tercet.alerts.labels import Labels
from tercet.alerts.layout import Layout
from tercet.alerts.periods import Calendar
from tercet.alerts.rows import Recipe, read_inputs
from tercet.alerts.rule_file import parse_rules
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.store.contracts import contract
from tercet.study.alerts import AlertSettings
from tercet.synthetic.home import write_home_monitoring
from tercet.timelines.gather import gather_timelines
from tercet.timelines.rows import TaskRows

HOUR, DAY = 3_600, 86_400
START = 1_709_251_200  # 2024-03-01 00:00 UTC
QUICK = {"trials": 2, "folds": 3, "search": {"depth": [2, 3], "learning_rate": [0.3], "rounds": [25]}, "patience": 8}


def moment(day, hour=8):
    """On the stay's day, counted from 1."""
    return datetime.fromtimestamp(START + (day - 1) * DAY + round(hour * HOUR), UTC)


def stay(name="s", patient="p", **more):
    return {"stay_id": name, "patient_id": patient, "start": moment(1, 0), "split": "train", "bucket": 0, **more}


def reading(concept, value, day, hour=8, **more):
    own = {"concept": concept, "value": value, "time": moment(day, hour), "date_only": False}
    return {"patient_id": "p", "stay_id": "s", **own, **more}


def event(name, day, hour=8, **more):
    own = {"name": name, "kind": "other", "time": moment(day, hour), "date_only": False}
    return {"patient_id": "p", "stay_id": "s", **own, **more}


def records(measurements=(), events=(), diagnoses=(), stays=None):
    given = {"stays": stays or [stay()], "measurements": measurements, "events": events, "diagnoses": diagnoses}
    tables = {name: pa.Table.from_pylist(list(rows), contract(name).schema) for name, rows in given.items()}
    (timelines,) = gather_timelines(*tables.values())
    return timelines


def rules_of(*conditions, period=DAY, **more):
    """One rule of level 4 for each condition."""
    listed = [{"name": f"R{n}", "level": 4, "when": when} for n, when in enumerate(conditions, start=1)]
    return parse_rules({"rules": listed, **more}, Dictionary.load(), period)


def recipe(rules=None, layout=None, zone=None, settings=None, **more):
    settings = AlertSettings.model_validate(settings or {})
    rules = rules or rules_of({"variable": "weight", "above": "100 kg"}, period=settings.period_seconds)
    layout = Layout(**{"vitals": rules.variables, **(layout or {})})
    return Recipe(settings, rules, layout, Calendar.of(settings, zone), EventNames.load(), **more)


def incidents_of(plan, held, as_of=None, **labels):
    periods = plan.periods(held, as_of=as_of)
    label, _ = Labels(plan.settings.labels, **labels).of(held, periods.incidents, plan.calendar, NO_MARKS)
    return plan.build(TaskRows(held, periods.incidents.moments(held), label), periods)


def built(plan, held, **more):
    """The incidents' columns as lists, with each input under its name and None for missing."""
    rows = incidents_of(plan, held, **more)
    matrix = read_inputs(rows["inputs"], len(plan.inputs))
    named = zip(plan.inputs, matrix.T, strict=True)
    return rows.to_pydict() | {about.name: [None if np.isnan(v) else float(v) for v in own] for about, own in named}


def home_study(folder, patients=40, **alerts):
    """The demo's settings on a small cohort, with quick training."""
    write_home_monitoring(folder / "data", patients)
    (folder / "rules.yaml").write_bytes(resources.conf("rules", "heart_failure.yaml").read_bytes())
    settings = yaml.safe_load(resources.conf("studies", "alerts_demo.yaml").read_bytes())
    settings["alerts"] |= {"training": QUICK, "drop_one": 3, **alerts}
    return settings | {"models": {"bootstrap": 20}}
