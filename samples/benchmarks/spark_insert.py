"""Prints the median milliseconds of a one-row INSERT on a warm Spark. Usage: spark_insert.py DELTA_JARS WORK_DIR"""

import statistics
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

WARM_UP = 20
MEASURED = 20


def main(jars: Path, work: Path) -> None:
    settings: dict[str, bool | float | int | str | None] = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraClassPath": str(jars / "*"),
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.sql.shuffle.partitions": 1,
        "spark.sql.warehouse.dir": str(work),
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": 1,
    }
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    spark.sql("CREATE TABLE t (id INT, name STRING) USING delta")
    times = []
    for number in range(WARM_UP + MEASURED):
        start = time.perf_counter()
        spark.sql(f"INSERT INTO t VALUES ({number}, 'name')")
        times.append((time.perf_counter() - start) * 1000)
    spark.stop()
    print(statistics.median(times[WARM_UP:]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
