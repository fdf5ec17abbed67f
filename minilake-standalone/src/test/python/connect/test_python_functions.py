"""Users' Python code: its results as Spark gives them, and how the lake runs it."""

import datetime
import importlib
import os
import sys
import tempfile
import threading
import time
import uuid
import zipfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from pyspark.errors import AnalysisException, PySparkException, PythonException
from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import IntegerType, StructType
from pyspark.sql.udtf import AnalyzeResult, OrderingColumn, PartitioningColumn, SkipRestOfInputTableException


@pytest.fixture
def df(spark):
    frame = spark.createDataFrame(
        [(1, "a", 1.5), (2, "b", None), (2, None, 3.0), (3, "dd", 4.0)], "id int, s string, v double"
    )
    frame.createOrReplaceTempView("t")
    return frame


def rows(frame):
    return [tuple(row) for row in frame.collect()]


def column(frame):
    return [row[0] for row in frame.collect()]


def noting(log):
    def note(value):
        with open(log, "a") as file:
            file.write(f"{value}\n")
        return value

    return F.udf(note, "int")


def taken(log):
    values = sorted(map(int, log.read_text().split())) if log.exists() else []
    log.unlink(missing_ok=True)
    return values


def test_udf_stands_wherever_an_expression_can(df):
    inc = F.udf(lambda x, by=1: x + by, "int")
    result = df.select(inc(inc("id")), inc(by=F.lit(10), x=df.id), F.udf(lambda: 7, "long")())
    assert result.columns == ["<lambda>(<lambda>(id))", "<lambda>(by => 10, x => id)", "<lambda>()"]
    assert rows(result) == [(3, 11, 7), (4, 12, 7), (4, 12, 7), (5, 13, 7)]
    assert sorted(rows(df.groupBy(inc("id")).agg(F.sum(inc("id"))))) == [(2, 2), (3, 6), (4, 4)]
    assert column(df.orderBy(inc(-df.id))) == [3, 2, 2, 1]
    assert df.alias("a").join(df.alias("b"), inc("a.id") == F.col("b.id")).count() == 4


def test_pickled_results_of_the_wrong_type_are_null_and_arrow_casts_them(df):
    one = df.limit(1)
    given = [(1, "double"), (1.0, "int"), ("1", "int"), (True, "string"), (2**33 + 5, "int"), ([1, None], "string")]
    given += [(Decimal("1.555"), "decimal(5,2)"), ({"a": 1}, "a int, b string"), (1e10, "string")]
    assert rows(one.select([F.udf(lambda v=value: v, kind)() for value, kind in given])) == [
        (None, None, None, "true", 5, "[1, null]", Decimal("1.56"), Row(a=1, b=None), "1.0E10")
    ]
    assert column(one.select(F.udf(lambda x: x, "double", useArrow=True)("id"))) == [1.0]
    with pytest.raises(PySparkException, match="Counter"):
        one.select(F.udf(lambda x: Counter("a"), "map<string, int>")("id")).collect()
    with pytest.raises(PySparkException, match="numpy"):
        one.select(F.udf(lambda x: pd.Series([x]).sum(), "long")("id")).collect()


@pytest.mark.parametrize("arrow", [False, True])
def test_values_of_every_type_arrive_and_return(spark, arrow):
    values = spark.sql(
        "SELECT timestamp'2020-01-02 03:04:05.678' t, date'2020-01-02' d, x'01ff' b, 1.50 m, map('k', 1) p,"
        " named_struct('a', array(timestamp_ntz'2020-01-01 01:00')) r, interval 1 day i, 1.5f f"
    )
    same = values.select([F.udf(lambda x: x, f.dataType, useArrow=arrow)(f.name) for f in values.schema])
    assert rows(same) == rows(values)
    assert [f.dataType for f in same.schema] == [f.dataType for f in values.schema]
    assert rows(values.select([F.udf(repr, useArrow=arrow)(name) for name in "tbr"])) == [
        (
            repr(datetime.datetime(2020, 1, 2, 3, 4, 5, 678000)),
            repr(b"\x01\xff"),
            repr(Row(a=[datetime.datetime(2020, 1, 1, 1)])),
        )
    ]


def test_a_condition_around_a_udf_does_not_guard_it_but_a_filter_does(df):
    length = F.udf(len, "int")("s")
    for guarded in F.when(df.s.isNotNull(), length), F.coalesce(df.id, length), df.s.isNull() | (length > 1):
        with pytest.raises(PythonException, match="has no len"):
            df.select(guarded).collect()
    assert column(df.filter((length > 1) & df.s.isNotNull())) == [3]
    assert column(df.filter(length > 1).filter(df.s.isNotNull())) == [3]
    assert column(df.withColumn("n", length).filter(df.s.isNotNull()).select("n")) == [1, 1, 2]


def test_each_row_is_passed_once(spark, df, tmp_path):
    log = tmp_path / "log"
    note = noting(log)
    spark.udf.register("note", note)
    noted = df.select(note("id").alias("n"), note(F.lit(0)).alias("zero"))
    assert noted.schema.names == ["n", "zero"] and taken(log) == []
    noted.select(F.col("n") + F.col("n"), "zero").filter("n > 0").collect()
    assert taken(log) == [0, 0, 0, 0, 1, 2, 2, 3]
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        df.select(1 / (note("id") - 3)).collect()
    assert taken(log) == [1, 2, 2, 3]
    assert df.withColumn("unread", 1 / df.id).select(note("id").alias("n")).select(1 / F.col("n")).collect()
    assert taken(log) == [1, 2, 2, 3]
    for statement, calls in [
        ("CREATE TABLE k AS SELECT note(id) id FROM t WHERE v > 0", [1, 2, 3]),
        ("INSERT INTO k SELECT note(4)", [4]),
        ("UPDATE k SET id = note(id) * 10 WHERE id > 2", [3, 4]),
        ("UPDATE k SET id = id + 1 WHERE note(id) = 40", [1, 2, 30, 40]),
        ("DELETE FROM k WHERE note(id) = 30", [1, 2, 30, 41]),
        (
            "MERGE INTO k USING (SELECT note(x) x FROM VALUES (1), (7) v(x)) ON id = x"
            " WHEN MATCHED THEN UPDATE SET id = note(x + 4) WHEN NOT MATCHED THEN INSERT (id) VALUES (x + 1)",
            [1, 5, 7, 11],
        ),
    ]:
        spark.sql(statement)
        assert taken(log) == calls, statement
    assert sorted(column(spark.table("k"))) == [2, 5, 8, 41]


def test_what_spark_refuses_is_refused(spark, df):
    less = F.udf(lambda a, b: a < b, "boolean")
    mean = F.pandas_udf(lambda v: v.mean(), "double", F.PandasUDFType.GROUPED_AGG)
    for condition, attempt in {
        "PYTHON_UDF_IN_ON_CLAUSE": lambda: df.alias("a").join(df.alias("b"), less("a.id", "b.id"), "left").count(),
        "LAMBDA_FUNCTION_WITH_PYTHON_UDF": lambda: df.select(F.filter(F.array("id"), lambda x: less(x, x))).count(),
        "INVALID_PANDAS_UDF_PLACEMENT": lambda: df.agg(mean("v"), F.count("v")).collect(),
        "NONDETERMINISTIC": lambda: df.agg(F.sum(F.udf(abs, "int").asNondeterministic()("id"))).collect(),
        "Scala or Java": lambda: spark.udf.registerJavaFunction("f", "a.B"),
        "applyInPandasWithState": lambda: (
            df.groupBy("id").applyInPandasWithState(lambda *_: 0, "a int", "a int", "update", "NoTimeout").collect()
        ),
    }.items():
        with pytest.raises(PySparkException, match=condition):
            attempt()


def test_a_failure_shows_its_traceback_and_a_crash_fails_only_its_statement(df):
    def broken(x):
        print("\0 noise")
        return 1 // (x - 2)

    with pytest.raises(PythonException, match=r"(?s)in broken\n.*1 // \(x - 2\).*ZeroDivisionError"):
        df.select(F.udf(broken, "int")("id")).collect()
    with pytest.raises(PySparkException, match="PYTHON_WORKER_CRASHED.*status 3"):
        df.select(F.udf(lambda x: os._exit(3))("id")).collect()
    assert column(df.filter("id = 3").select(F.udf(broken, "int")("id"))) == [1]


def test_an_interrupt_kills_a_function_that_hangs(spark, df, tmp_path):
    started = tmp_path / "started"

    def hang(batches):
        started.with_suffix(".new").write_text(str(os.getpid()))
        started.with_suffix(".new").rename(started)
        time.sleep(600)

    def interrupt():
        while not started.exists():
            time.sleep(0.01)
        spark.interruptAll()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(PySparkException, match="OPERATION_CANCELED"):
        df.mapInArrow(hang, "a int").collect()
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)


def test_another_version_of_python_is_named(df, monkeypatch):
    monkeypatch.setattr("pyspark.sql.connect.udf.sys", type("sys", (), {"version_info": (2, 7)}))
    with pytest.raises(PySparkException, match=r"(?s)2\.7.*PYSPARK_PYTHON"):
        df.select(F.udf(str)("id")).collect()


def test_a_projects_modules_are_found_and_read_anew_for_each_session(spark, monkeypatch, tmp_path):
    def apply(source, folder):
        name = f"in_{folder.parent.name}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(folder)
        sys.modules.pop(name, None)
        session = SparkSession.builder.remote(os.environ["SPARK_REMOTE"]).create()
        return column(session.range(1).select(F.udf(importlib.import_module(name).f)("id")))

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    [home] = column(spark.range(1).select(F.udf(lambda: os.getcwd())()))
    with tempfile.TemporaryDirectory(dir=home, prefix="project") as project:
        assert apply("def f(x): return 'old'", Path(project, "src")) == ["old"]
        assert apply("def f(x): return 'new'", Path(project, "src")) == ["new"]
    with pytest.raises(PythonException, match="No module named.*PYTHONPATH"):
        apply("def f(x): return 1", tmp_path / ".hidden" / f"m{uuid.uuid4().hex}" / "src")


def test_artifacts_reach_the_function(spark, tmp_path):
    (tmp_path / "single.py").write_text("A = 'a'")
    (tmp_path / "data.txt").write_text("c")
    for name, member, text in ("code.zip", "zipped/__init__.py", "B = 'b'"), ("all.zip", "d.txt", "d"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(member, text)
    spark.addArtifacts(str(tmp_path / "single.py"), str(tmp_path / "code.zip"), pyfile=True)
    spark.addArtifact(str(tmp_path / "data.txt"), file=True)
    spark.addArtifact(f"{tmp_path}/all.zip#things", archive=True)

    @F.udf
    def read():
        return (
            __import__("single").A
            + __import__("zipped").B
            + Path("data.txt").read_text()
            + Path("things/d.txt").read_text()
        )

    assert column(spark.range(1).select(read())) == ["abcd"]


def test_pandas_and_arrow_udfs(df):
    @F.pandas_udf("n int, twice double")
    def both(row: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"twice": row.v * 2, "n": row.s.str.len()})

    @F.arrow_udf("long")
    def negated(x: pa.Array) -> pa.Array:
        return pa.array([-value for value in x.to_pylist()])

    assert rows(df.select(both(F.struct("s", "v")), negated("id"))) == [
        ((1, 3.0), -1),
        ((1, None), -2),
        ((None, 6.0), -2),
        ((2, 8.0), -3),
    ]
    with pytest.raises(PythonException, match="expected 4, got 1"):
        df.select(F.pandas_udf(lambda x: x[:1], "int")("id")).collect()


def test_an_iterator_keeps_its_state_and_may_read_ahead(spark):
    @F.pandas_udf("long")
    def numbered(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        for number, batch in enumerate(batches):
            yield batch * 0 + number

    @F.pandas_udf("long")
    def greedy(batches: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.Series]:
        for a, b in list(batches):
            yield a + b

    [(last, total)] = rows(spark.range(10_000).agg(F.max(numbered("id")), F.sum(greedy("id", "id"))))
    assert last > 0 and total == 99_990_000


def test_aggregates_over_groups_and_windows(spark, df):
    @F.pandas_udf("double")
    def mean(v: pd.Series) -> float:
        return v.mean()

    assert sorted(rows(df.groupBy("id").agg(mean("v")))) == [(1, 1.5), (2, 3.0), (3, 4.0)]
    assert rows(df.filter("id < 0").agg(mean("v"))) == []
    before = Window.orderBy("id", "s").rowsBetween(-2, -1)
    windows = df.select(mean("v").over(Window.partitionBy("id")), mean("v").over(before)).orderBy("id", "s")
    assert rows(windows) == [(1.5, None), (3.0, 1.5), (3.0, 2.25), (4.0, 3.0)]
    halves = spark.range(20_000).select(mean("id").over(Window.partitionBy(F.col("id") % 2)))
    assert sorted(column(halves.distinct())) == [9999.0, 10000.0]


def test_functions_of_frames(spark, df):
    assert column(df.mapInPandas(lambda frames: (f[f.id > 1][["v"]] for f in frames), "v double")) == [None, 3.0, 4.0]
    structs = df.select(F.struct("id", "s").alias("r")).limit(1)
    assert column(structs.mapInPandas(lambda frames: (f.map(repr) for f in frames), "r string")) == [
        "{'id': 1, 's': 'a'}"
    ]
    assert rows(df.mapInArrow(lambda batches: batches, df.schema)) == rows(df)
    sizes = df.groupBy(df.id % 2).applyInPandas(
        lambda key, f: pd.DataFrame([(*key, len(f.columns), f.v.sum())]), "k int, n int, v double"
    )
    assert rows(sizes) == [(0, 3, 3.0), (1, 3, 5.5)]
    large = spark.range(25_000).groupBy(F.col("id") % 2).applyInArrow(lambda t: pa.table({"n": [len(t)]}), "n long")
    assert column(large) == [12_500, 12_500]
    other = spark.createDataFrame([(2,), (9,)], "id long").groupBy("id")
    pairs = (
        df.groupBy("id")
        .cogroup(other)
        .applyInPandas(lambda k, a, b: pd.DataFrame([(*k, len(a), len(b))]), "k int, a int, b int")
    )
    assert rows(pairs) == [(1, 1, 0), (2, 2, 1), (3, 1, 0), (9, 0, 1)]
    twins = df.groupBy(df.id).cogroup(df.filter("v > 2").groupBy(df.id))
    assert column(twins.applyInArrow(lambda a, b: pa.table({"n": [len(a) - len(b)]}), "n long")) == [1, 1, 0]
    with pytest.raises(PythonException, match="Missing: s, v"):
        df.groupBy("id").applyInPandas(lambda f: f[["id"]], df.schema).collect()


def test_foreach(df, tmp_path):
    df.foreach(lambda row: (tmp_path / f"{row.id}{row.s}").touch())
    df.foreachPartition(lambda part: (tmp_path / str(sum(row.id for row in part))).touch())
    assert sorted(os.listdir(tmp_path)) == ["1a", "2None", "2b", "3dd", "8"]


def test_registered_functions_belong_to_the_session(spark, df):
    spark.udf.register("twice", lambda x: x * 2, "int")
    spark.sql("CREATE TEMP VIEW doubled AS SELECT TWICE(id) FROM t")
    assert rows(spark.table("doubled")) == [(2,), (4,), (4,), (6,)]
    assert "twice" in column(spark.sql("SHOW USER FUNCTIONS"))
    assert spark.catalog.getFunction("twice").isTemporary
    with pytest.raises(AnalysisException, match="INVALID_TEMP_OBJ_REFERENCE"):
        spark.sql("CREATE VIEW kept AS SELECT twice(1) a")
    spark.sql("DROP TEMPORARY FUNCTION twice")
    with pytest.raises(AnalysisException, match="UNRESOLVED_ROUTINE"):
        spark.sql("SELECT twice(1)").collect()


@pytest.mark.parametrize("arrow", [False, True])
def test_table_functions_join_laterally(spark, df, arrow):
    @F.udtf(returnType="i int", useArrow=arrow)
    class Below:
        def eval(self, n):
            yield from ((i,) for i in range(1, n))

    spark.udtf.register("below", Below)
    assert column(Below(n=F.lit(3))) == [1, 2]
    pairs = [(2, 1), (2, 1), (3, 1), (3, 2)]
    assert rows(df.lateralJoin(Below(F.col("id").outer())).select("id", "i")) == pairs
    assert rows(spark.sql("WITH c AS (FROM t) SELECT id, i FROM c, LATERAL below(id)")) == pairs
    assert rows(spark.sql("SELECT id, j FROM t LEFT JOIN LATERAL below(id) b(j) ON true")) == [(1, None), *pairs]


def test_table_arguments_are_partitioned_and_sorted(spark, df):
    class First:
        def eval(self, row):
            self.row = row
            raise SkipRestOfInputTableException()

        def terminate(self):
            yield self.row.id, self.row["s"]

    first = spark.udtf.register("first_of", F.udtf(First, returnType="id int, s string"))
    assert rows(first(df.asTable().partitionBy(df.id).orderBy(df.s))) == [(1, "a"), (2, None), (3, "dd")]
    assert rows(spark.sql("FROM first_of(TABLE(t) WITH SINGLE PARTITION ORDER BY id DESC)")) == [(3, "dd")]

    @F.arrow_udtf(returnType="n long")
    class Count:
        def eval(self, batch):
            yield pa.table({"n": [batch.num_rows]})

    assert column(Count(df.asTable().partitionBy("id"))) == [1, 2, 1]


def test_analyze_chooses_the_schema_and_the_partitions(spark, df):
    @F.udtf
    class Count:
        def __init__(self, analysis):
            self.count = len(analysis.schema) * 100

        @staticmethod
        def analyze(table, name):
            return AnalyzeResult(
                StructType().add(name.value + table.dataType.names[0], IntegerType()),
                partitionBy=[PartitioningColumn("id % 2")],
                orderBy=[OrderingColumn("s")],
            )

        def eval(self, table, name):
            self.count += table.id

        def terminate(self):
            yield (self.count,)

    spark.udtf.register("total", Count)
    result = spark.sql("FROM total(name => 'sum_' || 'of_', table => TABLE(t))")
    assert result.columns == ["sum_of_id"] and column(result) == [104, 104]
    with pytest.raises(AnalysisException, match="FAILED_TO_ANALYZE_IN_PYTHON"):
        spark.sql("FROM total(1, 2)").collect()
