"""A program that knows only the Databricks SDK. Start `java -jar minilake.jar`, and pass its URL."""

import sys

from databricks.sdk import WorkspaceClient


def main(host: str) -> None:
    workspace = WorkspaceClient(host=host, token="dev")
    warehouse = next(iter(workspace.warehouses.list()))
    response = workspace.statement_execution.execute_statement("SELECT 6 * 7", str(warehouse.id))
    if response.result is None:
        sys.exit(f"The statement did not succeed: {response.status}")
    print(response.result.data_array)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000")
