import csv
import io
import json
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from urllib.request import urlopen

import pyarrow as pa
import pytest
from databricks.sdk.service.sql import Disposition, Format, StatementParameterListItem

MOMENT = datetime(1969, 7, 20, 20, 17, 40, 123456)
POINT = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])

# The SQL type, a value of it, its JSON_ARRAY text, its Arrow type, and what pyarrow reads.
CELLS = [
    ("BOOLEAN", "true", "true", pa.bool_(), True),
    ("TINYINT", "-128", "-128", pa.int8(), -128),
    ("SMALLINT", "-300", "-300", pa.int16(), -300),
    ("INT", "70000", "70000", pa.int32(), 70000),
    ("BIGINT", "-9007199254740993", "-9007199254740993", pa.int64(), -9007199254740993),
    ("FLOAT", "1.5", "1.5", pa.float32(), 1.5),
    ("DOUBLE", "1e10", "1.0E10", pa.float64(), 1e10),
    ("DECIMAL(38,10)", "-1e20BD", f"-{10**20}.0000000000", pa.decimal128(38, 10), Decimal("-1e20")),
    ("STRING", "'ação 😀'", "ação 😀", pa.string(), "ação 😀"),
    ("BINARY", "X'00FF'", "AP8=", pa.binary(), b"\x00\xff"),
    ("DATE", "'1969-07-20'", "1969-07-20", pa.date32(), date(1969, 7, 20)),
    (
        "TIMESTAMP",
        f"'{MOMENT}'",
        "1969-07-20T20:17:40.123Z",
        pa.timestamp("us", "Etc/UTC"),
        MOMENT.replace(tzinfo=timezone.utc),
    ),
    ("TIMESTAMP_NTZ", f"'{MOMENT}'", "1969-07-20T20:17:40.123", pa.timestamp("us"), MOMENT),
    ("INTERVAL DAY", "INTERVAL '-2' DAY", "INTERVAL '-2' DAY", pa.duration("us"), timedelta(days=-2)),
    ("ARRAY<INT>", "array(1, NULL)", '["1",null]', pa.list_(pa.int32()), [1, None]),
    (
        "MAP<STRING, INT>",
        "map('a', 1, 'b', NULL)",
        '{"a":"1","b":null}',
        pa.map_(pa.string(), pa.int32()),
        [("a", 1), ("b", None)],
    ),
    (
        "ARRAY<STRUCT<x: INT, tags: ARRAY<STRING>>>",
        "array(named_struct('x', 1, 'tags', array('\"')), NULL)",
        '[{"x":"1","tags":["\\""]},null]',
        pa.list_(POINT),
        [{"x": 1, "tags": ['"']}, None],
    ),
]


@pytest.fixture
def download(w, sql):
    """The bytes of each chunk of a statement's result."""

    def run(statement, result_format):
        response = sql(statement, format=result_format, disposition=Disposition.EXTERNAL_LINKS)
        link = response.result.external_links[0]
        while True:
            with urlopen(link.external_link) as body:
                content = body.read()
            assert len(content) == link.byte_count
            yield content
            if link.next_chunk_index is None:
                return
            chunk = w.statement_execution.get_statement_result_chunk_n(response.statement_id, link.next_chunk_index)
            link = chunk.external_links[0]

    return run


def read_arrow(chunks):
    table = pa.concat_tables(pa.ipc.open_stream(chunk).read_all() for chunk in chunks)
    table.validate(full=True)
    return table


@pytest.mark.parametrize(("sql_type", "literal", "text", "arrow_type", "value"), CELLS, ids=[cell[0] for cell in CELLS])
def test_each_type_as_text_and_as_arrow(sql, download, sql_type, literal, text, arrow_type, value):
    statement = f"SELECT CASE WHEN id % 3 > 0 THEN CAST({literal} AS {sql_type}) END AS c FROM range(9) ORDER BY id"

    inline = sql(statement)
    column = read_arrow(download(statement, Format.ARROW_STREAM)).column("c")

    assert inline.manifest.schema.columns[0].type_text == sql_type
    assert inline.result.data_array == [[None], [text], [text]] * 3
    assert column.type == arrow_type
    assert column.to_pylist() == [None, value, value] * 3


def test_types_that_python_has_no_value_for(download):
    statement = "SELECT NULL AS nothing, INTERVAL '1-2' YEAR TO MONTH AS months, parse_json('[1]') AS variant"

    table = read_arrow(download(statement, Format.ARROW_STREAM))

    assert [str(field.type) for field in table.schema] == ["null", "month_interval", "string"]
    assert table.drop_columns("months").to_pylist() == [{"nothing": None, "variant": "[1]"}]


def test_arrow_chunks_add_up_to_the_result(download):
    chunks = list(download("SELECT id, concat('n', id) AS name FROM range(600000)", Format.ARROW_STREAM))

    assert len(chunks) > 1
    assert read_arrow(chunks).column("id").to_pylist() == list(range(600000))


def test_csv_and_json_downloads_keep_awkward_text(download):
    statement = "SELECT 'a,\"b\"\\nc' AS `x,y`, '' AS empty, CAST(NULL AS INT) AS nothing"

    [as_csv] = download(statement, Format.CSV)
    [as_json] = download(statement, Format.JSON_ARRAY)

    assert list(csv.reader(io.StringIO(as_csv.decode()))) == [["x,y", "empty", "nothing"], ['a,"b"\nc', "", "null"]]
    assert json.loads(as_json) == [['a,"b"\nc', "", None]]


def test_results_without_rows(sql):
    ddl = sql("CREATE TABLE t (id INT)")
    empty = sql("SELECT * FROM t WHERE id = :id", parameters=[StatementParameterListItem("id", "INT", "1")])

    assert (ddl.manifest.schema.column_count, ddl.manifest.total_chunk_count) == (0, 0)
    assert ([column.name for column in empty.manifest.schema.columns], empty.manifest.total_row_count) == (["id"], 0)
