"""Installations to back up, and ways to compare them."""

import hashlib
import itertools
import json
import shutil
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from functools import cache

import sqlalchemy as sa

from readtrace.core.installation import connect
from readtrace.core.settings import Settings
from readtrace.core.tables import Base, UtcDateTime, new_id
from readtrace.upkeep import schema
from readtrace.upkeep.checking import check
from tests.support.chunks import Take

# What an installation in a test is warned of, since it has no proxy, admin or worker.
_USUAL = {"settings.no_public_url", "accounts.no_admin", "workers.none", "folder.full"}


@contextmanager
def new_installation(request, folder, database="sqlite", **settings):
    url = None
    if database == "sqlite":
        shutil.copytree(request.getfixturevalue("migrated_sqlite"), folder)
    else:
        like = request.getfixturevalue("migrated_postgres")
        url = request.getfixturevalue("postgres").new_database(like=like)
    made = connect(Settings(data_dir=folder, database_url=url, public_url=None, **settings))
    with closing(made.db):
        yield made


def findings(installation):
    return {found.code: found for found in check(installation).findings if found.code not in _USUAL}


def tables():
    return schema.schema_at(schema.revisions()[0]).sorted_tables


@cache
def _everything(table):
    def typed(column):
        if isinstance(column.type, sa.JSON):
            return sa.cast(column, sa.Text)
        return sa.type_coerce(column, UtcDateTime) if isinstance(column.type, sa.DateTime) else column

    return sa.select(*map(typed, table.columns))


def all_rows(installation):
    """By table, through SQLAlchemy's own types. Workers' reports are not restored."""
    with installation.db.read() as session:
        kept = (table for table in tables() if table.name != "worker_report")
        return {
            table.name: set(map(tuple, session.connection().execute(_everything(table)))) for table in kept
        }


def all_files(installation):
    storage = installation.storage
    return {file.key: hashlib.sha256(storage.get(file.key)).hexdigest() for file in storage.listing()}


def folder_content(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def read_with_gaze(site, reader=None):
    read_id, image_id = site.open_read(reader)
    take = Take()
    take.show(0, image_id)
    take.calibrate()
    take.fixate(0.1, 0.6, 20, 20)
    (reader or site.lead).send_read(read_id, take)
    site.run_jobs()
    return read_id


def fill_empty_tables(installation):
    """A row of awkward values in each table that has none, whatever tables there are. It gives those."""
    numbers = itertools.count(7)
    makers = {
        sa.Boolean: lambda: True,
        sa.BigInteger: lambda: 2**62,
        sa.Integer: lambda: next(numbers),
        sa.Float: lambda: 0.1 + 0.2,
        sa.DateTime: lambda: datetime(1969, 12, 31, 23, 59, 59, 1, UTC),
        sa.Date: lambda: date(1, 1, 1),
        sa.LargeBinary: lambda: bytes(range(256)),
        sa.JSON: lambda: {"z": None, "a": ["\0", 1.0, "肺"]},
        sa.Text: lambda: "tab\t, line\r\n, \\N, '\" and 🫁",
    }

    def value(connection, column):
        if column.foreign_keys:
            return connection.scalar(sa.select(next(iter(column.foreign_keys)).column).limit(1))
        if choices := getattr(Base.metadata.tables[column.table.name].c[column.name].type, "enums", None):
            return choices[-1]
        made = (make() for kind, make in makers.items() if isinstance(column.type, kind))
        return next(made, None) or new_id()[: column.type.length]

    with installation.db.write() as session:
        connection = session.connection()
        empty = [
            each for each in tables() if not connection.scalar(sa.select(sa.func.count()).select_from(each))
        ]
        for table in empty:
            connection.execute(table.insert(), {each.name: value(connection, each) for each in table.columns})
    return empty
