"""The same triplet counts and hourly statistics in plain Spark SQL and DuckDB, from the same clean tables.

usage: python -m speed.baselines spark|duckdb OUTPUT WORK REPEATS

They leave out what the default cohort of MIMIC-III does not have (date-only readings, revisions, a second stay of
a patient, an event that is both timed and date-only), which only makes their work lighter.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tercet.store import machine
from tercet.store.run import Run
from tercet.triplets.bins import Bins
from tercet.triplets.counts import CELLS

_EDGES = 6
_TABLES = ("measurements", "events", "cohort", "stays")


def _triplets(epoch: str, join: str, hint: str = "") -> str:
    """One join of events to the spans between readings, and no DISTINCT over instances.

    Each span carries its end's bin and the bin from before its day, and each event the time of its previous dose,
    which is enough to tell a repeat of an instance. Ids become integers, which both engines join faster.
    """
    above = "value > e{0} OR (value = e{0} AND NOT below) OR (above AND value = u{0})"
    binned = " + ".join(f"CAST({above.format(n)} AS INT)" for n in range(_EDGES))
    cells = ", ".join(
        f"sum(CASE WHEN outcome = {n // 3} THEN c{n % 3} ELSE 0 END) AS {cell}" for n, cell in enumerate(CELLS)
    )
    return f"""
        WITH means AS (
            SELECT stay, code, {epoch} AS t,
                   CASE WHEN count(*) > 1 THEN round(avg(value), 9) ELSE max(value) END AS value,
                   min(CAST(coalesce(comparator = '<', false) AS INT)) = 1 AS below,
                   min(CAST(coalesce(comparator = '>', false) AS INT)) = 1 AS above
            FROM (SELECT {hint} stay, code, time, value, comparator
                  FROM measurements JOIN training USING (stay_id) JOIN edges USING (concept))
            GROUP BY 1, 2, 3),
        points AS (SELECT stay, code, t, {binned} AS bin FROM means JOIN edges USING (code)),
        pairs AS (
            SELECT *, lead(t) OVER w AS next_t, lead(bin) OVER w AS next_bin
            FROM points WINDOW w AS (PARTITION BY stay, code ORDER BY t)),
        spans AS (
            SELECT *, max(CASE WHEN floor((next_t - 1) / 86400) > floor((t - 1) / 86400) THEN t * 8 + bin END) OVER (
                PARTITION BY stay, code ORDER BY t ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) & 7 AS day_bin
            FROM pairs),
        doses AS (
            SELECT *, lag(opens) OVER (PARTITION BY stay, name ORDER BY opens) AS previous
            FROM (SELECT {hint} stay, name, {epoch} AS closes, {epoch} - CAST(date_only AS INT) * 86399 AS opens
                  FROM events JOIN training USING (stay_id))),
        instances AS (
            SELECT stay, code, name, next_bin - CASE WHEN t <= opens THEN bin ELSE day_bin END AS change
            FROM {join} closes < next_t AND (previous IS NULL OR previous < t) AND (t <= opens OR day_bin IS NOT NULL)),
        by_stay AS (
            SELECT stay, code, name, count_if(change < 0) AS c0, count_if(change = 0) AS c1, count_if(change > 0) AS c2
            FROM instances GROUP BY 1, 2, 3)
        SELECT name AS event, concept, {cells}, count(*) AS patients
        FROM by_stay JOIN training USING (stay) JOIN edges USING (code) GROUP BY 1, 2"""


# Partitioned by stay once, so that the windows, the range join and the first grouping need no further shuffle.
SPARK_TRIPLETS = _triplets(
    "unix_seconds(time)", "spans JOIN doses USING (stay) WHERE t <= closes AND", "/*+ REPARTITION(stay) */"
)
DUCKDB_TRIPLETS = _triplets(
    "epoch_ms(time) // 1000",
    """(SELECT doses.* EXCLUDE (stay), s.* FROM doses JOIN (SELECT DISTINCT stay, code FROM spans) series USING (stay)
        ASOF JOIN spans s ON doses.stay = s.stay AND series.code = s.code AND closes >= s.t) WHERE""",
)

SPARK_CELLS = """
    SELECT stay_id, concept, CAST((unix_seconds(time) - unix_seconds(start)) DIV 3600 AS INT) AS hour,
           CAST(avg(value) AS FLOAT) AS mean, CAST(min(value) AS FLOAT) AS min, CAST(max(value) AS FLOAT) AS max,
           CAST(stddev_pop(value) AS FLOAT) AS std, CAST(coalesce(skewness(value), 0) AS FLOAT) AS skew
    FROM measurements JOIN (SELECT stay_id, start FROM stays JOIN cohort USING (stay_id)) USING (stay_id)
    WHERE concept IN (SELECT concept FROM top)
      AND unix_seconds(greatest(time, coalesce(available_time, time))) < unix_seconds(start) + 48 * 3600
    GROUP BY 1, 2, 3"""


def _small_tables(run: Run) -> dict[str, pa.Table]:
    edges = []
    for code, (concept, own) in enumerate(Bins.from_table(run.read("bins")).edges.items()):
        padded = [*own, *[float("inf")] * _EDGES][:_EDGES]
        under = {f"u{n}": float(np.nextafter(edge, -np.inf)) for n, edge in enumerate(padded)}
        edges.append({"concept": concept, "code": code, **{f"e{n}": edge for n, edge in enumerate(padded)}, **under})
    training = run.read("cohort").to_pandas().query("split == 'train'").reset_index(drop=True)
    training = training.assign(stay=training.index)
    return {
        "edges": pa.Table.from_pylist(edges),
        "training": pa.Table.from_pandas(training[["stay_id", "stay", "outcome"]]),
        "top": run.read("concept_ranking").slice(0, 42).select(["concept"]),
    }


def _files(run: Run, table: str) -> list[str]:
    return [str(file) for part in run.parts(table).values() for file in part.files]


def timed(repeats: int, work: Callable[[], Any]) -> list[float]:
    """The first run is a cold one, which the median of three passes over."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return seconds


def plain_spark() -> Any:
    """Spark as someone would set it up for SQL on this machine."""
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.memory": f"{machine.memory_bytes() // 3 >> 20}m",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": str(8 * machine.cores()),
    }
    return SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()


def in_spark(run: Run, work: Path, repeats: int) -> dict[str, list[float]]:
    spark = plain_spark()
    for name in _TABLES:
        spark.read.parquet(*_files(run, name)).createTempView(name)
    for name, table in _small_tables(run).items():
        pq.write_table(table, work / f"{name}.parquet")
        spark.read.parquet(str(work / f"{name}.parquet")).createTempView(name)
    return {
        "triplets": timed(repeats, lambda: pq.write_table(spark.sql(SPARK_TRIPLETS).toArrow(), work / "spark.parquet")),
        "cells": timed(repeats, lambda: spark.sql(SPARK_CELLS).write.mode("overwrite").parquet(str(work / "cells"))),
    }


def in_duckdb(run: Run, work: Path, repeats: int) -> dict[str, list[float]]:
    import duckdb

    database = duckdb.connect(config={"threads": machine.cores(), "temp_directory": str(work / "spill")})
    for name in _TABLES:
        database.read_parquet(_files(run, name), hive_partitioning=False).create_view(name)
    for name, table in _small_tables(run).items():
        database.from_arrow(table).create(name)
    return {
        "triplets": timed(
            repeats, lambda: pq.write_table(pa.table(database.sql(DUCKDB_TRIPLETS).df()), work / "duckdb.parquet")
        )
    }


if __name__ == "__main__":
    engine, output, work, repeats = sys.argv[1:]
    print(json.dumps({"spark": in_spark, "duckdb": in_duckdb}[engine](Run.open(output), Path(work), int(repeats))))
