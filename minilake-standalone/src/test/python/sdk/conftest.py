import os

import pytest
from databricks.sdk import WorkspaceClient


@pytest.fixture
def w():
    """A client of the server that PythonSdkIT started, reset to its fresh state."""
    client = WorkspaceClient(host=os.environ["MINILAKE_URL"], token="dev")
    client.api_client.do("POST", "/_minilake/reset")
    return client


@pytest.fixture
def sql(w):
    """Runs a statement that must succeed."""
    warehouse = next(iter(w.warehouses.list())).id

    def run(statement, **options):
        response = w.statement_execution.execute_statement(statement, **{"warehouse_id": warehouse, **options})
        assert response.status.state.value == "SUCCEEDED", response.status
        return response

    return run
