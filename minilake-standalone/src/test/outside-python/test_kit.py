import os
import sys
import time
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from databricks import sql
from databricks.sdk.errors import NotFound
from databricks.sdk.errors import NotImplemented as Refused
from deltalake import DeltaTable
from minilake4j import MiniLakeError
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf


def ended(client, run_id):
    while (run := client.jobs.get_run(run_id)).state.result_state is None:
        time.sleep(0.02)
    return run


def notebook(key, **more):
    return {
        "task_key": key,
        "notebook_task": {"notebook_path": "/absent", "base_parameters": more.pop("given", {})},
        **more,
    }


@pytest.mark.parametrize("turn", range(3))
def test_each_test_starts_from_the_setup(lake, spark, turn):
    assert spark.conf.get("spark.sql.session.timeZone") != "Asia/Tokyo"
    assert spark.catalog.listTables()[0].name == "countries" and len(spark.catalog.listTables()) == 1
    assert "mine" not in lake.snapshots()
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    spark.range(1).createTempView("left_over")
    spark.sql("INSERT INTO countries VALUES ('es')")
    lake.snapshot("mine")
    assert lake.sql("SELECT count(*) FROM countries") == [(2,)]


@pytest.mark.parametrize("turn", range(2))
def test_settings_do_not_leak_without_the_spark_fixture(lake, turn):
    spark = SparkSession.builder.getOrCreate()
    conf = spark.conf
    assert (conf.get("spark.sql.session.timeZone"), conf.get("shop.env", None)) == ("UTC", None)
    conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    assert conf.get("shop.undone", None) is None
    conf.set("shop.env", "test")
    conf.set("shop.undone", "1")
    spark.sql("RESET shop.undone")


def test_dicts_keep_their_types_in_a_new_table(lake):
    row = {"at": datetime(2030, 1, 2, 3, tzinfo=timezone.utc), "due day": date(2030, 1, 2), "total": Decimal("0.10")}
    lake.load("typed", [row, {"total": 2}])
    lake.load("typed", [{"total": Decimal("3.5")}])
    assert lake.sql("SELECT * FROM typed ORDER BY total") == [(*row.values(),), (None, None, 2), (None, None, 3.5)]
    with pytest.raises(TypeError, match="a dict for each row"):
        lake.load("typed", row)


def test_unchanged_code_finds_the_lake(spark, sql_connection, dbutils, lake):
    assert SparkSession.builder.getOrCreate() is spark
    settings = [os.environ[f"DATABRICKS_{name}"] for name in ("SERVER_HOSTNAME", "HTTP_PATH", "TOKEN")]
    with sql.connect(*settings) as own:
        for connection in (own, sql_connection):
            assert connection.cursor().execute("SELECT code FROM countries").fetchone().code == "pt"
    dbutils.fs.put("/notes.txt", "hello")
    assert lake.local_path("dbfs:/notes.txt").read_text() == "hello"


def test_a_udf_runs_in_this_python(spark):
    assert spark.range(1).select(udf(lambda: __import__("sys").prefix)()).first()[0] == sys.prefix


def test_timestamps_keep_their_microseconds(lake):
    moment = datetime(2030, 1, 2, 3, 4, 5, 123456, timezone.utc)
    assert lake.sql("SELECT :at, CAST(:at AS TIMESTAMP_NTZ), array(:at)", at=moment) == [
        (moment, moment.replace(tzinfo=None), ["2030-01-02T03:04:05.123456Z"])
    ]


def test_values_keep_their_types(lake):
    values = (1, 1.5, True, "é'", Decimal("0.10"), date(2030, 1, 2), datetime(2030, 1, 2, 3, tzinfo=timezone.utc), None)
    named = {f"p{i}": value for i, value in enumerate(values)}
    assert lake.sql("SELECT " + ", ".join(f":{name}" for name in named), **named) == [values]
    with pytest.raises(MiniLakeError, match="TABLE_OR_VIEW_NOT_FOUND"):
        lake.sql("SELECT * FROM absent")


def test_fixtures_buckets_and_delta_files(lake, tmp_path):
    lake.sql("CREATE TABLE days (day DATE)")
    lake.load("days", [{"day": date(2030, 1, 2)}])
    lake.write("s3://landing/in put/é.csv", "day\n2030-01-03\n")
    lake.sql("INSERT INTO days SELECT day FROM read_files('s3://landing/in put')")
    (tmp_path / "days.csv").write_text("day;x\n")
    with pytest.raises(MiniLakeError, match="days.csv"):
        lake.load("days", tmp_path / "days.csv", sep=";")

    days = DeltaTable(lake.table_path("days")).to_pyarrow_table()["day"].to_pylist()
    assert sorted(day.day for day in days) == [2, 3]


def test_faults_snapshots_and_the_journal(lake, workspace_client):
    lake.snapshot()
    workspace_client.catalogs.create("shop")
    lake.restore()
    lake.faults.on_statement("SELECT 1", error_class="DELTA_CONCURRENT_APPEND", message="Busy.")
    with pytest.raises(MiniLakeError, match="DELTA_CONCURRENT_APPEND"):
        lake.sql("SELECT 1")
    with pytest.raises(NotFound):
        workspace_client.catalogs.get("shop")

    assert [entry["status"] for entry in lake.journal.requests()] == [404]
    assert [entry["text"] for entry in lake.journal.statements()] == ["SELECT 1"]


def test_canned_answers_models_and_system_rows(lake, workspace_client):
    lake.answer("POST", "/serving-endpoints/churn/invocations", {"predictions": [0.9]}, match='*"ana"*')
    lake.model("ai_analyze_sentiment", "positive")
    lake.add_system_rows("system.billing.usage", [{"usage_quantity": Decimal("1.5"), "usage_date": date(2030, 1, 2)}])

    assert workspace_client.serving_endpoints.query("churn", inputs=["ana"]).predictions == [0.9]
    assert lake.journal.requests()[-1]["arguments"] == {"inputs": ["ana"]}
    with pytest.raises(Refused):
        workspace_client.serving_endpoints.query("churn", inputs=["bo"])
    assert lake.sql("SELECT ai_analyze_sentiment('x'), sum(usage_quantity) FROM system.billing.usage") == [
        ("positive", 1.5)
    ]


def test_production_ids_stand_ins_and_the_clock(lake, workspace_client):
    def report(task):
        if task.attempt == 0:
            pytest.fail("once")
        return f"{task.parameters['rows']} rows"

    lake.clock.freeze(datetime(2030, 1, 1))
    lake.add_warehouse("4b9b953939869799")
    lake.add_cluster("0101-120000-prod")
    tasks = [
        notebook("load", existing_cluster_id="0101-120000-prod"),
        notebook(
            "report", given={"rows": "{{tasks.load.values.rows}}"}, depends_on=[{"task_key": "load"}], max_retries=1
        ),
    ]
    lake.add_job(867530912345, tasks=tasks, trigger={"periodic": {"interval": 1, "unit": "DAYS"}})
    lake.stand_in("load", values={"rows": 4})
    lake.stand_in("report", report)
    lake.clock.advance(timedelta(days=1))

    (run,) = workspace_client.jobs.list_runs(job_id=867530912345)
    outputs = [workspace_client.jobs.get_run_output(task.run_id) for task in ended(workspace_client, run.run_id).tasks]
    assert [outputs[1].error, outputs[2].notebook_output.result] == ["Failed: once", "4 rows"]
    assert lake.clock.now() == datetime(2030, 1, 2, tzinfo=timezone.utc)
    assert (
        workspace_client.jobs.get(867530912345, include_trigger_state=True).trigger_state.pause_status.value
        == "UNPAUSED"
    )
    assert workspace_client.statement_execution.execute_statement("SELECT 7", "4b9b953939869799").result.data_array == [
        ["7"]
    ]
