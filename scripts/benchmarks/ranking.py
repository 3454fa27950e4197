"""How well the rankings find what was planted, and how often they find what is not there.

usage: python scripts/benchmarks/ranking.py [MIMIC3_FOLDER]

Five synthetic hospitals of 600 stays; then, given a MIMIC-III folder, placebo events at random times in its stays.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import tercet
from tercet.synthetic.hospital import write_hospital

SEEDS, FDR = range(5), 0.05
PLACEBOS, DOSES_A_DAY = 20, 0.5


def ranked(folder: Path, source: dict[str, str], **settings: object) -> pd.DataFrame:
    run = tercet.run({"source": source, "output": str(folder / "out"), **settings}, until="triplets")
    return run.read("triplets").to_pandas().set_index(["event", "concept"])


def shuffle_outcomes(folder: Path, seed: int) -> None:
    """Among patients. Death times go, since they would contradict the new outcomes."""
    admissions = pd.read_csv(folder / "ADMISSIONS.csv", dtype=str)
    died = admissions.groupby("SUBJECT_ID")["HOSPITAL_EXPIRE_FLAG"].first()
    died[:] = np.random.default_rng(seed).permutation(died.to_numpy())
    admissions.assign(HOSPITAL_EXPIRE_FLAG=admissions["SUBJECT_ID"].map(died), DEATHTIME=None).to_csv(
        folder / "ADMISSIONS.csv", index=False
    )


def planted_effects(folder: Path, seed: int) -> dict[str, float]:
    planted, source = write_hospital(folder, seed=seed), {"kind": "mimic3", "path": str(folder)}
    triplets = ranked(folder, source)
    real, linked = triplets.index.isin(planted.effects), triplets.index.isin(planted.outcome_linked)
    shuffle_outcomes(folder, seed)
    return {
        "precision at 10, effect": real[triplets.effect_rank <= 10].mean(),
        "precision at 10, MI": real[triplets.mi_rank <= 10].mean(),
        "linked triplets found": (triplets.fdr[linked] <= FDR).sum() / len(planted.outcome_linked),
        "found with shuffled outcomes": (ranked(folder, source).fdr <= FDR).sum(),
    }


def placebos(folder: Path, mimic3: str) -> pd.DataFrame:
    """The real stays and readings, with events that cannot have done anything."""
    run = tercet.run({"source": {"kind": "mimic3", "path": mimic3}, "output": str(folder / "real")}, until="load")
    stays, rng = (
        run.read("stays", ["stay_id", "patient_id", "start", "end", "outcome"]).to_pandas(),
        np.random.default_rng(0),
    )
    stays.to_parquet(folder / "stays.parquet")
    readings = run.read("measurements", ["patient_id", "time", "concept", "value", "comparator"])
    readings.rename_columns({"concept": "name"}).to_pandas().to_parquet(folder / "measurements.parquet")
    events = []
    for number in range(2 * PLACEBOS):
        days = (stays.end - stays.start) / pd.Timedelta(days=1)
        doses = stays.loc[stays.index.repeat(rng.poisson(DOSES_A_DAY * days.fillna(0)))]
        time = (doses.start + (doses.end - doses.start) * rng.random(len(doses))).dt.floor("s")
        name = f"{'date-only' if number % 2 else 'timed'}_{number}"
        events.append(
            pd.DataFrame({"patient_id": doses.patient_id, "time": time, "name": name, "date_only": number % 2 == 1})
        )
    pd.concat(events, ignore_index=True).to_parquet(folder / "events.parquet")
    source = {name: str(folder / f"{name}.parquet") for name in ("stays", "measurements", "events")}
    triplets = ranked(folder, {"kind": "tables", **source}).reset_index()
    passed = triplets.effect_score.abs() > 1.96
    return passed.groupby(triplets.event.str.partition("_")[0].rename("placebo")).agg(triplets="size", passed="mean")


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        seeds = pd.DataFrame(planted_effects(Path(work) / str(seed), seed) for seed in SEEDS)
        print("Synthetic hospitals, by seed", seeds.round(2).to_string(), sep="\n")
        if len(sys.argv) > 1:
            print("The share of placebo triplets with |z| > 1.96", placebos(Path(work), sys.argv[1]).round(3), sep="\n")


if __name__ == "__main__":
    main()
