"""The database in itself: its pages, its tables and the references between rows."""

from collections.abc import Iterator

from sqlalchemy import Connection, MetaData, func, inspect, select

from readtrace.upkeep.findings import Finding, fault

RESTORE = (
    "Stop readtrace, keep a copy of the database as it is, and restore a backup into a new installation."
)


def check_database(connection: Connection, schema: MetaData) -> Iterator[Finding]:
    if connection.dialect.name == "sqlite":  # PostgreSQL has nothing of the kind for an ordinary user
        said = connection.exec_driver_sql("PRAGMA integrity_check").scalars()
        yield from fault("database.damaged", "SQLite finds its file damaged.", RESTORE).if_any(
            line for line in said if line != "ok"
        )
    incomplete = fault("database.incomplete", "Tables or columns are missing.", RESTORE)
    yield from incomplete.if_any(_absent(connection, schema))
    if not incomplete.count:
        broken = fault("database.references", "Rows refer to rows that do not exist.", RESTORE)
        yield from broken.if_any(_broken_references(connection, schema))


def _absent(connection: Connection, schema: MetaData) -> Iterator[str]:
    found = inspect(connection).get_multi_columns(filter_names=list(schema.tables))
    columns = {name: {column["name"] for column in own} for (_, name), own in found.items()}
    for table in schema.tables.values():
        if table.name not in columns:
            yield table.name
        else:
            yield from (str(column) for column in table.columns if column.name not in columns[table.name])


def _broken_references(connection: Connection, schema: MetaData) -> Iterator[str]:
    for table in schema.tables.values():
        for key in table.foreign_key_constraints:
            parent = key.referred_table.alias()
            found = select(parent).where(
                *(parent.c[each.column.name] == each.parent for each in key.elements)
            )
            given = (column.is_not(None) for column in key.columns)
            if rows := connection.scalar(
                select(func.count()).select_from(table).where(*given, ~found.exists())
            ):
                yield f"{table.name}.{','.join(key.column_keys)} (rows: {rows})"
