"""The tables of any revision, as the migrations make them, in types that belong to neither database."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from alembic import command
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, MetaData, NullPool, create_engine

from readtrace.core import migrate


@cache
def revisions() -> list[str]:
    """All that this readtrace knows, the latest first."""
    scripts = ScriptDirectory.from_config(migrate.alembic_config(None))
    return [script.revision for script in scripts.walk_revisions()]


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def migrate_to(connection: Connection, revision: str) -> None:
    command.upgrade(migrate.alembic_config(connection), revision)


@cache
def schema_at(revision: str) -> MetaData:
    """Not the installation's own, which may have lost a table, or hold those of other programs."""
    schema = MetaData()
    with scratch_database() as connection:
        migrate_to(connection, revision)
        schema.reflect(connection, only=lambda name, _: name != "alembic_version")
    return schema


@contextmanager
def scratch_database(path: str = ":memory:") -> Iterator[Connection]:
    engine = create_engine(URL.create("sqlite", database=path), poolclass=NullPool, hide_parameters=True)
    with engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        yield connection
