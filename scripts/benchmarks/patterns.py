"""How fast and how good the pattern search is.

    .venv/bin/python scripts/benchmarks/patterns.py speed [--rows 100000]
    .venv/bin/python scripts/benchmarks/patterns.py recovery
    .venv/bin/python scripts/benchmarks/patterns.py folds STUDY [--repeats 8] [--max-variables 10]

`speed` and `recovery` use synthetic data. `folds` cross-validates within the training rows of a patterns study that
has been run, and never reads its test rows. With `--max-variables` it tries only the table of points.
Everything runs on one thread.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

import tercet
from tercet.evaluation.metrics import Confusion, auroc
from tercet.location import Location
from tercet.patterns.candidates import candidates_of
from tercet.patterns.classifier import PatternClassifier
from tercet.patterns.editor import Editor
from tercet.patterns.fit import fit_ratio
from tercet.patterns.history import History, Version
from tercet.patterns.pattern import Pattern
from tercet.patterns.stages.editing import training_of
from tercet.patterns.training import Training

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from support.checklists import PLANTED, best_by_enumeration, is_recovered, planted, small


def timed(work: Callable[[], object]) -> np.ndarray:
    """CPU seconds and seconds on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    return np.array([time.process_time() - cpu, time.perf_counter() - clock])


def speed(rows: int) -> None:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 100))).add_prefix("x")
    outcome = (frame.iloc[:, :12].clip(0).sum(axis=1) + random.logistic(size=rows) > 8).to_numpy(int)
    models = {objective: PatternClassifier(objective=objective) for objective in ("gmean", "ranking")}
    seconds = {f"search, {name}": timed(partial(model.fit, frame, outcome)) for name, model in models.items()}
    with tempfile.TemporaryDirectory() as folder:
        found = History("outcome", (Version(models["gmean"].pattern_, "pre", "discovered"),))
        editor = Editor(Location.of(folder) / "pattern.yaml", found, Training(frame, outcome))

        def edit(cut: int) -> None:
            editor.change(f"x99 > {cut / 10}", 1)
            editor.assess()
            editor.save()

        seconds["one edit, its figures and saving"] = np.median([timed(partial(edit, cut)) for cut in range(9)], axis=0)
    forest = seconds["default random forest"] = timed(
        partial(RandomForestClassifier(random_state=0).fit, frame, outcome)
    )
    print(
        f"{rows:,} synthetic rows by 100 variables\n{'':34}{'CPU s':>9}{'of forest':>11}{'clock s':>9}{'of forest':>11}"
    )
    for name, (cpu, clock) in seconds.items():
        print(f"{name:34}{cpu:9.3f}{cpu / forest[0]:11.5f}{clock:9.3f}{clock / forest[1]:11.5f}")


def recovery() -> None:
    names = {text.split()[0] for text in PLANTED}
    for rows in (2_000, 10_000):
        for objective in ("ranking", "gmean"):
            exact, true, noise = 0, [], []
            for frame, outcome in (planted(seed, rows) for seed in range(10)):
                pattern = PatternClassifier(objective=objective).fit(frame, outcome).pattern_
                used = {condition.variable for condition in pattern.conditions}
                exact += is_recovered(pattern, frame)
                true, noise = [*true, len(used & names)], [*noise, len(used - names)]
            print(
                f"Planted 3 of 8, {rows:,} synthetic rows, {objective}: exactly recovered in {exact} of 10; "
                f"{np.mean(true):.1f} true and {np.mean(noise):.1f} noise variables on average"
            )
    gaps = [
        best_by_enumeration(frame, outcome, 5)
        - (PatternClassifier(objective="gmean", max_conditions=5).fit(frame, outcome).training_.confusion.g_mean or 0)
        for frame, outcome in map(small, range(100))
    ]
    print(
        f"100 enumerated synthetic problems: G-mean short of the best by {np.mean(gaps):.4f}, at most {max(gaps):.4f}"
    )


def greedy(variables: pd.DataFrame, outcome: np.ndarray) -> Pattern:
    """Forward selection of ten of the same candidates, each time the one that most raises the training AUROC."""
    candidates, counts, chosen = candidates_of(variables, outcome, 16), np.zeros(len(outcome), int), []
    for _ in range(10):
        groups, group = 2 * counts.max() + 4, 2 * counts + outcome
        moved = candidates.tally(group, groups)
        rows = np.bincount(group, minlength=groups)[:, None] - moved + np.roll(moved, 2, axis=0)
        controls, cases = rows[0::2], rows[1::2]
        pairs_in_order = (cases * (controls.cumsum(axis=0) - controls / 2)).sum(axis=0)
        pairs_in_order[chosen] = 0
        chosen.append(int(pairs_in_order.argmax()))
        counts = counts + candidates.met(chosen[-1])
    return fit_ratio([candidates.conditions[place] for place in chosen], variables, outcome)


def folds(study: str, repeats: int, max_variables: int | None) -> None:
    training = training_of(tercet.open_run(study))
    x, y = training.variables, training.outcome
    searches = {
        "greedy forward selection": greedy,
        "the paper's search": lambda *rows: PatternClassifier.as_published().fit(*rows).pattern_,
        "objective gmean": lambda *rows: PatternClassifier(objective="gmean").fit(*rows).pattern_,
        "objective ranking": lambda *rows: PatternClassifier(objective="ranking").fit(*rows).pattern_,
    }
    if max_variables:
        banded = PatternClassifier(max_variables=max_variables)
        searches = {"greedy forward selection": greedy, "table of points": lambda *rows: banded.fit(*rows).pattern_}
    figures: dict[str, list[tuple[float | None, float | None]]] = {name: [] for name in searches}
    for fit, held in RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=1).split(x, y):
        for name, search in searches.items():
            pattern = search(x.iloc[fit], y[fit])
            confusion = Confusion.of(y[held], pattern.matches(x.iloc[held]))
            figures[name].append((auroc(y[held], pattern.score(x.iloc[held])), confusion.g_mean))
    print(f"{len(y):,} rows, {x.shape[1]} variables, {repeats} x 5 folds\n{'':26}AUROC  G-mean  over greedy  folds won")
    for name, found in figures.items():
        gains = np.array(found)[:, 0] - np.array(figures["greedy forward selection"])[:, 0]
        auc, g_mean = np.mean(np.array(found), axis=0)
        print(f"{name:26}{auc:.4f}{g_mean:7.4f}{gains.mean():+13.4f}{(gains > 0).sum():11}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True, dest="command")
    commands.add_parser("speed").add_argument("--rows", type=int, default=100_000)
    commands.add_parser("recovery")
    (of_folds := commands.add_parser("folds")).add_argument("study")
    of_folds.add_argument("--repeats", type=int, default=8)
    of_folds.add_argument("--max-variables", type=int)
    arguments = vars(parser.parse_args())
    with threadpool_limits(1):
        {"speed": speed, "recovery": recovery, "folds": folds}[arguments.pop("command")](**arguments)
