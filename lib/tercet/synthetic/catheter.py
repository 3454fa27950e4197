"""A synthetic catheterisation cohort, as hospital tables.

Sizes, counts, means and SDs are those of Table 1 of the pattern-discovery paper. How the variables go together,
and how they lead to kidney injury, is invented here. No figure measured on it says anything about real patients.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class _Period:
    first_day: str
    last_day: str
    patients: int
    excluded: int
    """Further patients, whom the exclusions remove. With them the periods are exactly 70% and 30%."""
    stages: tuple[int, int, int]
    """The paper gives stages for the whole cohort only."""


_PERIODS = (
    _Period("2015-01-13", "2016-08-31", 1791, 99, (100, 25, 24)),
    _Period("2016-09-01", "2017-04-27", 769, 41, (27, 6, 7)),
)
# How far each goes with a patient's hidden frailty, and the count in each period.
_FLAGS = {
    "male": (-0.1, 1189, 516),
    "anaemia": (0.5, 33, 27),
    "diabetes": (0.25, 783, 345),
    "heart_failure": (0.6, 127, 63),
    "hypotension": (0.3, 20, 8),
    "prior_infarction": (0.3, 127, 49),
    "hypercholesterolaemia": (0.0, 1542, 683),
    "urgent_pci": (0.1, 204, 114),
    "hypertension": (0.3, 1251, 553),
    "balloon_pump": (0.4, 12, 4),  # The paper prints these two the other way round, against its own percentages.
}
# The same tie to frailty, a skew, the decimals, and mean and SD in each period.
_NUMBERS = {
    "age": (0.5, -0.05, 0, (64.37, 11.07), (64.21, 11.00)),
    "contrast_volume": (0.0, 0.45, 0, (135.23, 71.17), (124.46, 63.90)),
    "egfr": (-0.8, 0.1, 1, (77.76, 26.44), (82.56, 26.86)),
    "hdl": (-0.15, 0.2, 2, (1.02, 0.26), (1.02, 0.25)),
    "creatinine": (0.8, 0.25, 0, (109.78, 18.80), (106.76, 19.58)),
    "lvef": (-0.45, -0.3, 0, (66.27, 11.37), (66.36, 10.96)),
}
_UNITS = {"creatinine": "µmol/L", "egfr": "mL/min/1.73m2", "hdl": "mmol/L", "lvef": "%"}
_EXCLUSIONS = ("no creatinine after", "no creatinine before", "no creatinine after", "dialysis", "N18.6", "Z94.0")
_HOUR = pd.Timedelta(hours=1)


def _variables(random: np.random.Generator, place: int, size: int) -> pd.DataFrame:
    frailty = random.normal(size=size)

    def tied(strength: float) -> np.ndarray:
        return np.asarray(strength * frailty + np.sqrt(1 - strength**2) * random.normal(size=size)).clip(-3, 3)

    columns = {}
    for name, (strength, *counts) in _FLAGS.items():
        columns[name] = tied(strength).argsort().argsort() >= size - counts[place]
    for name, (strength, skew, decimals, *moments) in _NUMBERS.items():
        shape, (mean, sd) = np.expm1(skew * tied(strength)) / skew, moments[place]
        columns[name] = (mean + sd * (shape - shape.mean()) / shape.std(ddof=1)).round(decimals)
    return pd.DataFrame(columns)


def _stages(random: np.random.Generator, rows: pd.DataFrame, counts: tuple[int, int, int]) -> np.ndarray:
    """Those with the most bad luck added to their invented log odds are injured."""
    steps = 1.0 * rows.urgent_pci + 1.0 * rows.anaemia + 1.5 * rows.balloon_pump + 0.9 * rows.heart_failure
    steps += 0.8 * rows.hypotension + 0.3 * rows.diabetes + 0.3 * rows.hypertension + 0.4 * (rows.hdl < 0.8)
    slopes = 0.03 * (70 - rows.egfr).clip(0) + 0.04 * (60 - rows.lvef).clip(0) + 0.04 * (rows.age - 65).clip(0)
    order = np.argsort(-(steps + slopes + 0.006 * rows.contrast_volume + random.logistic(size=len(rows))).to_numpy())
    stages = np.zeros(len(rows), int)
    cases = order[: sum(counts)]
    # From so high a baseline, a doubling passes 4.0 mg/dL and cannot be stage 2.
    severity = random.random(len(cases)) + (rows.creatinine.to_numpy()[cases] >= 170)
    stages[cases[severity.argsort()]] = np.repeat([1, 2, 3], counts)
    return stages


def catheter_patients(seed: int = 0) -> pd.DataFrame:
    """One row for each patient, in order of date: 16 variables, `aki_stage`, `time`, and `excluded` with a cause."""
    random, periods = np.random.default_rng(seed), []
    for place, period in enumerate(_PERIODS):
        rows = _variables(random, place, period.patients)
        rows = rows.assign(aki_stage=_stages(random, rows, period.stages), excluded="")
        more = rows.sample(period.excluded, random_state=random).assign(
            aki_stage=0, excluded=np.resize(_EXCLUSIONS, period.excluded)
        )
        rows = pd.concat([rows, more]).sample(frac=1, random_state=random)
        periods.append(rows.assign(time=pd.date_range(period.first_day, period.last_day, len(rows)).floor("min")))
    rows = pd.concat(periods, ignore_index=True)
    return rows.assign(patient_id=[f"P{n:04}" for n in rows.index + 1], stay_id=[f"S{n:04}" for n in rows.index + 1])


def _measurements(random: np.random.Generator, rows: pd.DataFrame) -> pd.DataFrame:
    def readings(name: str, hours: float, values: pd.Series, lacking: str = "-") -> pd.DataFrame:
        time = rows.time + hours * _HOUR + pd.to_timedelta(random.integers(180, size=len(rows)), "min")
        table = pd.DataFrame({"patient_id": rows.patient_id, "time": time, "name": name, "value": values})
        return table.assign(unit=_UNITS[name])[rows.excluded != lacking]

    before, luck = rows.creatinine, random.random(len(rows))
    peaks = [
        before - 8 + 30 * luck,
        before + 28 + luck * (0.9 * before - 28),
        before * (2.1 + 0.4 * luck),
        before * (3.1 + luck),
    ]
    peak = pd.Series(np.choose(rows.aki_stage, peaks)).round()
    peak = peak.where(rows.aki_stage != 2, peak.clip(upper=350))  # 354 would be stage 3.
    tables = [readings(name, -20, rows[name], f"no {name} before") for name in _UNITS]
    for hours, height in ((20, 0.5), (46, 1), (94, 0.3)):
        tables.append(readings("creatinine", hours, (before + height * (peak - before)).round(), "no creatinine after"))
    return pd.concat(tables).sort_values(["patient_id", "time"])


def write_catheter_lab(folder: Path, seed: int = 0) -> None:
    """The files of a `tables` source. Its stays have no outcome: kidney injury has to be found from creatinine."""
    rows = catheter_patients(seed)
    flags = rows[[name for name in _FLAGS if name != "male"]].map(lambda flag: "yes" if flag else "no")
    stays = rows[["stay_id", "patient_id"]].assign(
        start=rows.time - 24 * _HOUR,
        end=rows.time + 120 * _HOUR,
        age=rows.age,
        sex=np.where(rows.male, "male", "female"),
    )
    done = rows[["patient_id", "time"]].assign(name="Cardiac catheterisation", kind="procedure")
    dialysed = done[rows.excluded == "dialysis"]
    coded = rows[rows.excluded.isin(["N18.6", "Z94.0"])]
    tables = {
        "stays": stays.join(flags).assign(contrast_volume=rows.contrast_volume),
        "measurements": _measurements(np.random.default_rng([seed, 1]), rows),
        "events": pd.concat([done, dialysed.assign(name="Haemodialysis", time=dialysed.time - 12 * _HOUR)]),
        "diagnoses": coded[["stay_id"]].assign(system="icd10", code=coded.excluded),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%g")
