"""Transactions on SQLite or PostgreSQL. Leaving a `write()` block without an error means it is durable."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock
from sqlalchemy import Connection, Engine, Insert, create_engine, event, func, literal, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import URL
from sqlalchemy.orm import Session

from readtrace.core.errors import OutageError, UnavailableError
from readtrace.core.outages import DATABASE_DOWN
from readtrace.core.tables import Base

_MIGRATION_LOCK = 0x72656164
# A machine that vanishes closes no connection. Both ends give one up after about 30 s, not after hours.
_LIVENESS = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
_SESSION_SETUP = [
    *(f"SET tcp_{name.removeprefix('tcp_')} = {value}" for name, value in _LIVENESS.items()),
    # A server may be tuned to confirm commits that are not on its disk yet.
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'",
    # The default method takes a sixth of the server's time under a cohort's chunks.
    "SELECT set_config(name, 'lz4', false) FROM pg_settings "
    "WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)",
]
# The log grows for as long as any one read lasts. Without a limit its file would never shrink again.
_WRITING = ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "journal_size_limit = 64000000")


class Database(Protocol):
    @contextmanager
    def read(self) -> Iterator[Session]:
        """A transaction that cannot write, and sees one moment of the database throughout."""
        ...

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that commits on leaving. Keep it short, and do not nest it."""
        ...

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        """A transaction that may alter any table. Processes take turns."""
        ...

    @contextmanager
    def exclusively(self, name: str) -> Iterator[None]:
        """Wait until no other process or thread is inside this with the same name. Death lets go of it.

        So may an outage. This thread's transactions then fail, up to the end of the block.
        """
        ...

    def forget_deleted(self) -> bool:
        """Clear deleted rows out of the database's files, as far as a client can. False: try again later."""
        ...

    def close(self) -> None: ...


class _Locks(threading.local):
    """The connections by which this thread holds advisory locks. Each lock ends with its connection."""

    held: tuple[Connection, ...] = ()

    def confirm(self) -> None:
        for connection in self.held:
            if connection.invalidated:
                raise OutageError(DATABASE_DOWN)
            connection.execute(select(1))


class Postgres:
    def __init__(self, url: str) -> None:
        self._writer = _postgres_engine(url, pool_size=10)
        self._reader = self._writer.execution_options(
            postgresql_readonly=True, isolation_level="REPEATABLE READ"
        )
        # Those who wait for a lock must not take the connections that its holder needs. They are outside
        # a transaction: one that stayed open for hours would keep vacuum from its work.
        self._locker = _postgres_engine(url, pool_size=2, max_overflow=-1, isolation_level="AUTOCOMMIT")
        self._locks = _Locks()

    @contextmanager
    def read(self) -> Iterator[Session]:
        self._locks.confirm()
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session
            self._locks.confirm()

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self._writer.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    @contextmanager
    def exclusively(self, name: str) -> Iterator[None]:
        number = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
        with self._locker.connect() as connection:
            self._locks.held += (connection,)
            try:
                connection.execute(select(func.pg_advisory_lock(number)))
                yield
                self._locks.confirm()
                connection.execute(select(func.pg_advisory_unlock(number)))
            except BaseException:
                connection.invalidate()  # so that it is really closed, which ends the lock
                raise
            finally:
                self._locks.held = tuple(each for each in self._locks.held if each is not connection)

    def forget_deleted(self) -> bool:
        return True  # only the server's operator can: see docs/privacy.md

    def close(self) -> None:
        self._writer.dispose()
        self._locker.dispose()


def _postgres_engine(url: str, **options: Any) -> Engine:
    engine = create_engine(
        make_url(url).set(drivername="postgresql+psycopg"),
        pool_pre_ping=True,
        connect_args={"connect_timeout": 10, **_LIVENESS},
        hide_parameters=True,
        **options,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.execute("; ".join(_SESSION_SETUP))
        connection.commit()

    return engine


class Sqlite:
    """Before 3.51.3, SQLite can corrupt a WAL when one connection commits while another checkpoints.

    A checkpoint runs inside a commit but after SQLite's own write lock is released. So every write
    here, in any process, holds a file lock until its commit returns, and readers cannot write.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._next_thread, self._threads = threading.Lock(), threading.Lock()
        self._next_process, self._processes = (
            FileLock(path.with_suffix(suffix), thread_local=False, poll_interval=0.002)
            for suffix in (".next.lock", ".lock")
        )
        self._writer = _sqlite_engine(path, *_WRITING, "foreign_keys = ON")
        self._reader = _sqlite_engine(path, "query_only = ON")

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self._turn(), Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        """A table is altered by copying and dropping it, which foreign keys would refuse, or cascade from."""
        engine = _sqlite_engine(self._path, *_WRITING, "foreign_keys = OFF")
        with self._turn(), ExitStack() as ending:
            ending.callback(engine.dispose)
            connection = ending.enter_context(engine.begin())
            yield connection
            changed = connection.scalar(select(func.total_changes()))
            if changed and (broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
                raise UnavailableError(
                    f"The database was not upgraded: a row of {broken[0]} would refer to nothing."
                )

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Whoever waits holds the place of the next, so a run of transactions cannot keep uploads out."""
        with ExitStack() as held:
            with self._next_thread:
                held.enter_context(self._threads)
            with self._next_process:
                held.enter_context(self._processes)
            yield

    @contextmanager
    def exclusively(self, name: str) -> Iterator[None]:
        with FileLock(self._path.with_name(f"{name}.lock")):
            yield

    def forget_deleted(self) -> bool:
        """`secure_delete` misses the copies that a row leaves as pages split, so the file is rewritten.

        The log keeps old pages too, and cannot be emptied under a long transaction. Writes wait meanwhile.
        """
        with self._turn(), closing(sqlite3.connect(self._path, timeout=1)) as connection:

            def empty_log() -> bool:
                busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                return not busy

            if not empty_log():
                return False
            connection.execute("PRAGMA synchronous = FULL")
            try:
                connection.execute("VACUUM")
            except sqlite3.OperationalError as error:
                raise UnavailableError(
                    f"The database could not be rewritten ({error}). That needs as much free space as its "
                    "file takes, both beside it and in the temporary folder."
                ) from error
            return empty_log()

    def close(self) -> None:
        self._reader.dispose()
        self._writer.dispose()


def _sqlite_engine(path: Path, *pragmas: str) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        # The driver's own transaction handling leaves reads and schema changes outside the transaction.
        connect_args={"isolation_level": None, "timeout": 30},
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    return engine


def insert_unless_present(session: Session, table: type[Base], **values: object) -> bool:
    """Insert a row unless one of its unique keys is taken, even by a concurrent transaction."""
    return session.scalar(_insert_or_pass(session, table).values(**values).returning(literal(1))) is not None


def insert_missing(session: Session, table: type[Base], rows: Sequence[dict[str, Any]]) -> None:
    """`insert_unless_present` for many rows with the same columns."""
    if rows:
        session.connection().execute(_insert_or_pass(session, table), rows)


def _insert_or_pass(session: Session, table: type[Base]) -> Insert:
    dialect = postgresql if session.get_bind().dialect.name == "postgresql" else sqlite
    statement: Insert = dialect.insert(table).on_conflict_do_nothing()
    return statement
