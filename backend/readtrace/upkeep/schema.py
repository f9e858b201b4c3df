"""The tables of any revision, as the migrations make them, in types that belong to neither database."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from alembic import command
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, MetaData, NullPool, create_engine

from readtrace.core import migrate


def revisions() -> list[str]:
    """All that this readtrace knows, the latest first."""
    with scratch_database() as connection:
        scripts = ScriptDirectory.from_config(migrate.alembic_config(connection))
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
    with create_engine(f"sqlite:///{path}", poolclass=NullPool, hide_parameters=True).connect() as connection:
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        yield connection
