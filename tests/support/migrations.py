"""A later release, as far as the schema goes."""

import textwrap

from readtrace.core import migrate
from readtrace.upkeep import schema

_SCRIPT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "later", {head!r}


def upgrade():
{steps}
"""


def add_later_migration(monkeypatch, folder, steps):
    folder.mkdir()
    steps = textwrap.indent(textwrap.dedent(steps), "    ")
    (folder / "later.py").write_text(_SCRIPT.format(head=schema.revisions()[0], steps=steps))

    def with_later(connection, config_for=migrate.alembic_config):
        config = config_for(connection)
        folders = [f"{config.get_main_option('script_location')}/versions", str(folder)]
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", "\n".join(folders))
        return config

    monkeypatch.setattr(migrate, "alembic_config", with_later)
    monkeypatch.setattr(schema, "revisions", schema.revisions.__wrapped__)
