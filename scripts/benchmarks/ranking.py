"""How well the rankings find what is there, and how often they find what is not.

usage: python scripts/benchmarks/ranking.py [STUDY ...]

First two kinds of synthetic hospital, over five seeds. Then, for each study of real data: its strongest effects against
known_effects.yaml, and events that cannot have done anything, added to its own.
"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import tercet
from tercet.synthetic.hospital import write_hospital
from tercet.synthetic.hospital_confounded import planted_sizes, write_confounded_hospital

SEEDS, FDR, NOMINAL_Z = range(5), 0.05, 1.96
PLACEBOS, DOSES_A_DAY = 36, (0.1, 0.5, 2.0)
TRIGGERS, EXTREME, TREATED = 24, 0.1, 0.3
"""Of the most measured concepts, the lowest and highest tenth of values each set off an event, three times in ten."""
_MARK = "inert"
_LOCAL_ROUTES = re.compile("ophthalmic|topical|nasal")
_MUST_NOT_REVERSE = {"epinephrine|phenylephrine|vasopressin|dopamine": "_bp$", "insulin": "glucose$"}
_KNOWN = yaml.safe_load(Path(__file__).with_name("known_effects.yaml").read_text())


def table_of(name: str, folder: Path, source: dict[str, str]) -> pd.DataFrame:
    run = tercet.run({"source": source, "output": str(folder / "out")}, until="triplets")
    return run.read(name).to_pandas().set_index(["event", "concept"])


def shuffle_outcomes(folder: Path, seed: int) -> None:
    """Among patients. Death times go, since they would contradict the new outcomes."""
    admissions = pd.read_csv(folder / "ADMISSIONS.csv", dtype=str)
    died = admissions.groupby("SUBJECT_ID")["HOSPITAL_EXPIRE_FLAG"].first()
    died[:] = np.random.default_rng(seed).permutation(died.to_numpy())
    admissions.assign(HOSPITAL_EXPIRE_FLAG=admissions["SUBJECT_ID"].map(died), DEATHTIME=None).to_csv(
        folder / "ADMISSIONS.csv", index=False
    )


def plain_hospital(folder: Path, seed: int) -> dict[str, float]:
    planted, source = write_hospital(folder, seed=seed), {"kind": "mimic3", "path": str(folder)}
    triplets = table_of("triplets", folder, source)
    real, linked = triplets.index.isin(planted.effects), triplets.index.isin(planted.outcome_linked)
    shuffle_outcomes(folder, seed)
    return {
        "precision at 10, effect": real[triplets.effect_rank <= 10].mean(),
        "precision at 10, MI": real[triplets.mi_rank <= 10].mean(),
        "linked triplets found": (triplets.fdr[linked] <= FDR).sum() / len(planted.outcome_linked),
        "found with shuffled outcomes": (table_of("triplets", folder, source).fdr <= FDR).sum(),
    }


def confounded_hospital(folder: Path, seed: int) -> dict[str, int]:
    effects, sizes = table_of("effects", folder, write_confounded_hospital(folder, seed=seed)), planted_sizes()
    true = np.array([sizes.get(pair, 0) for pair in effects.index])
    covered, found = (effects.effect_low <= true) & (true <= effects.effect_high), effects.effect_fdr <= FDR
    return {
        "planted": len(sizes),
        "planted covered": covered[true != 0].sum(),
        "planted found": (found & (effects.effect * true > 0)).sum(),
        "null": (true == 0).sum(),
        "null covered": covered[true == 0].sum(),
        "null found": found[true == 0].sum(),
    }


def known_direction(event: str, concept: str) -> int:
    """1 or -1 for a listed effect, and otherwise 0."""
    for pattern, moves in _KNOWN["effects"].items():
        if re.search(pattern, event) and not _LOCAL_ROUTES.search(event):
            for word, direction in (("up", 1), ("down", -1)):
                if any(concept in _KNOWN["sets"].get(name, [name]) for name in moves.get(word, [])):
                    return direction
    return 0


def against_the_list(effects: pd.DataFrame) -> dict[str, int]:
    agrees = np.sign(effects.effect_score) * list(map(known_direction, effects.event, effects.concept))
    guarded = np.any(
        [effects.event.str.contains(drug) & effects.concept.str.contains(on) for drug, on in _MUST_NOT_REVERSE.items()],
        axis=0,
    )
    found = effects.effect_fdr <= FDR
    return {
        "pairs": len(effects),
        "findings": found.sum(),
        "top 20 on the list": (agrees[effects.effect_rank <= 20] > 0).sum(),
        "top 10 against it": (agrees[effects.effect_rank <= 10] < 0).sum(),
        "findings against it": (found & (agrees < 0)).sum(),
        "pressor or insulin reversed": (found & guarded & (agrees < 0)).sum(),
    }


def placebos(stays: pd.DataFrame, rng: np.random.Generator) -> list[pd.DataFrame]:
    events, days = [], ((stays.end - stays.start) / pd.Timedelta(days=1)).fillna(0)
    for number in range(PLACEBOS):
        doses = stays.loc[stays.index.repeat(rng.poisson(DOSES_A_DAY[number % len(DOSES_A_DAY)] * days))]
        time, dated = (doses.start + (doses.end - doses.start) * rng.random(len(doses))).dt.floor("s"), number % 2 == 1
        name = f"{_MARK}_{'dated' if dated else 'timed'}_{number}"
        events.append(pd.DataFrame({"patient_id": doses.patient_id, "time": time, "name": name, "date_only": dated}))
    return events


def triggered(readings: pd.DataFrame, rng: np.random.Generator) -> list[pd.DataFrame]:
    events = []
    for concept in readings.name.value_counts().index[:TRIGGERS]:
        own = readings[readings.name == concept]
        low, high = own.value.quantile([EXTREME, 1 - EXTREME])
        for side, extreme in (("low", own.value < low), ("high", own.value > high)):
            seen = own[extreme & (rng.random(len(own)) < TREATED)]
            time = seen.time + pd.to_timedelta(rng.integers(5, 55, len(seen)), "min")
            name = f"{_MARK}_{side}_{concept}"
            events.append(pd.DataFrame({"patient_id": seen.patient_id, "time": time, "name": name, "date_only": False}))
    return events


def real_study(folder: Path, study: str) -> dict[str, float]:
    run, rng = tercet.run(study, until="triplets"), np.random.default_rng(0)
    stays = run.read("stays", ["stay_id", "patient_id", "start", "end", "outcome", "split"]).to_pandas()
    readings = run.read("measurements", ["patient_id", "time", "concept", "value"]).to_pandas()
    readings = readings.rename(columns={"concept": "name"})
    given = run.read("events", ["patient_id", "time", "name", "kind", "date_only"]).to_pandas()

    def passing(inert: list[pd.DataFrame], name: str) -> pd.DataFrame:
        (folder / name).mkdir(parents=True)
        events = pd.concat([given, *(rows.assign(kind="other") for rows in inert)], ignore_index=True)
        source = {"kind": "tables"}
        for table, rows in {"stays": stays, "measurements": readings, "events": events}.items():
            source[table] = str(folder / name / f"{table}.parquet")
            rows.to_parquet(source[table])
        effects = table_of("effects", folder / name, source).reset_index()
        return effects[effects.event.str.startswith(_MARK)].assign(
            passed=lambda own: own.effect_score.abs() > NOMINAL_Z
        )

    random = passing(placebos(stays, rng), "placebos")
    # A few at a time, or so many events that follow extreme values would be adjusted for one another.
    groups = triggered(readings, rng)
    set_off = pd.concat(passing(groups[first::3], f"triggered{first}") for first in range(3))
    own = set_off.event.str.split("_", n=2).str[2] == set_off.concept
    shares = {
        "placebo": random.passed,
        "placebo, timed": random.passed[random.event.str.contains("timed")],
        "placebo, date only": random.passed[random.event.str.contains("dated")],
        "set off by a value": set_off.passed,
        "set off, on that concept": set_off.passed[own],
    }
    figures = {name: f"{passed.mean():.1%} of {len(passed):,}" for name, passed in shares.items()}
    return against_the_list(run.read("effects").to_pandas()) | figures


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        seeds = pd.DataFrame(plain_hospital(Path(work) / f"plain{seed}", seed) for seed in SEEDS)
        print("The plain synthetic hospital, by seed", seeds.round(2).to_string(), sep="\n")
        seeds = pd.DataFrame(confounded_hospital(Path(work) / f"confounded{seed}", seed) for seed in SEEDS)
        print("The confounded synthetic hospital, over all seeds", seeds.sum().to_string(), sep="\n")
        for number, study in enumerate(sys.argv[1:]):
            print(study, pd.Series(real_study(Path(work) / f"real{number}", study)).to_string(), sep="\n")


if __name__ == "__main__":
    main()
