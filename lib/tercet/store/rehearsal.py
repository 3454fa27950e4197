"""A tiny job that does what runs do, so that the JVM lists the classes worth archiving. Prints the class path."""

import sys
from pathlib import Path

import pyarrow as pa

from tercet.store.spark import start_spark
from tercet.store.spark_workers import SparkWorkers


def rehearse(folder: Path) -> str:
    from deltalake import write_deltalake

    spark = start_spark({"spark.driver.defaultJavaOptions": f'"-XX:DumpLoadedClassList={folder / "classes"}"'})
    rows = pa.table({"number": [1]})
    with SparkWorkers(lambda: spark).scatter(lambda item: [("rows", item, rows)], [0, 1], 2) as shuffled:
        shuffled.gather(lambda _, parcels: parcels.items())
    write_deltalake(folder / "table", rows)
    spark.read.format("delta").load(str(folder / "table")).toArrow()
    class_path = spark.sparkContext._jvm.System.getProperty("java.class.path")  # type: ignore[union-attr]
    spark.stop()
    return str(class_path)


if __name__ == "__main__":
    print(rehearse(Path(sys.argv[1])))
