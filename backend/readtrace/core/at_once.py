"""Many rows in one step of the driver.

SQLite's lets go of the interpreter for every row, and in a busy server then waits to get it back, holding the
write lock meanwhile. Values pass untouched by their columns' types, so they must be text, numbers or bytes.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Select, func, select

from readtrace.core.tables import Base

_Query = Select[*tuple[Any, ...]]


def fetch_at_once(
    connection: Connection, query: _Query, values: Mapping[str, Any]
) -> Sequence[Sequence[Any]]:
    """In no stated order. `query` must be built once, and select no bytes."""
    if connection.dialect.name != "sqlite":
        return connection.execute(query, values).all()
    rows: list[list[Any]] = json.loads(connection.scalars(_as_json(query), values).one())
    return rows


@lru_cache(maxsize=32)
def _as_json(query: _Query) -> Select[str]:
    return select(func.json_group_array(func.json_array(*query.subquery().c)))


def insert_at_once(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    replacing: bool = False,
) -> None:
    """With `replacing`, a row takes the place of the one with its primary key."""
    place = "?" if connection.dialect.name == "sqlite" else "%s"
    places = ", ".join([f"({', '.join([place] * len(columns))})"] * len(rows))
    sql = f"INSERT INTO {model.__tablename__} ({', '.join(columns)}) VALUES {places}"
    if replacing:
        key = [column.name for column in model.__table__.primary_key]
        changes = (f"{name} = excluded.{name}" for name in columns if name not in key)
        sql += f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {', '.join(changes)}"
    connection.exec_driver_sql(sql, tuple(chain.from_iterable(rows)))
