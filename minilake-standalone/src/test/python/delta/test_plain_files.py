import pytest

PEOPLE = '\ufeffid,name,,NAME,at\r\n1,"a,",1.5,true,2024-01-02\r\n\r\n2," \\"q\\" ",,False,2024-01-02 03:04:05\r\n3'
QUOTES = 'a,"say ""hi""","",NA, x \n"two\nlines",b"c,"d"e,,"NA"\n'
NUMBERS = "1;1;1e3;007;12:x\n3000000000;12345678901234567890123;NaN;-1;1\n#note\n4;5;6;7;8;9\n"
EVENTS = (
    '{"b": 1, "a": {"x": [1, 2.5]}}\n[{"b": "two"}, {"c": null}]\n{"b": \n\n7\n{"a": {"y": ""}, "d": []}\n{"a": 1.50}'
)


@pytest.mark.parametrize(
    ("kind", "text", "columns", "options"),
    [
        ("csv", PEOPLE, "", "header true, inferSchema true"),
        ("csv", PEOPLE, "(a INT, b INT, c DECIMAL(3,1), d BOOLEAN, e DATE, _corrupt_record STRING)", "header true"),
        ("csv", QUOTES, "", "nullValue 'NA'"),
        ("csv", QUOTES, "", "multiLine true, escape '\"', ignoreLeadingWhiteSpace true"),
        ("csv", NUMBERS, "", "sep ';', comment '#', inferSchema true, mode 'DROPMALFORMED'"),
        ("csv", "1.234,5;31.01.2024\n", "(n DECIMAL(6,2), d DATE)", "sep ';', locale 'de-DE', dateFormat 'dd.MM.yyyy'"),
        ("json", EVENTS, "", "mode 'PERMISSIVE'"),
        ("json", EVENTS, "(b INT, a STRING, _corrupt_record STRING)", "mode 'PERMISSIVE'"),
        ("json", '[\n{"a": 1},\n{"a": 2, "t": "2024-01-02T03:04:05Z"}\n]', "", "multiLine true, inferTimestamp true"),
    ],
    ids=lambda value: value[:4],
)
def test_text_is_read_as_spark_reads_it(engines, tmp_path, kind, text, columns, options):
    (tmp_path / "p=1").mkdir()
    (tmp_path / "p=1" / f"data.{kind}").write_bytes(text.encode())
    # Each statement of the API has a session of its own, so there the view is a table.
    definition = f"{tmp_path.name} {columns} USING {kind} OPTIONS (path '{tmp_path}', {options})"
    engines.lake(f"CREATE TABLE {definition}")
    engines.spark(f"CREATE TEMPORARY VIEW {definition}")
    names = ", ".join(f"`{row[0]}`" for row in engines.spark(f"DESCRIBE {tmp_path.name}") if row[0] != "p")

    engines.agree(f"SELECT {names}, typeof(struct({names})) AS types FROM {tmp_path.name}")


def test_spark_and_minilake_read_each_others_parquet(engines, tmp_path):
    rows = "SELECT 1Y AS n, TIMESTAMP'2024-01-02 03:04:05.678901' AS t, map(1.5, array(struct(X'41'))) AS m, 'a/b' AS p"
    for name, engine in (("ours", engines.lake), ("theirs", engines.spark)):
        engine(f"CREATE TABLE {name} USING parquet PARTITIONED BY (p) LOCATION '{tmp_path / name}' AS {rows}")
        assert engines.agree(f"SELECT * FROM parquet.`{tmp_path / name}`") == engines.rows(engines.lake, rows)


def test_spark_takes_the_schema_from_the_footer_of_parquet(engines, tmp_path):
    columns = "(n INT COMMENT 'top', s STRUCT<x: INT COMMENT 'inner'>, t STRING COLLATE UTF8_LCASE)"
    engines.lake(f"CREATE TABLE noted {columns} USING parquet LOCATION '{tmp_path / 'noted'}'")
    engines.lake("INSERT INTO noted VALUES (1, named_struct('x', 2), 'a')")

    # Only the footer tells of the collation.
    assert len(engines.agree(f"SELECT * FROM parquet.`{tmp_path / 'noted'}` WHERE t = 'A'")) == 1
