"""Filling a database's tables in one transaction, whatever refers to what."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import psycopg
import pyarrow as pa
from sqlalchemy import Connection, ForeignKeyConstraint, Integer, Table, func, select
from sqlalchemy.schema import sort_tables_and_constraints

from readtrace.core.errors import InvalidError
from readtrace.upkeep.rows import write_rows

Rows = Callable[[Table], Iterable[pa.RecordBatch]]
_REFUSED = (sqlite3.IntegrityError, psycopg.IntegrityError, psycopg.DataError)


def lock_tables(connection: Connection, tables: Iterable[Table]) -> None:
    """Against writers. On SQLite, the transaction has done that."""
    if connection.dialect.name == "postgresql":
        names = ", ".join(map(connection.dialect.identifier_preparer.format_table, tables))
        connection.exec_driver_sql(f"LOCK TABLE {names} IN SHARE ROW EXCLUSIVE MODE")


def replace_rows(connection: Connection, tables: Iterable[Table], rows: Rows) -> Counter[str]:
    """The answer counts, by column, the texts in which a NUL had to be replaced."""
    *in_order, (_, circular) = sort_tables_and_constraints(tables)  # type: ignore[no-untyped-call]
    parents_first = [table for table, _ in in_order]
    replaced: Counter[str] = Counter()
    is_sqlite = connection.dialect.name == "sqlite"
    with _checked_at_the_end(connection) if is_sqlite else _deferred(connection, circular):
        for table in reversed(parents_first):
            connection.execute(table.delete())
        for table in parents_first:
            with _naming(f"the table {table.name}"):
                write_rows(connection, table, rows(table), replaced)
    if not is_sqlite:
        _settle(connection, parents_first)
    return replaced


@contextmanager
def _checked_at_the_end(connection: Connection) -> Iterator[None]:
    connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
    yield
    if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise _refused(f"the table {broken[0]}", f"a row refers to one that {broken[2]} lacks")


@contextmanager
def _deferred(connection: Connection, keys: Sequence[ForeignKeyConstraint]) -> Iterator[None]:
    """Only a superuser may turn PostgreSQL's checks off, but a table's owner may put them off."""
    quote = connection.dialect.identifier_preparer.quote
    changes = [f"ALTER TABLE {quote(key.table.name)} ALTER CONSTRAINT {quote(str(key.name))}" for key in keys]
    for change in changes:
        connection.exec_driver_sql(f"{change} DEFERRABLE INITIALLY DEFERRED")
    yield
    with _naming("its tables"):
        connection.connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    for change in changes:
        connection.exec_driver_sql(f"{change} NOT DEFERRABLE")


def _settle(connection: Connection, tables: list[Table]) -> None:
    """Sequences go on from the last row, and the planner learns that the tables are no longer empty."""
    name_of = connection.dialect.identifier_preparer.format_table
    for table in tables:
        for key in table.primary_key:
            if isinstance(key.type, Integer) and len(table.primary_key) == 1:
                sequence = func.pg_get_serial_sequence(name_of(table), key.name)  # null if it has none
                connection.execute(select(func.setval(sequence, func.max(key))))
    connection.exec_driver_sql(f"ANALYZE {', '.join(map(name_of, tables))}")


@contextmanager
def _naming(what: str) -> Iterator[None]:
    try:
        yield
    except _REFUSED as error:
        column = error.diag.context if isinstance(error, psycopg.Error) else None
        where = f", {column.partition(':')[0]}" if column else ""  # what follows is the value
        raise _refused(what, f"{str(error).splitlines()[0]}{where}") from None


def _refused(what: str, why: str) -> InvalidError:
    return InvalidError(f"The database refuses {what} of this backup ({why}). Nothing was changed.")
