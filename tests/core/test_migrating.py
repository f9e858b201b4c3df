import pytest
from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError

from readtrace.core import migrate
from readtrace.core.errors import UnavailableError
from readtrace.projects.models import Project
from tests.support.migrations import add_later_migration
from tests.upkeep.keeping import all_rows


def test_a_table_that_others_refer_to_can_be_rebuilt_and_no_row_is_lost(site, monkeypatch, tmp_path):
    site.sealed_read()
    before = all_rows(site.installation)
    steps = """
        with op.batch_alter_table("read") as table:
            table.alter_column("project_id", nullable=True)
    """
    with monkeypatch.context() as patch:
        add_later_migration(patch, tmp_path / "versions", steps)
        migrate.upgrade(site.db)
    assert not migrate.is_current(site.db)
    assert all_rows(site.installation) == before
    with pytest.raises(IntegrityError), site.db.write() as session:
        session.execute(delete(Project))


def test_a_migration_that_would_break_a_reference_changes_nothing(site, monkeypatch, tmp_path):
    site.sealed_read()
    before = all_rows(site.installation)
    with monkeypatch.context() as patch:
        add_later_migration(patch, tmp_path / "versions", 'op.execute("DELETE FROM project")')
        with pytest.raises((UnavailableError, IntegrityError)):
            migrate.upgrade(site.db)
    assert migrate.is_current(site.db)
    assert all_rows(site.installation) == before
