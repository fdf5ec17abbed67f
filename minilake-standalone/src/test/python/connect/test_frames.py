"""DataFrames as users write them. The cases are data, in frames.txt, with the answers of Apache Spark 4.1.2."""

import contextlib
import datetime
import decimal
import io
import json
import sys
from pathlib import Path

import grpc
import pandas as pd
import pyarrow as pa
import pytest
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Observation, Row, Window
from pyspark.sql import functions as F
from pyspark.sql import types as T

NAMES = {"F": F, "T": T, "Window": Window, "Row": Row, "Observation": Observation}
NAMES |= {"datetime": datetime, "decimal": decimal, "pd": pd, "pa": pa}


def spell(kind, nullable=False):
    """A type, with a question mark on each part that may be NULL, and the metadata that users gave its fields."""
    if isinstance(kind, T.StructType):
        text = "<" + ", ".join(map(spell_field, kind)) + ">"
    elif isinstance(kind, T.ArrayType):
        text = f"[{spell(kind.elementType, kind.containsNull)}]"
    elif isinstance(kind, T.MapType):
        text = f"{{{spell(kind.keyType)}: {spell(kind.valueType, kind.valueContainsNull)}}}"
    else:
        text = kind.simpleString()
    return text + "?" * nullable


def spell_field(field):
    own = {key: value for key, value in field.metadata.items() if not key.startswith("__")}
    metadata = " " + json.dumps(own, sort_keys=True) if own else ""
    return f"{field.name}: {spell(field.dataType, field.nullable)}{metadata}"


def answer(code, scope, ordered):
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            value = eval(code, scope)
        if not isinstance(value, DataFrame):
            return repr(printed.getvalue() or value)
        rows = [repr(tuple(row)) for row in value.collect()]
        return f"{spell(value.schema)} {' '.join(rows if ordered else sorted(rows))}".strip()
    except PySparkException as error:
        return f"{type(error).__name__} {error.getCondition()} {error.getSqlState()}"


def test_each_case_gets_the_answer_of_spark(spark):
    scope = {"spark": spark, **NAMES}
    lines = iter(Path(__file__).with_name("frames.txt").read_text(encoding="utf-8").splitlines())
    wrong = []
    for line in lines:
        if line.startswith("$ "):
            exec(line[2:], scope)
        elif line.startswith(("> ", "~ ")):
            expected, found = next(lines).strip(), answer(line[2:], scope, line[0] == ">")
            if found != expected:
                wrong.append(f"{line}\n  expected {expected}\n  found    {found}")
    assert not wrong, "\n".join(wrong)


def test_partitions_that_a_step_has_lost_are_not_made_up(spark):
    two = spark.range(0, 4, 1, 2)
    two.createTempView("two")
    ranged = spark.range(4).repartitionByRange(2, "id")
    hinted = (two.hint("repartition", 3), spark.sql("SELECT /*+ REPARTITION(2) */ 1"))
    for lost in (two.union(two), two.join(spark.range(4).limit(3), "id"), spark.table("two"), ranged, *hinted):
        with pytest.raises(PySparkException, match=r"does not support spark_partition_id"):
            lost.select(F.spark_partition_id()).collect()
        assert lost.coalesce(1).select(F.spark_partition_id()).distinct().collect() == [(0,)]
        assert lost.sample(1.0, 7).coalesce(2).count() == lost.count()


def test_an_approximate_percentile_of_numbers_and_nan_is_refused(spark):
    frame = spark.createDataFrame([(1.0,), (float("nan"),), (2.0,)], "x double")
    for mixed in (frame.select(F.percentile_approx("x", 0.5)), frame.summary()):
        with pytest.raises(PySparkException, match="mixed with NaN"):
            mixed.collect()


def test_comments_and_the_mark_of_a_window_last_through_files_and_tables(spark):
    spark.sql("CREATE TABLE t (at TIMESTAMP COMMENT 'when')")
    spark.sql("CREATE TABLE windows AS SELECT window FROM t GROUP BY window(at, '1 hour')")
    spark.sql("CREATE VOLUME v")
    folder = "/Volumes/{}/{}/v/out".format(*spark.sql("SELECT current_catalog(), current_schema()").first())
    spark.table("windows").write.parquet(folder)

    described = spark.sql(f"DESCRIBE QUERY SELECT window_time(window) AS last FROM parquet.`{folder}`")
    assert described.collect() == [("last", "timestamp", "when")]
    with pytest.raises(PySparkException, match="not a correct window column"):
        spark.sql("SELECT window_time(named_struct('start', at, 'end', at)) FROM t").collect()
    with pytest.raises(PySparkException, match="not a correct window column"):
        spark.sql("SELECT (SELECT window_time(window)) FROM windows").collect()
    assert spark.sql("SELECT (SELECT max(window_time(window)) FROM windows) FROM range(1)").collect() == [(None,)]


def test_a_pivot_reads_no_column_outside_its_aggregates(spark):
    pivoted = spark.sql("SELECT 1 AS k, 2 AS p").groupBy("k").pivot("p", [2])
    with pytest.raises(PySparkException, match="no column outside"):
        pivoted.agg(F.max("p") + F.col("k")).collect()


def test_a_chain_of_a_thousand_steps(spark):
    # The client builds its plan by recursion.
    sys.setrecursionlimit(10_000)
    frame = spark.range(1).toDF("c0")
    for i in range(1, 1001):
        frame = frame.withColumn(f"c{i}", F.col(f"c{i - 1}") + 1)
    assert [list(row) for row in frame.collect()] == [list(range(1001))]


def test_a_cached_frame_keeps_its_values_until_its_table_changes(spark):
    spark.sql("CREATE TABLE t AS SELECT 1 AS id")
    cached = spark.table("t").withColumn("key", F.expr("uuid()")).cache()
    assert cached.collect() == cached.collect()
    spark.sql("INSERT INTO t VALUES (2)")
    assert cached.count() == 2
    assert cached.unpersist().collect() != cached.collect()


def test_a_checkpoint_outlives_its_table_and_its_frame(spark):
    spark.sql("CREATE TABLE t AS SELECT 1 AS id")
    spark.table("t").localCheckpoint().createTempView("kept")
    spark.sql("DROP TABLE t")
    assert spark.sql("SELECT id FROM kept").collect() == [Row(id=1)]


def test_metrics_are_those_of_the_rows_that_were_returned(spark):
    seen = Observation()
    rows = spark.range(50).select(F.expr("uuid() AS key")).observe(seen, F.max("key").alias("last")).collect()
    assert seen.get == {"last": max(row.key for row in rows)}


def test_frames_speak_the_dialect_of_databricks(spark):
    frame = spark.createDataFrame([('{"a": 1}',)], "raw string")
    assert frame.selectExpr("iff(raw:a = 1, 'one', 'other') AS a").collect() == [Row(a="one")]


def test_a_cloned_session_starts_alike_and_goes_its_own_way(spark):
    spark.conf.set("team", "red")
    spark.createDataFrame([(1,)], "id int").createTempView("v")
    spark.udf.register("twice", lambda x: 2 * x, "int")
    clone = spark.cloneSession()
    spark.conf.set("team", "blue")
    spark.catalog.dropTempView("v")
    assert clone.conf.get("team") == "red"
    assert clone.sql("SELECT twice(id) AS two FROM v").collect() == [Row(two=2)]
    with pytest.raises(grpc.RpcError, match="TARGET_SESSION_ID_ALREADY_EXISTS"):
        spark.cloneSession(clone.session_id)
    # PySpark 4.1 cannot stop a clone.
    clone.client.close()


def test_a_user_defined_type_is_refused_by_name(spark):
    class Celsius(T.UserDefinedType):
        sqlType = classmethod(lambda cls: T.DoubleType())
        module = classmethod(lambda cls: __name__)

    with pytest.raises(PySparkException, match="does not support user-defined types"):
        spark.createDataFrame([], T.StructType().add("degrees", Celsius())).collect()


def test_long_rows_come_in_small_batches(spark):
    text = spark.range(1000).select(F.concat(F.repeat(F.lit("x"), 10_000), "id")).toArrow().column(0)

    assert len(text) == 1000
    assert max(chunk.nbytes for chunk in text.chunks) < 3 << 20
