"""A table's rows as Arrow batches and back, in plain types that mean the same in both databases."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from readtrace.core.errors import InvalidError
from readtrace.core.tables import UtcDateTime

_TIME = pa.timestamp("us", tz="UTC")
_TYPES = (
    (sa.Boolean, pa.bool_()),
    (sa.Integer, pa.int64()),
    (sa.Float, pa.float64()),
    (sa.DateTime, _TIME),
    (sa.Date, pa.date32()),
    (sa.LargeBinary, pa.binary()),
    (sa.JSON, pa.string()),  # as it was written, so that neither a null nor the order of keys changes
    (sa.String, pa.string()),
)
WIDE_ROWS, _NARROW_ROWS = 200, 2000


def arrow_schema(table: sa.Table) -> pa.Schema:
    return pa.schema(
        (column.name, next(plain for kind, plain in _TYPES if isinstance(column.type, kind)))
        for column in table.columns
    )


def read_rows(connection: sa.Connection, table: sa.Table) -> Iterator[pa.RecordBatch]:
    schema = arrow_schema(table)
    is_wide = any(isinstance(column.type, sa.LargeBinary | sa.JSON) for column in table.columns)
    everything = sa.select(*map(_selected, table.columns)).select_from(table)
    options = {"yield_per": WIDE_ROWS if is_wide else _NARROW_ROWS}
    with connection.execute(everything, execution_options=options) as result:
        for rows in result.partitions():
            columns = zip(table.columns, schema.types, zip(*rows, strict=True), strict=True)
            yield pa.record_batch([_array(*column) for column in columns], schema=schema)


def _selected(column: sa.Column[Any]) -> sa.ColumnElement[Any]:
    if isinstance(column.type, sa.JSON):
        return sa.cast(column, sa.Text)
    if isinstance(column.type, sa.DateTime):
        return sa.type_coerce(column, UtcDateTime)
    return column


def _array(column: sa.Column[Any], kind: pa.DataType, values: tuple[Any, ...]) -> pa.Array:
    """SQLite keeps whatever it is given. A fraction among integers is rounded, as PostgreSQL would have."""
    try:
        if pa.types.is_integer(kind) and float in set(map(type, values)):
            values = tuple(round(value) if isinstance(value, float) else value for value in values)
        return pa.array(values, kind)
    except (pa.ArrowException, OverflowError):
        raise InvalidError(
            f"The column {column} holds a value that is no {column.type}. Correct it."
        ) from None


def write_rows(
    connection: sa.Connection, table: sa.Table, batches: Iterable[pa.RecordBatch], replaced: Counter[str]
) -> None:
    """Past SQLAlchemy, which takes several times as long. `replaced` counts the texts that lost a NUL."""
    quote = connection.dialect.identifier_preparer.quote
    target = f"{quote(table.name)} ({', '.join(quote(column.name) for column in table.columns)})"
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        insert = f"INSERT INTO {target} VALUES ({', '.join('?' * len(table.columns))})"
        for batch in batches:
            cursor.executemany(insert, _tuples(batch.columns))
        return
    cursor.execute("SET LOCAL timezone = 'UTC'")
    with cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for batch in batches:
            columns = zip(table.columns, batch.columns, strict=True)
            for row in _tuples(_without_nul(column, array, replaced) for column, array in columns):
                copy.write_row(row)


def _tuples(arrays: Iterable[pa.Array]) -> Iterator[tuple[Any, ...]]:
    return zip(*(_with_times_as_text(array).to_pylist() for array in arrays), strict=True)


def _with_times_as_text(array: pa.Array) -> pa.Array:
    """SQLite compares them as text, and Arrow spells them just as SQLAlchemy does."""
    if array.type == _TIME:
        array = array.cast(pa.timestamp("us"))
    return array.cast(pa.string()) if pa.types.is_temporal(array.type) else array


def _without_nul(column: sa.Column[Any], array: pa.Array, replaced: Counter[str]) -> pa.Array:
    """PostgreSQL's text cannot hold one. In JSON it is escaped, and stays."""
    if isinstance(column.type, sa.String) and (count := pc.sum(pc.match_substring(array, "\0")).as_py()):
        replaced[str(column)] += count
        return pc.replace_substring(array, "\0", "\ufffd")
    return array
