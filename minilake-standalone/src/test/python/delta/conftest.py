import os
from collections.abc import Callable
from pathlib import Path

import pytest
from databricks.sdk import WorkspaceClient
from spark_answers import answer, start

Rows = list[list[str | None]]


class Engines:
    """MiniLake and Spark. Each runs a statement that must succeed, and gives its cells as strings."""

    def __init__(self, work: Path) -> None:
        self.client = WorkspaceClient(host=os.environ["MINILAKE_URL"], token="dev")
        self.warehouse = next(iter(self.client.warehouses.list())).id
        self.session = start(Path(os.environ["DELTA_JARS"]), work)

    def lake(self, statement: str) -> Rows:
        response = self.client.statement_execution.execute_statement(statement, self.warehouse, wait_timeout="50s")
        assert response.status.state.value == "SUCCEEDED", (statement, response.status)
        return (response.result and response.result.data_array) or []

    def spark(self, statement: str) -> Rows:
        result = answer(self.session, statement)
        assert "error" not in result, (statement, result)
        return result["rows"]

    def rows(self, engine: Callable[[str], Rows], query: str) -> list[str]:
        """A query's rows as JSON text, which shows names, and then as a cast, which shows microseconds."""
        text = f"SELECT to_json(r) || CAST(r AS STRING) FROM (SELECT struct(*) AS r FROM ({query}))"
        return sorted(row[0] for row in engine(text))

    def agree(self, query: str) -> list[str]:
        rows = self.rows(self.lake, query)
        assert rows, query
        assert rows == self.rows(self.spark, query), query
        return rows


@pytest.fixture(scope="session")
def engines(tmp_path_factory: pytest.TempPathFactory):
    both = Engines(tmp_path_factory.mktemp("spark"))
    yield both
    both.session.stop()
