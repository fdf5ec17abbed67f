"""Has Spark insert a row for each line of input, and answers each. Usage: spark_insert.py DELTA_JARS WORK_DIR"""

import sys
from pathlib import Path

from pyspark.sql import SparkSession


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
    for _ in sys.stdin:
        spark.sql("INSERT INTO t VALUES (1, 'name')")
        print("done", flush=True)
    spark.stop()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
