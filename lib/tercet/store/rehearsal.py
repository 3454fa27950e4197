"""A tiny job that does what runs do, so that the JVM lists the classes worth archiving. Prints the class path."""

import os
import sys
from pathlib import Path

import pyarrow as pa

from tercet.store.jars import spark_home
from tercet.store.spark import start_spark
from tercet.store.spark_workers import SparkWorkers


def rehearse(folder: Path) -> str:
    spark = start_spark({"spark.driver.defaultJavaOptions": f'"-XX:DumpLoadedClassList={folder / "classes"}"'}, jars=())
    rows = pa.table({"number": [1]})
    with SparkWorkers(lambda: spark).scatter(lambda item: [("rows", item, rows)], [0, 1], 2) as shuffled:
        shuffled.gather(lambda _, parcels: parcels.items())
    class_path = spark.sparkContext._jvm.System.getProperty("java.class.path")  # type: ignore[union-attr]
    spark.stop()
    # Jars that Tercet adds come last, so an archive of Spark's own serves with any of them or none.
    return os.pathsep.join(entry for entry in class_path.split(os.pathsep) if entry.startswith(str(spark_home())))


if __name__ == "__main__":
    print(rehearse(Path(sys.argv[1])))
