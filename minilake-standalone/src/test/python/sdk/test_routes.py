"""Runs last: a route that the SDK can call must have answered one of the other tests."""

import re
from pathlib import Path

import databricks.sdk.service
import pytest


def shape(path):
    return re.sub(r"/?\{[^}]*}", "/{}", path)


def sdk_endpoints():
    sources = Path(databricks.sdk.service.__file__).parent.glob("*.py")
    call = re.compile(r'"(GET|HEAD|POST|PUT|PATCH|DELETE)",\s*f?"(/api/[^"]+)"')
    return {(method, shape(path)) for source in sources for method, path in call.findall(source.read_text())}


def route_of(method, path, routes):
    """The index of the route that serves a request: a literal segment wins over a variable."""
    matches = [
        ([part.startswith("{") for part in template.split("/")], index)
        for index, route in enumerate(routes)
        if route["method"] == method
        for template in route["paths"]
        if re.fullmatch(re.sub(r"\{\w+}", "[^/]+", re.sub(r"\{\w+\.\.\.}", ".*", template)), path)
    ]
    return min(matches)[1] if matches else None


def test_every_route_of_the_sdk_was_called(w, answered, request):
    if {item.path for item in request.session.items} != set(Path(__file__).parent.glob("test_*.py")):
        pytest.skip("needs the whole folder")
    routes = w.api_client.do("GET", "/_minilake/routes")["routes"]
    known = sdk_endpoints()
    wanted = {i for i, route in enumerate(routes) if any((route["method"], shape(p)) in known for p in route["paths"])}
    called = {route_of(method, path, routes) for method, path in answered}

    assert len(wanted) >= 400
    missed = [f"{routes[i]['method']} {routes[i]['paths'][0]}" for i in sorted(wanted - called)]
    assert not missed, "No test calls:\n" + "\n".join(missed)
