"""Readers and writers. The expectations are what Spark 4.1 with Delta gives, except where Unity Catalog differs."""

import gzip

import pytest
from pyspark.errors import PySparkException
from pyspark.sql import functions as F
from pyspark.sql import types as T

ROWS = [(3, "c", "x"), (1, 'a,"b', None), (2, None, "y z:1")]


@pytest.fixture
def df(spark):
    return spark.createDataFrame(ROWS, "id int, s string, p string")


def rows(frame):
    return [tuple(row) for row in frame.collect()]


def fails(condition):
    return pytest.raises(PySparkException, match=condition)


def history(spark, table):
    return [row.operation for row in spark.sql(f"DESCRIBE HISTORY {table}").orderBy("version").collect()]


@pytest.mark.parametrize("fmt", ["parquet", "csv", "json", "xml"])
def test_files_keep_rows_and_their_order(spark, df, tmp_path, fmt):
    path = str(tmp_path / "out")
    df.write.format(fmt).option("rowTag", "r").save(path)
    assert rows(spark.read.format(fmt).option("rowTag", "r").schema(df.schema).load(path)) == ROWS
    assert sorted(file.name[:8] for file in (tmp_path / "out").iterdir()) == ["_SUCCESS", "part-000"]
    with fails("PATH_ALREADY_EXISTS"):
        df.write.format(fmt).option("rowTag", "r").save(path)


def test_csv_options_change_the_bytes(df, tmp_path):
    df.write.csv(str(tmp_path), "overwrite", header=True, sep=";", nullValue="N", lineSep="\r\n", compression="gzip")
    [file] = tmp_path.glob("part-*.csv.gz")
    assert gzip.decompress(file.read_bytes()) == b'id;s;p\r\n3;c;x\r\n1;"a,\\"b";N\r\n2;N;y z:1\r\n'


def test_overwrite_replaces_all_partitions_unless_dynamic(spark, df, tmp_path):
    path = str(tmp_path)
    df.write.partitionBy("p").json(path, "overwrite")
    assert sorted(f.name for f in tmp_path.glob("p=*")) == ["p=__HIVE_DEFAULT_PARTITION__", "p=x", "p=y z%3A1"]
    new = df.where("id = 3").withColumn("id", F.lit(4))
    new.write.option("partitionOverwriteMode", "dynamic").partitionBy("p").json(path, "overwrite")
    assert sorted(rows(spark.read.schema("p string, id int").json(path))) == [(1, None), (2, "y z:1"), (4, "x")]
    new.write.partitionBy("p").json(path, "overwrite")
    assert rows(spark.read.json(path)) == [(4, "c", "x")]
    assert spark.read.json(path).inputFiles() == [f"file://{file}" for file in tmp_path.glob("p=x/*")]


def test_a_failed_write_leaves_what_was_there(spark, df, tmp_path):
    df.write.parquet(str(tmp_path), "overwrite")
    for path in (tmp_path, tmp_path / "new"):
        with fails("DIVIDE_BY_ZERO"):
            df.selectExpr("1 / (id - 2)").write.parquet(str(path), "overwrite")
    assert rows(spark.read.parquet(str(tmp_path))) == ROWS
    assert not (tmp_path / "new").exists()


def test_plain_files_and_delta_do_not_mix(spark, df, tmp_path):
    df.write.save(str(tmp_path))
    with fails("DELTA_INVALID_FORMAT"):
        df.write.parquet(str(tmp_path), "overwrite")
    with fails("does not support the data source orc"):
        df.write.orc(str(tmp_path / "orc"))
    assert spark.read.load(str(tmp_path)).count() == 3


def test_delta_enforces_and_evolves_its_schema(spark, df, tmp_path):
    path = str(tmp_path)
    df.write.option("delta.appendOnly", "false").save(path)
    with fails("DELTA_PATH_EXISTS"):
        df.write.save(path)
    with fails("DELTA_FAILED_TO_MERGE_FIELDS"):
        df.withColumn("id", F.col("id").cast("long")).write.save(path, mode="append")
    wider = df.select("s", "id", F.lit(1).alias("n"))
    with fails("A schema mismatch"):
        wider.write.save(path, mode="overwrite")
    wider.write.save(path, mode="append", mergeSchema=True)
    assert rows(spark.read.load(path).where("id = 3").orderBy("n")) == [(3, "c", "x", None), (3, "c", None, 1)]
    wider.write.save(path, mode="overwrite", overwriteSchema=True)
    assert spark.read.load(path).columns == ["s", "id", "n"]
    assert spark.sql(f"DESCRIBE DETAIL delta.`{path}`").first().properties["delta.appendOnly"] == "false"
    assert rows(spark.read.load(path, versionAsOf=0)) == ROWS
    assert history(spark, f"delta.`{path}`") == ["WRITE"] * 3


def test_tables_take_every_mode(spark, df):
    df.withMetadata("s", {"comment": "text", "k": 1}).write.partitionBy("p").saveAsTable("t")
    with fails("TABLE_OR_VIEW_ALREADY_EXISTS"):
        df.write.saveAsTable("t")
    df.limit(1).write.saveAsTable("t", mode="ignore")
    spark.table("t").where("id > 1").write.saveAsTable("t", mode="overwrite")
    df.toDF("a", "b", "c").where("a = 1").write.insertInto("t")
    assert sorted(rows(spark.table("t"))) == sorted(ROWS)
    with fails("DELTA_REPLACE_WHERE_MISMATCH"):
        df.write.saveAsTable("t", mode="overwrite", replaceWhere="p = 'x'")
    df.where("p = 'x'").withColumn("id", F.lit(4)).write.saveAsTable("t", mode="overwrite", replaceWhere="p = 'x'")
    assert sorted(row.id for row in spark.table("t").collect()) == [1, 2, 4]
    assert spark.read.table("t@v1").count() == 2
    assert history(spark, "t") == ["CREATE TABLE AS SELECT", "CREATE OR REPLACE TABLE AS SELECT", "WRITE", "WRITE"]
    assert spark.table("t").schema["s"].metadata == {"comment": "text", "k": 1}


def test_nested_fields_keep_their_metadata_in_tables(spark):
    def frame(*names):
        inner = T.StructType([T.StructField(name, T.IntegerType(), metadata={"of": name}) for name in names])
        kinds = {"s": inner, "xs": T.ArrayType(inner), "m": T.MapType(T.StringType(), inner)}
        value = tuple(range(len(names)))
        schema = T.StructType([T.StructField(name, kind) for name, kind in kinds.items()])
        return spark.createDataFrame([(value, [value], {"k": value})], schema)

    frame("a").write.option("delta.columnMapping.mode", "name").saveAsTable("t")
    assert spark.table("t").schema == frame("a").schema
    frame("a", "b").write.saveAsTable("t", mode="append", mergeSchema=True)
    spark.sql("CREATE TABLE copied AS SELECT * FROM t")
    spark.sql("CREATE VIEW shown AS SELECT * FROM t")
    for name in ("t", "copied", "shown"):
        assert spark.table(name).schema == frame("a", "b").schema
    assert spark.read.table("t@v0").schema == frame("a").schema

    spark.sql("ALTER TABLE t RENAME COLUMN s.a TO c")
    spark.sql("ALTER TABLE t ALTER COLUMN s.c COMMENT 'renamed'")
    assert spark.table("t").select("s.c").schema["c"].metadata == {"of": "a", "comment": "renamed"}


def test_a_transaction_version_is_written_once(spark, df):
    for version in (1, 1, 2, 1):
        df.write.saveAsTable("t", mode="append", txnAppId="app", txnVersion=version, userMetadata=f"v{version}")
    assert spark.table("t").count() == 6
    assert rows(spark.sql("DESCRIBE HISTORY t").select("userMetadata")) == [("v2",), ("v1",)]


def test_write_to_and_the_change_feed(spark, df):
    spark.conf.set("spark.databricks.delta.properties.defaults.enableChangeDataFeed", "true")
    with fails("TABLE_OR_VIEW_NOT_FOUND"):
        df.writeTo("t").replace()
    df.writeTo("t").partitionedBy("p").create()
    df.where("id = 3").withColumn("id", F.lit(4)).writeTo("t").overwritePartitions()
    changes = spark.read.options(readChangeFeed=True, startingVersion=1).table("t")
    assert sorted(rows(changes.select("id", "_change_type"))) == [(3, "delete"), (4, "insert")]
    df.where("id = 1").writeTo("t").overwrite(F.col("id") < 3)
    df.where("id = 3").writeTo("t").append()
    assert sorted(row.id for row in spark.table("t").collect()) == [1, 3, 4]
    df.select("id").writeTo("t").tableProperty("k", "v").createOrReplace()
    assert spark.table("t").columns == ["id"]
    assert spark.sql("SHOW TBLPROPERTIES t (k)").first().value == "v"


def test_merge_into_resolves_the_columns_of_its_source(spark, df):
    df.select("id", "s").write.saveAsTable("t")
    source = spark.createDataFrame([(1, "new", 7), (9, "nine", 8)], "id int, s string, n int")
    merge = source.mergeInto("t", source["id"] == F.col("t.id")).withSchemaEvolution()
    merge = merge.whenMatched().update({"s": source["s"]}).whenNotMatched().insertAll()
    merge.whenNotMatchedBySource(F.col("id") == 2).delete().merge()
    assert rows(spark.table("t").orderBy("id")) == [(1, "new", None), (3, "c", None), (9, "nine", 8)]


def test_files_without_columns_make_a_frame_without_columns(spark, tmp_path):
    (tmp_path / "empty.csv").write_text("")
    (tmp_path / "blank.json").write_text("{}\n{}")
    frames = spark.read.csv(str(tmp_path / "empty.csv"), header=True), spark.read.json(str(tmp_path / "blank.json"))
    assert [(frame.columns, frame.count()) for frame in frames] == [([], 0), ([], 2)]


def test_files_are_named_as_in_a_url(spark, tmp_path):
    (tmp_path / "a é%.json").write_text('{"a": 1}')
    frame = spark.read.json(str(tmp_path))
    file = frame.select("_metadata").first()[0]
    names = [name.rpartition("/")[2] for name in (file.file_path, file.file_name, *frame.inputFiles())]
    assert names == ["a%20é%25.json"] * 3


def test_parquet_files_keep_comments_metadata_and_collations(spark, tmp_path):
    inner = T.StructType([T.StructField("x", T.IntegerType(), metadata={"comment": "it's é \\x41\n", "tags": ["a"]})])
    kinds = {"s": inner, "xs": T.ArrayType(inner), "m": T.MapType(inner, inner), "t": T.StringType("UTF8_LCASE")}
    schema = T.StructType([T.StructField(name, kind, metadata={"of": name}) for name, kind in kinds.items()])
    path = f"{tmp_path}/p=1"
    spark.createDataFrame([((1,), [(2,)], None, "a")], schema).write.parquet(path)
    for frame in (
        spark.read.parquet(path),
        spark.sql(f"SELECT * FROM parquet.`{path}`"),
        spark.sql(f"SELECT * FROM read_files('{path}', format => 'parquet')").select(*kinds),
    ):
        assert frame.schema == schema
        assert rows(frame.where("t = 'A'").select("s.x")) == [(1,)]
    assert spark.read.schema("t string").parquet(path).schema["t"].metadata == {}

    later = [F.lit("b").alias(name, metadata={"of": "later"}) for name in "tu"]
    spark.range(1).select(*later).withColumn("t", F.collate("t", "UTF8_LCASE")).write.parquet(f"{tmp_path}/p=2")
    merged = spark.read.parquet(str(tmp_path), mergeSchema=True).schema
    assert [merged[name].metadata for name in "tu"] == [{"of": "t"}, {"of": "later"}]


def test_a_write_fails_for_a_local_row_that_it_would_leave_out(spark, df, tmp_path):
    kept = df.withColumn("n", F.col("s").cast("int")).where("s IS NULL")
    kept.createTempView("kept")
    spark.sql("CREATE TABLE t (id INT)")
    for write in (
        lambda: kept.write.json(f"{tmp_path}/kept"),
        lambda: kept.write.saveAsTable("made"),
        lambda: kept.select("id").write.insertInto("t"),
        lambda: spark.sql("MERGE INTO t USING kept ON t.id = kept.id WHEN NOT MATCHED THEN INSERT *"),
    ):
        with fails("CAST_INVALID_INPUT"):
            write()
    assert spark.table("t").count() == 0
