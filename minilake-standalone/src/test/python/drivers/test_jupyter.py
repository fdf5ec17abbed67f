"""The start-up file of the compose file's JupyterLab."""

import os
import runpy
from decimal import Decimal
from pathlib import Path


def test_a_notebook_has_a_client_and_data_frames(monkeypatch):
    monkeypatch.setenv("DATABRICKS_HOST", os.environ["MINILAKE_URL"])
    monkeypatch.setenv("DATABRICKS_TOKEN", "dev")
    notebook = runpy.run_path(str(Path(__file__).parents[4] / "jupyter/connect.py"))

    notebook["sql"]("CREATE TABLE orders AS SELECT 7 AS id, 1.50 AS amount")

    assert notebook["w"].tables.exists("main.default.orders").table_exists
    found = notebook["sql"]("SELECT * FROM orders WHERE id = :id", id=7)
    assert found.to_dict("records") == [{"id": 7, "amount": Decimal("1.50")}]
