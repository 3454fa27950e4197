"""The cohort: rules applied to the stays in order, each leaving a line in the attrition table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import NEVER, encode, to_seconds
from tercet.cleaning.stays import first_stays
from tercet.days import HOUR
from tercet.store.contracts import contract
from tercet.study.cohort import CohortSettings

ADULT = 18


@dataclass(frozen=True)
class Rule:
    demand: str
    """What a stay must meet."""
    failure: str
    """The same, said of a stay that does not."""
    setting: str
    passes: Callable[[np.ndarray], np.ndarray]
    """Which stays meet it, given which remain."""


@dataclass(frozen=True)
class Selection:
    cohort: pa.Table
    attrition: pa.Table
    excluded: pa.Table
    emptied_by: Rule | None


def _is(stays: pa.Table, name: str) -> np.ndarray:
    return np.asarray(stays[name].fill_null(False).to_numpy())


def _alone_in_admission(stays: pa.Table, remaining: np.ndarray) -> np.ndarray:
    admission, _ = encode(stays["admission_id"])
    return (np.bincount(admission, remaining)[admission] == 1) | stays["admission_id"].is_null().to_numpy()


def _time_rules(stays: pa.Table, settings: CohortSettings, *, needs_end: bool) -> Iterator[Rule]:
    start, end, death = (to_seconds(stays[name]) for name in ("start", "end", "death_time"))
    hours, cutoff = settings.shortest_hours, settings.cutoff_hours
    if needs_end and hours and (end == NEVER).any():
        yield Rule("End is known", "no end", "the stays' `end`", lambda _: end != NEVER)
    yield Rule(
        f"Lasts {hours:g} h or more",
        f"shorter than {hours:g} h",
        "`cohort.min_hours`",
        lambda _: end >= start + hours * HOUR,
    )
    yield Rule(
        f"Not known dead by hour {cutoff}",
        f"dead by hour {cutoff}",
        "`cohort.cutoff_hours`",
        lambda _: death > start + cutoff * HOUR,
    )


def study_rules(stays: pa.Table, settings: CohortSettings, *, fixed_window: bool) -> Iterator[Rule]:
    """For stays in their table's order. The presets read the further columns `measured` and `asthma`."""
    benchmark, presets = "benchmark" in settings.presets, "`cohort.presets`"
    if benchmark:
        yield Rule("Ends in the ward where it began", "moved to another ward", presets, lambda _: ~_is(stays, "moved"))
        yield Rule(
            "The only stay of its admission",
            "one of several stays in an admission",
            presets,
            lambda remaining: _alone_in_admission(stays, remaining),
        )
    if settings.first_only:
        yield Rule(
            "The patient's first stay", "not a first stay", "`cohort.first_stay_only`", lambda _: first_stays(stays)
        )
    if youngest := max(settings.min_age or 0, ADULT if benchmark else 0):
        yield Rule(
            f"Aged {youngest:g} or more",
            f"not known to be {youngest:g} or older",
            "`cohort.min_age` and the stays' `age`",
            lambda _: stays["age"].to_numpy() >= youngest,
        )
    if not fixed_window:
        yield from _time_rules(stays, settings, needs_end=True)
    if benchmark:
        yield Rule(
            "Has a reading before the cutoff", "no reading before the cutoff", presets, lambda _: _is(stays, "measured")
        )
    yield Rule(
        "Outcome is known", "no outcome", "the stays' `outcome`", lambda _: stays["outcome"].is_valid().to_numpy()
    )
    if "asthma" in settings.presets:
        yield Rule("Has an asthma diagnosis or drug", "no sign of asthma", presets, lambda _: _is(stays, "asthma"))


def scoring_rules(stays: pa.Table, settings: CohortSettings, *, fixed_window: bool) -> Iterator[Rule]:
    """Scoring needs neither an outcome nor an end. A stay that was over before the cutoff has nothing to predict."""
    if not fixed_window:
        yield from _time_rules(stays, settings, needs_end=False)


def select(stays: pa.Table, rules: Iterator[Rule]) -> Selection:
    patient, _ = encode(stays["patient_id"])
    remaining, failure = np.ones(len(stays), bool), np.full(len(stays), None, object)
    steps: list[dict[str, object]] = []
    emptied_by = None
    for rule in [Rule("All stays", "", "", lambda everything: everything), *rules]:
        removed = remaining & ~rule.passes(remaining)
        failure[removed] = rule.failure
        remaining = remaining & ~removed
        counts = {"stays": remaining.sum(), "patients": len(np.unique(patient[remaining])), "removed": removed.sum()}
        steps.append({"step": len(steps), "rule": rule.demand, **counts})
        emptied_by = rule if removed.any() and not remaining.any() else emptied_by
    excluded = pa.table({"stay_id": stays["stay_id"], "reason": pa.array(failure, pa.string())})
    return Selection(
        stays.filter(remaining).select(contract("cohort").schema.names),
        pa.Table.from_pylist(steps, contract("attrition").schema),
        excluded.filter(pc.is_valid(excluded["reason"])),
        emptied_by,
    )
