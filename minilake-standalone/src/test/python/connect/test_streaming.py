"""Structured Streaming. What Apache Spark has was compared with it; Auto Loader follows Databricks' documentation."""

import base64
import json
import threading
import uuid

import pytest
from pyspark.errors import AnalysisException, PySparkException, StreamingQueryException
from pyspark.sql import functions as F
from pyspark.sql.streaming import StreamingQueryListener


def drain(writer, table=None, checkpoint="dbfs:/checkpoint"):
    writer = writer.trigger(availableNow=True).option("checkpointLocation", checkpoint)
    query = writer.toTable(table) if table else writer.start()
    query.awaitTermination()
    return query


def rows(frame):
    return sorted(map(tuple, frame.collect()), key=repr)


def memory(frame, mode="append"):
    return frame.writeStream.format("memory").queryName("seen").outputMode(mode).start()


@pytest.fixture
def put(rest):
    def write(path, *lines):
        text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
        contents = base64.b64encode(text.encode()).decode()
        rest("POST", "/api/2.0/dbfs/put", {"path": path, "contents": contents, "overwrite": True})

    return write


@pytest.fixture
def events(spark):
    """Adds rows of a key and a second to a table, in one commit."""

    def add(*pairs, table="events"):
        values = ", ".join(f"('{key}', timestamp_seconds({second}))" for key, second in pairs)
        spark.sql(f"INSERT INTO {table} VALUES {values}")

    spark.sql("CREATE TABLE events (key STRING, time TIMESTAMP)")
    return add


def test_each_run_takes_only_what_is_new(spark, events):
    events(("a", 1))
    events(("b", 2))
    stream = spark.readStream.option("maxFilesPerTrigger", 1).table("events").select("key")
    first = drain(stream.writeStream, "copy")
    assert [(p.batchId, p.numInputRows) for p in first.recentProgress] == [(0, 1), (1, 1)]
    events(("c", 3))
    spark.sql("OPTIMIZE events")
    second = drain(stream.writeStream, "copy")
    assert (second.id, second.recentProgress[0].batchId) == (first.id, 2)
    assert drain(stream.writeStream, "copy").lastProgress.numInputRows == 0
    assert rows(spark.table("copy")) == [("a",), ("b",), ("c",)]
    history = [row.operation for row in spark.sql("DESCRIBE HISTORY copy").collect()]
    # With one file for each batch, OPTIMIZE's version gets a batch of no rows.
    assert history == ["STREAMING UPDATE"] * 4 + ["CREATE TABLE"]


@pytest.mark.parametrize("sink", ["delta", "json"])
def test_a_batch_that_was_written_but_not_noted_is_not_written_again(spark, rest, events, sink):
    events(("a", 1))
    writer = spark.readStream.table("events").dropDuplicates(["key"]).writeStream.format(sink)
    drain(writer.option("path", "dbfs:/out"), checkpoint="dbfs:/out/_checkpoint")
    events(("a", 2), ("b", 2))
    drain(writer, checkpoint="dbfs:/out/_checkpoint")
    rest("POST", "/api/2.0/dbfs/delete", {"path": "/out/_checkpoint/commits/1"})
    events(("b", 3), ("c", 3))
    assert [p.batchId for p in drain(writer, checkpoint="dbfs:/out/_checkpoint").recentProgress] == [1, 2]
    assert rows(spark.read.format(sink).load("dbfs:/out").select("key")) == [("a",), ("b",), ("c",)]


def test_changes_to_the_source_fail_unless_they_are_skipped(spark, events):
    events(("a", 1), ("b", 1))
    drain(spark.readStream.table("events").writeStream, "copy")
    spark.sql("UPDATE events SET key = 'x' WHERE key = 'a'")
    events(("c", 2))
    with pytest.raises(StreamingQueryException, match="DELTA_SOURCE_TABLE_IGNORE_CHANGES"):
        drain(spark.readStream.table("events").writeStream, "copy")
    skipping = spark.readStream.option("skipChangeCommits", True).table("events")
    drain(skipping.writeStream, "copy")
    assert rows(spark.table("copy").select("key")) == [("a",), ("b",), ("c",)]
    with pytest.raises(StreamingQueryException, match="DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE"):
        drain(spark.readStream.table("copy").writeStream, "other")
    query = memory(skipping)
    query.processAllAvailable()
    spark.sql("ALTER TABLE events ADD COLUMN more INT")
    with pytest.raises(StreamingQueryException, match="DELTA_SCHEMA_CHANGED"):
        query.awaitTermination()
    assert "DELTA_SCHEMA_CHANGED" in str(query.exception())


def test_the_change_feed_starts_with_the_table_as_inserts(spark, events):
    spark.sql("ALTER TABLE events SET TBLPROPERTIES (delta.enableChangeDataFeed = true)")
    events(("a", 1), ("b", 1))
    feed = spark.readStream.option("readChangeFeed", True).table("events")
    query = memory(feed.select("key", "_change_type", "_commit_version"))
    query.processAllAvailable()
    spark.sql("DELETE FROM events WHERE key = 'a'")
    query.processAllAvailable()
    assert rows(spark.table("seen")) == [("a", "delete", 3), ("a", "insert", 2), ("b", "insert", 2)]


def test_a_window_is_appended_once_the_watermark_has_passed_it(spark, events):
    counts = spark.readStream.table("events").withWatermark("time", "5 seconds")
    counts = counts.groupBy(F.window("time", "10 seconds")).count()
    writer = counts.select(F.col("window.start").cast("long").alias("start"), "count").writeStream
    events(("a", 1), ("a", 12))
    drain(writer, "counts")
    assert rows(spark.table("counts")) == []
    events(("a", 3), ("a", 15))
    drain(writer, "counts")
    assert rows(spark.table("counts")) == [(0, 2)]
    events(("late", 4), ("a", 40))
    query = drain(writer, "counts")
    assert rows(spark.table("counts")) == [(0, 2), (10, 2)]
    assert [p.stateOperators[0].numRowsDroppedByWatermark for p in query.recentProgress] == [1, 0]


@pytest.mark.parametrize(
    ("mode", "expected"), [("update", [("a", 1), ("a", 2), ("b", 1)]), ("complete", [("a", 2), ("b", 1)])]
)
def test_sql_aggregates_a_view_of_a_stream(spark, events, mode, expected):
    spark.readStream.table("events").createTempView("live")
    counts = spark.sql("WITH keys AS (SELECT key FROM live) SELECT key, count(*) FROM keys GROUP BY key")
    assert counts.isStreaming
    query = memory(counts, mode)
    for batch in [("a", 1), ("b", 1)], [("a", 2)]:
        events(*batch)
        query.processAllAvailable()
    assert rows(spark.table("seen")) == expected


def test_a_key_may_come_again_after_the_watermark(spark, events):
    stream = spark.readStream.table("events").withWatermark("time", "10 seconds")
    query = memory(stream.dropDuplicatesWithinWatermark(["key"]).select("key", F.col("time").cast("long")))
    for batch in [("a", 11), ("a", 12)], [("a", 15), ("b", 50)], [("a", 45), ("late", 20)]:
        events(*batch)
        query.processAllAvailable()
    assert rows(spark.table("seen")) == [("a", 11), ("a", 45), ("b", 50)]


def test_an_outer_join_gives_up_on_a_row_when_no_match_can_come(spark, events):
    spark.sql("CREATE TABLE clicks LIKE events")
    left, right = (spark.readStream.table(name).withWatermark("time", "1 second") for name in ("events", "clicks"))
    near = F.expr("l.key = r.key AND r.time BETWEEN l.time AND l.time + INTERVAL 10 SECONDS")
    query = memory(left.alias("l").join(right.alias("r"), near, "left").select("l.key", F.col("r.time").cast("long")))
    events(("a", 5), ("b", 5))
    query.processAllAvailable()
    events(("a", 9), table="clicks")
    query.processAllAvailable()
    assert rows(spark.table("seen")) == [("a", 9)]
    events(("c", 30))
    events(("d", 30), table="clicks")
    query.processAllAvailable()
    assert rows(spark.table("seen")) == [("a", 9), ("b", None)]


def test_auto_loader_stops_at_a_new_column_and_has_it_after_a_restart(spark, put):
    def load():
        reader = spark.readStream.format("cloudFiles").option("cloudFiles.format", "json")
        reader.option("cloudFiles.schemaLocation", "dbfs:/checkpoint").option("cloudFiles.schemaHints", "id INT")
        drain(reader.load("dbfs:/in").writeStream.option("mergeSchema", True), "bronze")

    put("/in/day=1/a.json", {"id": 1, "size": 2}, {"id": "x"})
    load()
    put("/in/day=2/b.json", {"id": 3, "color": "red"})
    with pytest.raises(StreamingQueryException, match="UNKNOWN_FIELD_EXCEPTION"):
        load()
    load()
    bronze = spark.table("bronze").withColumn("_rescued_data", F.get_json_object("_rescued_data", "$.id"))
    assert bronze.columns == ["id", "size", "day", "_rescued_data", "color"]
    assert rows(bronze) == [(1, "2", "1", None, None), (3, None, "2", None, "red"), (None, None, "1", "x", None)]


def test_auto_loader_reads_csv_by_its_headers_and_rescues_the_rest(spark, put):
    put("/in/old.csv", "id,name", "1,old")
    options = {"format": "csv", "schemaLocation": "dbfs:/schema", "schemaEvolutionMode": "rescue"}
    options |= {"inferColumnTypes": "true", "includeExistingFiles": "false", "allowOverwrites": "true"}
    reader = spark.readStream.format("cloudFiles").options(**{"cloudFiles." + k: v for k, v in options.items()})
    stream = reader.option("pathGlobFilter", "*.csv").load("dbfs:/in")
    query = memory(stream.select("id", "name", F.expr("_rescued_data:extra"), "_metadata.file_name"))
    query.processAllAvailable()
    put("/in/new.csv", "extra,name,id", "e,new,2")
    put("/in/notes.txt", "id", "9")
    query.processAllAvailable()
    put("/in/old.csv", "id,name", "3,again")
    query.processAllAvailable()
    assert rows(spark.table("seen")) == [(2, "new", "e", "new.csv"), (3, "again", None, "old.csv")]


def test_foreach_batch_gets_a_failed_batch_again(spark, put):
    def merge(batch, number):
        batch.createOrReplaceTempView("batch")
        batch.sparkSession.sql(
            f"MERGE INTO target USING (SELECT id, {number} AS number FROM batch) s ON target.id = s.id"
            " WHEN NOT MATCHED THEN INSERT *"
        )

    put("/in/a.json", {"id": 1})
    writer = spark.readStream.schema("id INT").json("dbfs:/in").writeStream.foreachBatch(merge)
    with pytest.raises(StreamingQueryException, match="TABLE_OR_VIEW_NOT_FOUND"):
        drain(writer)
    spark.sql("CREATE TABLE target (id INT, number INT)")
    put("/in/b.json", {"id": 2})
    drain(writer)
    assert rows(spark.table("target")) == [(1, 0), (2, 1)]


def test_lineage_follows_batches_checkpoints_and_their_views(spark, rest):
    def write(batch, number):
        batch.write.saveAsTable("direct")
        batch.createOrReplaceTempView("batch")
        batch.sparkSession.sql("CREATE TABLE viewed AS SELECT * FROM batch")

    spark.range(2).write.saveAsTable("source")
    drain(spark.readStream.table("source").writeStream.foreachBatch(write))
    spark.table("source").localCheckpoint().write.saveAsTable("checkpointed")
    spark.table("source").createTempView("frame")
    spark.sql("CREATE TABLE framed AS SELECT * FROM frame")
    spark.readStream.table("source").createTempView("stream")
    drain(spark.sql("SELECT * FROM stream").writeStream, "streamed", "dbfs:/other")

    links = rest("GET", "/api/2.0/lineage-tracking/table-lineage?table_name=main.default.source")["downstreams"]
    assert {link["tableInfo"]["name"] for link in links} == {"direct", "viewed", "checkpointed", "framed", "streamed"}


def test_foreach_gets_each_row(spark, tmp_path):
    stream = spark.readStream.format("rate-micro-batch").option("rowsPerBatch", 3).load()
    drain(stream.writeStream.foreach(lambda row: (tmp_path / str(row.value)).touch()))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0", "1", "2"]


def test_a_timed_trigger_follows_the_clock_and_a_reset_stops_it(spark, rest):
    rest("POST", "/_minilake/clock/freeze", {"time": "2030-01-01T00:00:00Z"})
    stream = spark.readStream.format("rate").load()
    query = stream.writeStream.format("memory").queryName("seen").trigger(processingTime="1 hour").start()
    while query.lastProgress is None:
        assert not query.awaitTermination(0.01)
    rest("POST", "/_minilake/clock/advance", {"seconds": 3600})
    while query.lastProgress.batchId == 0:
        assert not query.awaitTermination(0.01)
    assert spark.table("seen").count() == 3600
    assert [active.name for active in spark.streams.active] == ["seen"]
    rest("POST", "/_minilake/reset")
    assert (query.isActive, query.exception(), spark.streams.active) == (False, None, [])


def test_listeners_hear_of_a_run_and_a_wait_can_be_interrupted(spark, events):
    heard = []
    ended = threading.Event()

    class Listener(StreamingQueryListener):
        def onQueryStarted(self, event):
            heard.append(event.name)

        def onQueryProgress(self, event):
            heard.append(event.progress.numInputRows)

        def onQueryTerminated(self, event):
            heard.append(event.runId)
            ended.set()

    listener = Listener()
    spark.streams.addListener(listener)
    events(("a", 1))
    query = memory(spark.readStream.table("events"))
    query.processAllAvailable()
    query.stop()
    # The client deadlocks if an event arrives while it removes its last listener.
    assert ended.wait(60)
    spark.streams.removeListener(listener)
    assert set(heard) == {"seen", 1, uuid.UUID(query.runId)}

    query = memory(spark.readStream.table("events"))
    done = threading.Event()

    def interrupt():
        while not done.wait(0.02):
            spark.interruptTag("waiting")

    spark.addTag("waiting")
    interrupter = threading.Thread(target=interrupt)
    interrupter.start()
    with pytest.raises(PySparkException, match="OPERATION_CANCELED"):
        query.awaitTermination()
    done.set()
    interrupter.join()
    assert query.isActive


def test_what_spark_refuses_is_refused(spark, events):
    stream = spark.readStream.table("events")
    for attempt, message in [
        (stream.count, "writeStream.start"),
        (lambda: stream.write.saveAsTable("t"), "CALL_ON_STREAMING_DATASET_UNSUPPORTED"),
        (lambda: memory(spark.table("events")), "WRITE_STREAM_NOT_ALLOWED"),
        (lambda: memory(stream.orderBy("key")), "Sorting"),
        (lambda: memory(stream.groupBy("key").count()), "without watermark"),
        (lambda: memory(stream, "complete"), "no streaming aggregations"),
        (lambda: memory(spark.table("events").join(stream, "key", "left")), "LEFT join"),
        (lambda: stream.writeStream.toTable("t"), "checkpointLocation"),
    ]:
        with pytest.raises(AnalysisException, match=message):
            attempt()
    with pytest.raises(PySparkException, match="streaming source kafka"):
        memory(spark.readStream.format("kafka").load())
