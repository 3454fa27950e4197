"""Synthetic tables of a chosen size. They have the shape of intensive care data, and no meaning."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tercet.arrays import decode

CONCEPTS, EVENTS = 42, 200
READINGS_PER_STAY, EVENTS_PER_STAY = 1000, 65
_HOUR, _FIRST = 3600, 1_600_000_000
_STAYS_PER_FILE = 1000


def _skewed(rng: np.random.Generator, choices: int, count: int) -> np.ndarray:
    weights = 1 / np.arange(2, choices + 2)
    return rng.choice(choices, count, p=weights / weights.sum())


def write_tables(folder: Path, stays: int, longest: int = 0) -> dict[str, str]:
    """Returns the study's `source`. With `longest`, the first stay has that many readings, and events to match."""
    rng = np.random.default_rng(0)
    length = (48 + rng.exponential(72, stays)) * _HOUR
    share = length / length.mean()
    if longest:
        length[0], share[0] = 365 * 24 * _HOUR, longest / READINGS_PER_STAY
    start = _FIRST + rng.integers(0, 10**8, stays)
    ids = np.arange(stays)
    times = {"start": start.astype("datetime64[s]"), "end": (start + length.astype(int)).astype("datetime64[s]")}
    own = {"stay_id": ids, "patient_id": ids, **times, "outcome": (rng.random(stays) < 0.15).astype(int)}
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({**own, "split": ["train"] * stays}), folder / "stays.parquet")

    for name, per_stay in (("measurements", READINGS_PER_STAY), ("events", EVENTS_PER_STAY)):
        (folder / name).mkdir(exist_ok=True)
        for first in range(0, stays, _STAYS_PER_FILE):
            some = ids[first : first + _STAYS_PER_FILE]
            stay = np.repeat(some, (share[some] * per_stay).round().astype(int))
            time = start[stay] + (rng.random(len(stay)) * length[stay]).astype(int) // 60 * 60
            rows = {"patient_id": stay, "time": time.astype("datetime64[s]")}
            if name == "measurements":
                rows["name"] = decode(_skewed(rng, CONCEPTS, len(stay)), [f"lab_{n}" for n in range(CONCEPTS)])
                rows["value"] = rng.normal(100, 15, len(stay)).round(1)
            else:
                event = _skewed(rng, EVENTS, len(stay))
                rows |= {"name": decode(event, [f"drug_{n}" for n in range(EVENTS)]), "date_only": event % 3 == 0}
            pq.write_table(pa.table(rows), folder / name / f"{first}.parquet")
    return {"kind": "tables", "stays": str(folder / "stays.parquet")} | {
        name: str(folder / name) for name in ("measurements", "events")
    }
