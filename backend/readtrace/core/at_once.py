"""Many rows in one step of the driver.

SQLite's lets go of the interpreter for every row, and in a busy server then waits to get it back, holding the
write lock meanwhile. PostgreSQL gets one text for any number of rows, and so plans it once. Values pass
untouched by their columns' types, so they must be text, numbers or bytes.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import JSON, Connection, Select, SQLColumnExpression, bindparam, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from readtrace.core.tables import Base

_Query = Select[*tuple[Any, ...]]


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _compile_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({values})))"


def among(column: SQLColumnExpression[str], name: str) -> FunctionElement[bool]:
    """`IN` the list of texts that is given under `name`."""
    return _Among(column, bindparam(name, type_=JSON))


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
    if connection.dialect.name == "sqlite":
        source = "VALUES " + ", ".join([f"({', '.join('?' * len(columns))})"] * len(rows))
        values = tuple(chain.from_iterable(rows))
    else:
        source = f"SELECT * FROM unnest({', '.join(['%b'] * len(columns))})"
        values = tuple(map(list, zip(*rows, strict=True)))
    sql = f"INSERT INTO {model.__tablename__} ({', '.join(columns)}) {source}"
    if replacing:
        key = [column.name for column in model.__table__.primary_key]
        changes = (f"{name} = excluded.{name}" for name in columns if name not in key)
        sql += f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {', '.join(changes)}"
    connection.exec_driver_sql(sql, values)
