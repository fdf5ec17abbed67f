"""databricks-sqlalchemy, which runs on the connector."""

import datetime as dt
from decimal import Decimal

import pandas as pd
import pytest
import sqlalchemy as sa

pytestmark = pytest.mark.parametrize("mode", ["thrift"])


@pytest.fixture
def engine(settings):
    created = sa.create_engine("databricks://?catalog=main&schema=default", connect_args=settings)
    yield created
    created.dispose()


@pytest.fixture
def orders(engine):
    model = sa.MetaData()
    sa.Table("customers", model, sa.Column("id", sa.Integer, primary_key=True, autoincrement=False), comment="who")
    table = sa.Table(
        "orders",
        model,
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("customer", sa.Integer, sa.ForeignKey("customers.id", name="fk")),
        sa.Column("amount", sa.Numeric(10, 2), comment="gross"),
        sa.Column("day", sa.Date),
        sa.Column("note", sa.String),
    )
    model.create_all(engine)
    return table


def test_tables_are_reflected(engine, orders):
    with engine.begin() as connection:
        connection.execute(sa.text("CREATE VIEW large AS SELECT * FROM orders WHERE amount > 100"))
    inspector = sa.inspect(engine)

    assert "default" in inspector.get_schema_names()
    assert inspector.get_table_names() == ["customers", "orders"]
    assert inspector.get_view_names() == ["large"]
    assert not inspector.has_table("missing")
    assert inspector.get_table_comment("customers") == {"text": "who"}
    assert inspector.get_pk_constraint("orders")["constrained_columns"] == ["id"]
    [key] = inspector.get_foreign_keys("orders")
    assert (key["name"], key["constrained_columns"], key["referred_table"]) == ("fk", ["customer"], "customers")
    reflected = sa.Table("orders", sa.MetaData(), autoload_with=engine)
    assert [(column.name, str(column.type), column.nullable) for column in reflected.columns] == [
        (column.name, str(column.type), column.nullable) for column in orders.columns
    ]
    assert reflected.c.amount.comment == "gross"


def test_rows_round_trip(engine, orders):
    row = {"id": 1, "customer": None, "amount": Decimal("9.99"), "day": dt.date(2024, 1, 2), "note": "it's"}
    with engine.begin() as connection:
        connection.execute(orders.insert(), [row, {**row, "id": 2}])
        connection.execute(orders.delete().where(orders.c.id == 2))

        assert connection.execute(sa.select(orders).limit(5)).mappings().all() == [row]


def test_pandas_writes_and_reads(engine):
    frame = pd.DataFrame({"id": [1, 2], "price": [0.5, 1.5]})

    frame.to_sql("prices", engine, index=False)

    pd.testing.assert_frame_equal(pd.read_sql("SELECT * FROM prices ORDER BY id", engine), frame)
