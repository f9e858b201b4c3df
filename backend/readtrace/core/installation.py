"""An installation is its settings, its database and its files."""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core import migrate
from readtrace.core.database import Database, Postgres, Sqlite, insert_unless_present
from readtrace.core.errors import UnavailableError
from readtrace.core.scratch import erase_abandoned
from readtrace.core.settings import Settings
from readtrace.core.storage import Storage
from readtrace.core.storage_folder import FolderStorage
from readtrace.core.storage_s3 import S3Storage, check_at_start
from readtrace.core.tables import Base


class Secret(Base):
    __tablename__ = "secret"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[bytes]


@dataclass(frozen=True)
class Installation:
    settings: Settings
    db: Database
    storage: Storage

    def secret(self, name: str, *, keep: bool = True) -> bytes:
        """A random key that is made at first use and then never changes. A dry run keeps no new one."""
        with self.db.read() as session:
            if found := session.get(Secret, name):
                return found.value
        if not keep:
            return secrets.token_bytes(32)
        with self.db.write() as session:
            insert_unless_present(session, Secret, name=name, value=secrets.token_bytes(32))
            return session.get_one(Secret, name).value


def connect(settings: Settings) -> Installation:
    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise UnavailableError(
            f"Cannot use {settings.data_dir} for data ({error.strerror}). "
            "Set READTRACE_DATA_DIR to a folder that you can write to."
        ) from error
    url = settings.database_url
    database: Database = Postgres(url) if url else Sqlite(settings.data_dir / "readtrace.db")
    storage = S3Storage(settings) if settings.s3_url else FolderStorage(settings.data_dir / "files")
    return Installation(settings, database, storage)


@contextmanager
def open_installation(settings: Settings, *, will_fork: bool = False) -> Iterator[Installation]:
    """Connect, and set up or upgrade the database. A process that will fork must not use storage."""
    installation = connect(settings)
    with closing(installation.db):
        erase_abandoned(settings)
        if settings.s3_url:
            check_at_start(settings, apart=will_fork)
        try:
            migrate.upgrade(installation.db)
        except DBAPIError as error:
            setting = "READTRACE_DATABASE_URL" if settings.database_url else "READTRACE_DATA_DIR"
            raise UnavailableError(f"Cannot open the database; check {setting}. {error.orig}") from error
        yield installation
