import pytest
from databricks.sdk import errors
from databricks.sdk.service import jobs
from databricks.sdk.service.catalog import ColumnInfo, DataSourceFormat, TableType, VolumeType
from databricks.sdk.service.sql import CreateQueryRequestQuery, State, UpdateQueryRequestQuery


def test_create_a_table_and_query_it(w, sql):
    w.catalogs.create(name="sales")
    w.schemas.create(name="store", catalog_name="sales")
    types = {"id": "BIGINT", "customer": "STRING", "amount": "DECIMAL(10,2)"}
    w.tables.create(
        name="orders",
        catalog_name="sales",
        schema_name="store",
        table_type=TableType.MANAGED,
        data_source_format=DataSourceFormat.DELTA,
        storage_location="/data/sales/store/orders",
        columns=[ColumnInfo(name=name, type_text=text) for name, text in types.items()],
    )
    warehouse = w.warehouses.create(name="dev", cluster_size="Small")

    sql("INSERT INTO sales.store.orders VALUES (1, 'Ana', 459.90)", warehouse_id=warehouse.id)
    selected = sql("SELECT customer, amount FROM sales.store.orders", warehouse_id=warehouse.id)

    assert selected.result.data_array == [["Ana", "459.90"]]
    assert warehouse.result().state == State.RUNNING


def test_what_sql_creates_shows_in_unity_catalog(w, sql):
    sql("CREATE SCHEMA `São-Paulo`")
    sql("CREATE TABLE t (price DECIMAL(8,3) NOT NULL COMMENT 'net')", schema="são-paulo")
    sql("CREATE VIEW v AS SELECT price FROM t", schema="são-paulo")

    column = w.tables.get("main.São-Paulo.T").columns[0]
    assert (column.type_precision, column.type_scale, column.nullable, column.comment) == (8, 3, False, "net")
    listed = w.tables.list("main", "são-paulo", max_results=1, omit_columns=True)
    assert [(table.name, table.table_type.value, table.columns) for table in listed] == [
        ("t", "MANAGED", []),
        ("v", "VIEW", []),
    ]
    summaries = w.tables.list_summaries("main", schema_name_pattern="são%", table_name_pattern="v")
    assert [summary.full_name for summary in summaries] == ["main.são-paulo.v"]
    w.tables.delete("main.são-paulo.v")
    assert not w.tables.exists("main.são-paulo.v").table_exists
    with pytest.raises(errors.BadRequest):
        w.schemas.delete("main.são-paulo")
    w.schemas.delete("main.são-paulo", force=True)
    assert "são-paulo" not in [schema.name for schema in w.schemas.list("main")]


def test_volumes(w):
    w.volumes.create("main", "default", "raw", VolumeType.MANAGED)
    w.volumes.update("main.default.raw", new_name="landing", comment="files")

    assert [(volume.name, volume.comment) for volume in w.volumes.list("main", "default")] == [("landing", "files")]
    w.volumes.delete("main.default.landing")
    with pytest.raises(errors.NotFound):
        w.volumes.read("main.default.landing")


def test_a_failed_job_raises_and_keeps_the_error(w):
    query = w.queries.create(query=CreateQueryRequestQuery(display_name="q", query_text="SELECT 1"))
    w.queries.update(query.id, "query_text", query=UpdateQueryRequestQuery(query_text="SELECT * FROM nowhere"))
    task = jobs.SqlTask(warehouse_id=next(iter(w.warehouses.list())).id, query=jobs.SqlTaskQuery(query.id))
    job = w.jobs.create(name="nightly", tasks=[jobs.Task(task_key="load", sql_task=task)])

    run = w.jobs.run_now(job.job_id)

    with pytest.raises(errors.OperationFailed, match="Task load failed"):
        run.result()
    assert "TABLE_OR_VIEW_NOT_FOUND" in w.jobs.get_run_output(w.jobs.get_run(run.run_id).tasks[0].run_id).error
    assert [listed.run_id for listed in w.jobs.list_runs(job_id=job.job_id, completed_only=True)] == [run.run_id]
    assert [listed.job_id for listed in w.jobs.list(name="NIGHTLY")] == [job.job_id]
    w.queries.delete(query.id)
    assert list(w.queries.list()) == []


def test_errors_have_the_sdks_types(w):
    assert w.current_user.me().user_name == "minilake-user"
    with pytest.raises(errors.ResourceConflict):
        w.catalogs.create("main")
    with pytest.raises(errors.ResourceDoesNotExist):
        w.jobs.get(404)
    with pytest.raises(errors.ResourceDoesNotExist):
        w.statement_execution.execute_statement("SELECT 1", "no-such-warehouse")
    with pytest.raises(errors.InvalidParameterValue, match="wait_timeout"):
        w.statement_execution.execute_statement("SELECT 1", "any", wait_timeout="3s")
    with pytest.raises(errors.InvalidParameterValue, match="cluster_size"):
        w.warehouses.create(name="dev", cluster_size="Huge")
    with pytest.raises(errors.NotImplemented):
        w.genie.get_space("space")
