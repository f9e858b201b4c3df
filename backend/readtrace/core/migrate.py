from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, text

from readtrace.core.database import Database
from readtrace.core.errors import UnavailableError


def alembic_config(connection: Connection | None) -> Config:
    package = Path(__file__).parents[1]
    # A wheel holds the migrations inside the package; a checkout keeps them at its root.
    folder = (
        package / "migrations" if (package / "migrations").is_dir() else package.parents[1] / "migrations"
    )
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def upgrade(database: Database) -> None:
    """Bring the schema up to date. Processes that start together take turns."""
    with database.migrating() as connection:
        try:
            command.upgrade(alembic_config(connection), "head")
        except CommandError as error:
            raise UnavailableError(
                f"The database was last used by a newer readtrace ({error}). Upgrade this one."
            ) from error


def is_current(database: Database) -> bool:
    """False once a newer readtrace has upgraded the schema under this one."""
    with database.read() as session:
        return bool(session.scalar(text("SELECT version_num FROM alembic_version")) == _head())


@cache
def _head() -> str | None:
    return ScriptDirectory.from_config(alembic_config(None)).get_current_head()
