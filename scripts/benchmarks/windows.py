"""Window features against Polars and Spark SQL, with equal answers. The data is synthetic.

    .venv/bin/python scripts/benchmarks/windows.py [--stays 20000] [--spark-stays 2000]

Each stay has 24 hourly rows and 195 readings of 20 concepts. The 300 features are the count, mean, min, max and SD of
each concept over 6, 24 and 72 hours. Every engine starts from readings in memory, in its own sorted form, and uses all
cores. Tercet's time is that of its evaluator, without writing a table. Install Polars first.
"""

import argparse
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, to_timestamps
from tercet.days import HOUR
from tercet.expressions import tree
from tercet.expressions.evaluate import Evaluator
from tercet.store.contracts import contract
from tercet.timelines.gather import gather_timelines
from tercet.timelines.rows import Moments
from tercet.timelines.timelines import Timelines

CONCEPTS = [f"c{number:02}" for number in range(20)]
FUNCTIONS, HOURS = ("count", "mean", "min", "max", "sd"), (6, 24, 72)
READINGS_PER_STAY, STAY_HOURS = 195, 96
ROW_TIMES = np.arange(STAY_HOURS - 23, STAY_HOURS + 1) * HOUR


def readings_of(stays: int) -> pa.Table:
    random, count = np.random.default_rng(0), stays * READINGS_PER_STAY
    stay, concept = np.repeat(np.arange(stays), READINGS_PER_STAY), random.integers(len(CONCEPTS), size=count)
    columns = {"stay": stay, "concept": concept, "time": random.integers(STAY_HOURS * HOUR, size=count)}
    return pa.table(columns | {"value": random.normal(100, 15, count)}).sort_by(
        [(name, "ascending") for name in columns]
    )


def timelines_of(readings: pa.Table, stays: int) -> list[Timelines]:
    ids = pa.array([f"{stay:07}" for stay in range(stays)])
    start, end = (to_timestamps(np.full(stays, hours * HOUR)) for hours in (0, STAY_HOURS))
    stay_rows = {"stay_id": ids, "patient_id": ids, "start": start, "end": end}
    stay_rows |= {"split": pa.repeat("train", stays), "bucket": pa.repeat(0, stays)}
    owner = decode(readings["stay"].to_numpy(), ids)
    measured = {"patient_id": owner, "stay_id": owner, "concept": decode(readings["concept"].to_numpy(), CONCEPTS)}
    measured |= {"time": to_timestamps(readings["time"].to_numpy()), "value": readings["value"]}
    measured["date_only"] = pa.repeat(False, len(readings))
    tables = (
        contract(name).conform(pa.table(rows)) for name, rows in (("stays", stay_rows), ("measurements", measured))
    )
    return list(gather_timelines(*tables, *(contract(name).schema.empty_table() for name in ("events", "diagnoses"))))


def by_tercet(batches: list[Timelines], hours: tuple[int, ...]) -> list[list[np.ndarray]]:
    nodes = [tree.Window(f, tree.Concept(name), span * HOUR) for name in CONCEPTS for span in hours for f in FUNCTIONS]

    def features(timelines: Timelines) -> list[np.ndarray]:
        stay = np.repeat(np.arange(len(timelines)), len(ROW_TIMES))
        values = Evaluator(timelines).at(Moments.in_stays(timelines, stay, np.tile(ROW_TIMES, len(timelines))))
        return [values.of(node) for node in nodes]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(features, batches))


def by_polars(readings: Any, stays: int) -> list[np.ndarray]:
    """The rows go among each concept's readings, on one clock on which stays lie far apart, to save grouping."""
    import polars as pl

    apart = 100 * STAY_HOURS * HOUR
    clock = (np.arange(stays)[:, None] * apart + ROW_TIMES).ravel()
    rows = pl.LazyFrame({"clock": clock}).with_columns(value=pl.lit(None, pl.Float64))
    value, plans = pl.col("value"), []
    for own in readings:
        merged = (
            own.lazy().select(clock=pl.col("stay") * apart + pl.col("time"), value=value).merge_sorted(rows, "clock")
        )
        statistics = (value.count(), value.mean(), value.min(), value.max(), value.std(ddof=0))
        for span in HOURS:
            rolled = merged.rolling("clock", period=f"{span * HOUR}i", closed="left").agg(
                *(statistic.alias(name) for name, statistic in zip(FUNCTIONS, statistics, strict=True))
            )
            is_row = merged.select(is_row=value.is_null())
            plans.append(pl.concat([rolled, is_row], how="horizontal").filter("is_row").select(FUNCTIONS))
    return [frame[name].to_numpy() for frame in pl.collect_all(plans) for name in FUNCTIONS]


def spark_query(readings: pa.Table, stays: int) -> Any:
    from pyspark.sql import Window
    from pyspark.sql import functions as F

    from tercet.store.spark import start_spark

    spark = start_spark({"spark.sql.shuffle.partitions": str(os.cpu_count())}, master="local[*]")
    asked = {"stay": np.repeat(np.arange(stays), len(ROW_TIMES)), "time": np.tile(ROW_TIMES, stays)}
    every = spark.createDataFrame(readings).unionByName(
        spark.createDataFrame(pa.table(asked)), allowMissingColumns=True
    )
    every = every.cache()
    every.count()
    columns = [
        function(F.when(F.col("concept") == concept, F.col("value")))
        .over(Window.partitionBy("stay").orderBy("time").rangeBetween(-span * HOUR, -1))
        .alias(f"x{concept}_{span}_{function.__name__}")
        for concept in range(len(CONCEPTS))
        for span in HOURS
        for function in (F.count, F.mean, F.min, F.max, F.stddev_pop)
    ]
    return every.select("stay", "time", "concept", *columns).where("concept is null").drop("concept")


def best_of(repeats: int, work: Callable[[], Any]) -> tuple[float, Any]:
    seconds, result = [], None
    for _ in range(repeats):
        result, began = None, time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


def assert_equal(batches: list[list[np.ndarray]], columns: list[np.ndarray]) -> None:
    for position, theirs in enumerate(columns):
        np.testing.assert_allclose(np.concatenate([batch[position] for batch in batches]), theirs, atol=1e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--stays", type=int, default=20_000)
    parser.add_argument("--spark-stays", type=int, default=2_000, help="Spark SQL takes minutes on all of them.")
    arguments = parser.parse_args()
    readings = readings_of(arguments.stays)
    batches = timelines_of(readings, arguments.stays)
    longer = best_of(3, lambda: by_tercet(batches, tuple(10 * span for span in HOURS)))[0]
    seconds, ours = best_of(3, lambda: by_tercet(batches, HOURS))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"Tercet: {seconds:.2f} s and {peak:.1f} GB; {longer / seconds:.2f} times that with windows ten times as long"
    )

    import polars as pl

    by_concept = pl.DataFrame(readings).sort("concept", maintain_order=True).partition_by("concept")
    theirs, columns = best_of(2, lambda: by_polars(by_concept, arguments.stays))
    assert_equal(ours, columns)
    print(f"Polars {pl.__version__}: {theirs:.2f} s, which is {theirs / seconds:.1f} times Tercet's", flush=True)

    if stays := arguments.spark_stays:
        readings = readings_of(stays)
        batches, query = timelines_of(readings, stays), spark_query(readings, stays)
        seconds, ours = best_of(3, lambda: by_tercet(batches, HOURS))
        theirs, table = best_of(1, query.toArrow)
        table = table.sort_by([("stay", "ascending"), ("time", "ascending")]).drop_columns(["stay", "time"])
        assert_equal(ours, [column.to_numpy() for column in table.columns])
        print(f"Spark SQL on {stays:,} stays: {theirs:.1f} s, which is {theirs / seconds:.0f} times Tercet's")


if __name__ == "__main__":
    main()
