"""Gives each notebook `w`, a WorkspaceClient, and `sql()`, both for the lake that DATABRICKS_HOST names."""

import importlib
from typing import Any

from databricks.sdk import WorkspaceClient

w = WorkspaceClient()


def sql(statement: str, **parameters: Any) -> Any:
    """Runs one statement in a new session, with values for its `:name` markers, and returns a pandas DataFrame."""
    warehouse = next(iter(w.warehouses.list()))
    path = f"/sql/1.0/warehouses/{warehouse.id}"
    connector = importlib.import_module("databricks.sql")
    # Without this the connector insists on HTTPS.
    settings = {"_connection_uri": w.config.host + path, "enable_telemetry": False}
    with connector.connect(w.config.host, path, w.config.token, **settings) as session, session.cursor() as cursor:
        return cursor.execute(statement, parameters).fetchall_arrow().to_pandas()
