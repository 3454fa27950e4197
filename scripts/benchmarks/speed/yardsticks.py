"""The least that any Spark program would do.

usage: python -m speed.yardsticks scan FOLDER | delta FOLDER
"""

import sys
from pathlib import Path

EVENT_FILES = (
    *("LABEVENTS", "CHARTEVENTS", "PRESCRIPTIONS", "PROCEDUREEVENTS_MV"),
    *("INPUTEVENTS_MV", "INPUTEVENTS_CV", "OUTPUTEVENTS"),
)


def scan(folder: Path) -> None:
    """Parse every column of the seven event files as text, and keep nothing."""
    from speed.baselines import plain_spark

    spark = plain_spark()
    for file in folder.iterdir():
        if file.name.upper().partition(".")[0] in EVENT_FILES:
            spark.read.csv(str(file), header=True, escape='"').write.format("noop").mode("overwrite").save()


def delta(folder: Path) -> None:
    """Start Spark as Tercet does, and write and read one small Delta table."""
    from tercet.store.spark import start_spark

    spark = start_spark({})
    spark.range(10).write.format("delta").mode("overwrite").save(str(folder))
    assert len(spark.read.format("delta").load(str(folder)).collect()) == 10


if __name__ == "__main__":
    {"scan": scan, "delta": delta}[sys.argv[1]](Path(sys.argv[2]))
