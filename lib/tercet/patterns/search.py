"""Pre-mode: finding a pattern from data alone, by a beam search with swaps."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tercet.errors import InputError
from tercet.patterns.candidates import Candidates, candidates_of
from tercet.patterns.fit import fit_ratio
from tercet.patterns.guide import guide_log_odds
from tercet.patterns.links import SIGNIFICANT, chi_square
from tercet.patterns.objectives import GMean, Objective, Ranking
from tercet.patterns.pattern import Condition, Pattern
from tercet.study.patterns import Search

PAPER = {"objective": "gmean", "cuts": 1, "significance": SIGNIFICANT}
"""The settings under which the search is the one that the paper describes."""
Chosen = tuple[int, ...]
_NARROWEST, _WIDEST, _CELLS_PER_STEP = 8, 64, 4_000_000
_BETTER = 1e-9
_TOLERANCE = 0.004
"""A shorter pattern wins over one that is better by no more than this."""


def _values(objective: Objective, chosen: Chosen) -> np.ndarray:
    values = objective.with_each(chosen)
    values[list(chosen)] = -np.inf
    return values


def _value(objective: Objective, chosen: Chosen) -> float:
    return float(objective.with_each(chosen[1:])[chosen[0]])


def _widen(objective: Objective, candidates: Candidates, beam: list[Chosen], width: int) -> dict[Chosen, float]:
    """The best patterns with one more condition, best first."""
    found: dict[Chosen, float] = {}
    for chosen in beam:
        values = _values(objective, chosen)
        order = np.argsort(-values, kind="stable")[: len(values) - len(chosen)]
        # Each variable's best cut comes before any second one, or the beam would fill with near copies.
        leading = np.zeros(len(order), bool)
        leading[np.unique(candidates.variable[order], return_index=True)[1]] = True
        for added in [*order[leading][:width].tolist(), *order[~leading][:width].tolist()][:width]:
            found[tuple(sorted((*chosen, added)))] = float(values[added])
    return dict(sorted(found.items(), key=lambda entry: -entry[1])[:width])


def _swapped(objective: Objective, chosen: Chosen, value: float) -> tuple[Chosen, float]:
    """Replace one condition at a time, until no replacement helps."""
    unchanged = 0
    while unchanged < len(chosen):
        values = _values(objective, chosen[1:])
        best = int(values.argmax())
        if values[best] > value + _BETTER:
            chosen, value, unchanged = (*chosen[1:], best), float(values[best]), 1
        else:
            chosen, unchanged = (*chosen[1:], chosen[0]), unchanged + 1
    return tuple(sorted(chosen)), value


def _best_of_each_size(
    objective: Objective, candidates: Candidates, most: int, width: int, seeds: Iterable[Chosen] = ()
) -> dict[Chosen, float]:
    """Shortest first. Each seed joins the beam when it reaches that size."""
    beam: list[Chosen] = [()]
    best: dict[Chosen, float] = {}
    for size in range(1, min(most, len(candidates)) + 1):
        found = _widen(objective, candidates, beam, width)
        starts = list(found.items())[: max(1, width // 8)]
        starts += [(seed, _value(objective, seed)) for seed in seeds if len(seed) == size]
        found |= dict(_swapped(objective, *start) for start in starts)
        beam = sorted(found, key=lambda chosen: -found[chosen])
        best[beam[0]] = found[beam[0]]
        if best[beam[0]] >= 1 - _TOLERANCE:
            break
    return best


def _shortest(best: dict[Chosen, float], of_pins: float | None) -> Chosen:
    """The shortest within the tolerance of the best. Where there are pins, that may be none besides."""
    best = best if of_pins is None else {(): of_pins, **best}
    return next(chosen for chosen, value in best.items() if value >= max(best.values()) - _TOLERANCE)


def _choose(candidates: Candidates, outcome: np.ndarray, pinned: np.ndarray, most: int, search: Search) -> Chosen:
    cells = candidates.codes.size + 100 * len(candidates)
    width = search.beam or min(max(_CELLS_PER_STEP // cells, _NARROWEST), _WIDEST)
    guide = guide_log_odds(candidates, outcome) if search.objective == "ranking" else outcome.astype(float)
    objective: Objective = Ranking(candidates, guide, pinned)
    ranked = _best_of_each_size(objective, candidates, most, width)
    ranks_best = _shortest(ranked, objective.of_pins() if pinned.any() else None)
    if search.objective == "ranking":
        return ranks_best
    # Grown by G-mean alone, patterns stay at "1 of n": a higher ratio pays only once most of its conditions are in.
    objective = GMean(candidates, outcome, pinned)
    best = _best_of_each_size(objective, candidates, most, width, seeds=ranked)
    # G-mean sees one ratio only, and will drop a true condition to land on it a little better.
    if ranks_best and _value(objective, ranks_best) >= max(best.values()) - 2 * _TOLERANCE:
        return ranks_best
    return _shortest(best, objective.of_pins() if pinned.any() else None)


def _linked(candidates: Candidates, outcome: np.ndarray, level: float) -> np.ndarray:
    """Which conditions raise the risk significantly; failing any, the one that comes nearest."""
    controls, cases = candidates.tally(outcome, 2)
    _, p = chi_square(cases, cases + controls, outcome.sum(), len(outcome))
    p = np.where(cases > (cases + controls) * outcome.mean(), p, 2)
    return np.asarray((p < level) | (np.arange(len(p)) == p.argmin()))


def discover(variables: pd.DataFrame, outcome: np.ndarray, search: Search) -> Pattern:
    """The pattern for outcomes of 0 and 1. Pinned conditions come first, then the others by variable."""
    pins = list(dict.fromkeys(map(Condition.parse, search.pin)))
    if len(pins) > search.max_conditions:
        raise InputError(f"{len(pins)} conditions are pinned, but `max_conditions` is {search.max_conditions}.")
    for pin in pins:
        pin.check(variables)
    pinned = sum((pin.met(variables) for pin in pins), np.zeros(len(outcome), np.intp))
    # A pin settles its variable: the search may not add a near copy of it, or its opposite.
    candidates = candidates_of(variables, outcome, search.cuts, [*search.forbid, *(pin.variable for pin in pins)])
    if not len(candidates) or len(pins) == search.max_conditions:
        if not pins:
            raise InputError("No variable differs between training rows, apart from any that `forbid` names.")
        return fit_ratio(pins, variables, outcome)
    if search.significance is not None:
        candidates = candidates.only(_linked(candidates, outcome, search.significance))
    chosen = _choose(candidates, outcome, pinned, search.max_conditions - len(pins), search)
    return fit_ratio([*pins, *(candidates.conditions[place] for place in chosen)], variables, outcome)
