import os
from urllib.parse import urlsplit

import pytest
import requests
from databricks.sdk import WorkspaceClient

# MLflow reads this when it is imported.
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name == "test_routes.py")


@pytest.fixture(scope="session", autouse=True)
def answered():
    """The method and path of every request that has succeeded so far."""
    calls = set()
    send = requests.Session.send

    def recording(session, request, **options):
        response = send(session, request, **options)
        if response.ok:
            calls.add((request.method, urlsplit(request.url).path))
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(requests.Session, "send", recording)
        yield calls


@pytest.fixture
def w():
    """A client of the server that PythonSdkIT started, reset to its fresh state."""
    client = WorkspaceClient(host=os.environ["MINILAKE_URL"], token="dev")
    client.api_client.do("POST", "/_minilake/reset")
    return client


@pytest.fixture
def sql(w, warehouse):
    """Runs a statement that must succeed."""

    def run(statement, **options):
        response = w.statement_execution.execute_statement(statement, **{"warehouse_id": warehouse, **options})
        assert response.status.state.value == "SUCCEEDED", response.status
        return response

    return run


@pytest.fixture
def warehouse(w):
    return next(iter(w.warehouses.list())).id
