"""The default and additive models against plain XGBoost, in repeated cross-validation within PhysioNet 2012 set A.

    .venv/bin/python scripts/benchmarks/mortality.py DATA [--repeats 3]

DATA is the challenge's folder. Set B is never read. All three models get the same outer folds, and Tercet's two
choose and calibrate themselves within each fold's training part. A repeat takes about five minutes on one core.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import xgboost as xgb

import tercet
from tercet.arrays import recode
from tercet.days import HOUR
from tercet.evaluation import metrics
from tercet.features.derived import load_definitions
from tercet.features.inputs import InputPlan
from tercet.features.profile import plan_inputs, profile
from tercet.features.summaries import Series, Window, summarise
from tercet.knowledge.concepts import Dictionary
from tercet.models.folds import assign_folds, splits
from tercet.models.summary_models import SummaryFitter
from tercet.store.run import Run
from tercet.timelines.excerpts import Timelines, read_timelines
from tercet.triplets.bins import Bins
from tercet.triplets.instances import Reach

PLAIN = {"objective": "binary:logistic", "eta": 0.015, "max_depth": 4, "subsample": 0.7, "colsample_bytree": 0.15}
PLAIN_TREES = 800
STATISTICS = ("first", "last", "min", "max", "mean", "count", "sum", "change")
WINDOWS = [Window(start * HOUR, end * HOUR, STATISTICS) for start, end in ((0, 48), (0, 24), (24, 48), (40, 48))]


class Stays(NamedTuple):
    patients: np.ndarray
    outcome: np.ndarray
    plain: np.ndarray
    ours: np.ndarray
    plan: InputPlan


def plain_summaries(timelines: Timelines, concepts: list[str]) -> np.ndarray:
    readings = timelines.inputs().readings
    key = readings.stay * len(concepts) + recode(timelines.concepts, concepts)[readings.concept]
    summary = summarise(Series(key, readings.time, readings.value), len(timelines) * len(concepts), WINDOWS)
    return summary.reshape(len(timelines), -1).astype(np.float32)


def stays_of(run: Run) -> Stays:
    batches = [batch for part in run.parts("timelines").values() for batch in read_timelines(part)]
    definitions, concepts = load_definitions(), sorted({name for batch in batches for name in batch.concepts})
    # The plan only lists the concepts that are common enough, and sees no outcome.
    profiled = pa.concat_tables(profile(batch, definitions) for batch in batches)
    plan = plan_inputs(profiled, definitions, Dictionary.load(), [], hours=48, lookback=False, race=False, recorded={})
    ours = np.vstack([plan.matrix(batch, Bins({}), Reach()) for batch in batches])
    facts = ours[:, [column.kind == "fact" for column in plan.columns]]
    plain = np.hstack([np.vstack([plain_summaries(batch, concepts) for batch in batches]), facts])
    stays = pa.concat_tables(batch.stays for batch in batches)
    order = np.argsort(stays["stay_id"].to_numpy())
    return Stays(
        stays["patient_id"].to_numpy()[order], stays["outcome"].to_numpy()[order], plain[order], ours[order], plan
    )


def plain_xgboost(stays: Stays, fit: np.ndarray, held: np.ndarray, seed: int) -> np.ndarray:
    rows = xgb.QuantileDMatrix(stays.plain[fit], stays.outcome[fit], nthread=1)
    booster = xgb.train({**PLAIN, "seed": seed, "nthread": 1}, rows, PLAIN_TREES)
    return booster.inplace_predict(stays.plain[held])


def one_fold(stays: Stays, fit: np.ndarray, held: np.ndarray, seed: int) -> Iterator[tuple[str, np.ndarray]]:
    yield "plain XGBoost", plain_xgboost(stays, fit, held, seed)
    fitter = SummaryFitter(stays.ours[fit], stays.outcome[fit], stays.patients[fit], stays.plan.columns, seed=seed)
    for name, fitted in (("default", fitter.fit_default()), ("additive", fitter.fit_additive())):
        yield name, metrics.sigmoid(fitted.estimator.log_odds(stays.ours[held]))


def compare(stays: Stays, repeats: int) -> None:
    risks = {name: np.zeros((repeats, len(stays.outcome))) for name in ("plain XGBoost", "default", "additive")}
    for repeat in range(repeats):
        seed = repeat + 1  # The models were developed on the folds of seed 0.
        for fit, held in splits(assign_folds(stays.patients, stays.outcome, 5, seed)):
            for name, risk in one_fold(stays, fit, held, seed):
                risks[name][repeat, held] = risk
        figures = (f"{name} {metrics.auroc(stays.outcome, risk[repeat]):.4f}" for name, risk in risks.items())
        print(f"Repeat {repeat + 1}, AUROC: {', '.join(figures)}", flush=True)

    def mean(figure: metrics.Figure, name: str, rows: np.ndarray | slice = slice(None)) -> float:
        return float(np.mean([figure(stays.outcome[rows], risk[rows]) for risk in risks[name]]))

    print("\n| Model | AUROC | Above plain XGBoost (95% interval) | Average precision | Calibration slope |")
    print("|---|---|---|---|---|")
    for name in risks:
        gain = metrics.bootstrap(
            lambda rows, name=name: mean(metrics.auroc, name, rows) - mean(metrics.auroc, "plain XGBoost", rows),
            stays.patients,
        )
        print(
            f"| {name} | {mean(metrics.auroc, name):.4f} | {gain.value:+.4f} ({gain.low:+.4f} to {gain.high:+.4f}) "
            f"| {mean(metrics.average_precision, name):.3f} | {mean(metrics.calibration_slope, name):.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        data.mkdir()
        for file in [*arguments.data.glob("set-a*"), arguments.data / "Outcomes-a.txt"]:
            (data / file.name).symlink_to(file.resolve())
        study = {"source": {"kind": "physionet2012", "path": str(data)}, "output": f"{folder}/out"}
        stays = stays_of(tercet.run(study, until="timelines"))
    compare(stays, arguments.repeats)


if __name__ == "__main__":
    main()
