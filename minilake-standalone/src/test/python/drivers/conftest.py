import os
import urllib.request

import pytest
from databricks import sql

URL = os.environ["MINILAKE_URL"]
PATH = "/sql/1.0/warehouses/" + os.environ["MINILAKE_WAREHOUSE"]
HOST, PORT = URL.rsplit(":", 1)
MODES = {
    "thrift": {"server_hostname": URL, "_connection_uri": URL + PATH},
    "sea": {"server_hostname": HOST, "_port": int(PORT), "use_sea": True},
}


@pytest.fixture(autouse=True)
def fresh_lake():
    urllib.request.urlopen(URL + "/_minilake/reset", data=b"").close()


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
def settings(mode):
    """What docs/drivers.md gives for the connector."""
    return {"http_path": PATH, "access_token": "dev", "enable_telemetry": False, **MODES[mode]}


@pytest.fixture
def cursor(settings):
    with sql.connect(**settings) as connection, connection.cursor() as opened:
        yield opened
