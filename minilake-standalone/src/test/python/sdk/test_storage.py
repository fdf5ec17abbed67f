"""The life of catalogs, files, workspace objects and warehouses."""

import io

import pytest
from databricks.sdk import errors
from databricks.sdk.service import catalog, workspace


def test_securables_are_changed_and_deleted(w, sql):
    w.catalogs.create("shop")
    sql("CREATE TABLE shop.default.t (id INT)")
    volume = w.volumes.create("shop", "default", "v", catalog.VolumeType.MANAGED)
    assert w.volumes.read("shop.default.v") == volume
    assert w.catalogs.update("shop", comment="sales").comment == "sales"
    assert w.schemas.update("shop.default", owner="ana") == w.schemas.get("shop.default")
    w.tables.update("shop.default.t", owner="ana")
    assert w.tables.get("shop.default.t").owner == "ana"
    w.catalogs.delete("shop", force=True)
    assert "shop" not in [each.name for each in w.catalogs.list()]


def test_files_of_a_volume(w):
    w.volumes.create("main", "default", "v", catalog.VolumeType.MANAGED)
    folder = "/Volumes/main/default/v/in"
    w.files.create_directory(folder)
    w.files.get_directory_metadata(folder)
    w.files.upload(f"{folder}/a.txt", io.BytesIO(b"abc"))
    assert w.files.download(f"{folder}/a.txt").contents.read() == b"abc"
    assert w.files.get_metadata(f"{folder}/a.txt").content_length == 3
    assert [each.name for each in w.files.list_directory_contents(folder)] == ["a.txt"]
    w.files.delete(f"{folder}/a.txt")
    w.files.delete_directory(folder)
    with pytest.raises(errors.NotFound):
        w.files.get_directory_metadata(folder)


def test_dbfs(w):
    w.dbfs.mkdirs("/in")
    w.dbfs.upload("/in/a", io.BytesIO(b"abc"))
    w.dbfs.move("/in/a", "/in/b")
    assert w.dbfs.download("/in/b").read() == b"abc"
    w.dbfs.delete("/in", recursive=True)
    assert not w.dbfs.exists("/in")


def test_a_notebook(w):
    w.workspace.mkdirs("/Shared/etl")
    w.workspace.upload("/Shared/etl/load", b"SELECT 1", language=workspace.Language.SQL)
    assert [each.path for each in w.workspace.list("/Shared/etl")] == ["/Shared/etl/load"]
    assert w.workspace.get_status("/Shared/etl/load").language == workspace.Language.SQL
    assert b"SELECT 1" in w.workspace.download("/Shared/etl/load").read()
    w.workspace.delete("/Shared/etl", recursive=True)
    with pytest.raises(errors.NotFound):
        w.workspace.get_status("/Shared/etl")


def test_a_warehouse_and_its_statements(w):
    made = w.warehouses.create(name="bi", cluster_size="Small").result().id
    assert w.warehouses.edit(made, name="reports").result().name == "reports"
    assert w.warehouses.stop(made).result().state.value == "STOPPED"
    assert w.warehouses.start(made).result().state.value == "RUNNING"
    api = w.statement_execution
    endless = api.execute_statement("SELECT sum(id % 7) FROM range(1000000000000)", made, wait_timeout="0s")
    api.cancel_execution(endless.statement_id)
    assert api.get_statement(endless.statement_id).status.state.value in {"PENDING", "RUNNING", "CANCELED"}
    w.warehouses.delete(made)
    assert made not in [each.id for each in w.warehouses.list()]
