"""HTTP calls to a lake."""

import http.client
import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import IO, Any
from urllib.parse import quote, urlencode, urlsplit

Json = dict[str, Any]


class MiniLakeError(RuntimeError):
    """The lake refused a call, or a statement failed."""

    def __init__(self, error_code: str, message: str) -> None:
        super().__init__(message)
        self.error_code = error_code


@dataclass(frozen=True, repr=False)
class Connection:
    url: str
    token: str

    def call(
        self,
        method: str,
        path: str,
        body: Json | bytes | IO[bytes] | None = None,
        query: Mapping[str, Any] | None = None,
    ) -> Json:
        """Fields of the body that are None are left out."""
        if isinstance(body, dict):
            body = json.dumps({name: value for name, value in body.items() if value is not None}, default=text).encode()
        address = urlsplit(self.url)
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        # As the console's, these calls meet no faults on requests and stay out of the journal's requests.
        headers = {"Authorization": f"Bearer {self.token}", "X-MiniLake-Console": "1"}
        # Without this, Statement Execution cuts timestamps to milliseconds, as Databricks does.
        headers["X-MiniLake-Microseconds"] = "1"
        with closing(kind(address.netloc)) as connection:
            connection.request(method, address.path + path + (f"?{urlencode(query)}" if query else ""), body, headers)
            response = connection.getresponse()
            answer: Json = json.load(response)
        if response.status >= 400:
            raise MiniLakeError(answer["error_code"], answer["message"])
        return answer


def segment(name: object) -> str:
    return quote(str(name), safe="")


def text(value: object) -> str:
    """What JSON has no type for."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return format(value, "f")
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
