import hashlib
import json
import os
import shutil
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from readtrace.cases.imports.models import Ending, Import, ReportLine
from readtrace.core import migrate
from readtrace.core.errors import ConflictError, InvalidError
from readtrace.upkeep import restoring
from readtrace.upkeep.backing_up import back_up
from readtrace.upkeep.files import is_safe
from readtrace.upkeep.restoring import restore
from readtrace.upkeep.source import read_manifest
from tests.support.migrations import add_later_migration
from tests.support.site import Site, on_one_database
from tests.upkeep.keeping import all_files, all_rows, findings, manifest_of, new_installation

on_postgres = pytest.mark.parametrize("installation", ["postgres"], indirect=True)


@pytest.fixture(scope="module")
def kept(request, app, tmp_path_factory):
    """A backup of a read, and of what SQLite holds and PostgreSQL would not."""
    folder = tmp_path_factory.mktemp("kept")
    with new_installation(request, folder / "data") as old:
        app.state.installation = old
        site = Site(old, app)
        site.sealed_read()
        import_id = site.lead.call("POST", f"{site.path}/imports")["id"]
        offer = {"name": "a.dcm", "size_bytes": 9, "modified_ms": 0, "is_sheet": False}
        site.lead.call("POST", f"{site.path}/imports/{import_id}/inputs", {"files": [offer]})
        with old.db.write() as session:
            session.add(ReportLine(number=41, import_id=import_id, file="a\0b", line=2.6, reason=""))
            session.execute(text("INSERT INTO secret VALUES ('lax', 'text among bytes')"))
        back_up(old, folder / "backup")
    return folder / "backup"


def is_untouched(installation):
    return not any(all_rows(installation).values()) and not all_files(installation)


def amend(folder, **fields):
    (folder / "manifest.json").write_text(json.dumps(manifest_of(folder) | fields))


def forge(folder, name, column, value):
    """With the right checksums, as somebody who means harm would."""
    manifest = manifest_of(folder)
    (path,) = folder.glob(f"moment-*/**/{name}.parquet")
    table = pq.read_table(path)
    at = table.column_names.index(column)
    pq.write_table(table.set_column(at, column, pa.array([value] * len(table), table[at].type)), path)
    part = manifest["files"] if name == "files" else manifest["tables"][name]
    part["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    amend(folder, **manifest)


def a_file(folder):
    return min(folder.glob("files/*/*"))


def cut(path):
    path.write_bytes(path.read_bytes()[:-9])


def link(path):
    path.symlink_to(path.rename(path.with_name("elsewhere")))


def pipe(path):
    path.unlink()
    os.mkfifo(path)


OUTSIDE = json.dumps({"audio.flac": {"key": "reads/../../readtrace.db", "sha256": ""}})
HARMS = [
    (lambda at: cut(at / "manifest.json"), "manifest.json is cut short"),
    (lambda at: (at / "manifest.json").unlink(), "never finished"),
    (lambda at: cut(a_file(at)), "which holds (reads|images)/.*, does not have its checksum"),
    (lambda at: a_file(at).unlink(), "which holds .*, is missing"),
    (lambda at: cut(next(at.glob("*/tables/read.parquet"))), "read.parquet does not have its checksum"),
    (lambda at: link(a_file(at)), "is a link"),
    (lambda at: link(a_file(at).parent), "files/.. is a link"),
    (lambda at: pipe(a_file(at)), "is of the wrong kind"),
    (lambda at: amend(at, moment="../other"), "no valid 'moment'"),
    (lambda at: amend(at, tables={}), "differ in the table account"),
    (lambda at: amend(at, format=2, moment=None), "newer readtrace"),
    (lambda at: amend(at, revision="9999"), "newer readtrace"),
    (lambda at: forge(at, "files", "key", "reads/../../outside"), "names 'reads/../../outside'"),
    (lambda at: forge(at, "files", "sha256", "../../outside"), "no file's key"),
    (lambda at: forge(at, "import_run", "id", "../.."), "import_run.parquet has a path in its column id"),
    (lambda at: forge(at, "read", "files", OUTSIDE), "a row names 'reads/../../readtrace.db'"),
    (lambda at: forge(at, "take", "read_id", "0" * 32), "refuses the table take"),
]


@on_one_database
def test_a_damaged_or_hostile_backup_is_refused_by_name_and_leaves_nothing(kept, installation, tmp_path):
    for number, (harm, words) in enumerate(HARMS):
        harm(folder := shutil.copytree(kept, tmp_path / str(number)))
        with pytest.raises(InvalidError, match=words):
            restore(installation, folder)
        assert not all_files(installation), words
    assert is_untouched(installation)


@on_postgres
def test_a_restore_is_all_or_nothing_and_can_be_repeated_until_it_has_worked(
    kept, installation, monkeypatch, tmp_path
):
    forge(too_large := shutil.copytree(kept, tmp_path / "large"), "take", "number", 2**40)
    with pytest.raises(InvalidError, match=r"the table take .*out of range.*column number"):
        restore(installation, too_large)
    assert is_untouched(installation)

    def die(_session):
        raise SystemExit  # past all tidying, as a kill is

    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(restoring, "_restart_jobs", die)
        restore(installation, kept)
    assert not any(all_rows(installation).values())
    installation.storage.put(min(all_files(installation)), b"torn")

    restored = restore(installation, kept)
    assert findings(installation) == {}
    assert (restored.replaced_nuls, restored.ended_imports) == ({"import_line.file": 1}, 1)
    assert installation.secret("lax") == b"text among bytes"
    with installation.db.write() as session:
        line = session.get_one(ReportLine, 41)
        assert (line.file, line.line) == ("a\ufffdb", 3)
        assert session.get_one(Import, line.import_id).ending == Ending.EXPIRED
        session.add(next_line := ReportLine(import_id=line.import_id, file="", reason=""))
    assert next_line.number == 42

    files = all_files(installation)
    with pytest.raises(ConflictError, match="has projects or accounts"):
        restore(installation, kept)
    assert all_files(installation) == files


LATER = """
    op.alter_column("take", "codec", new_column_name="coding")
    op.execute("UPDATE take SET coding = 'was ' || coding")
    for name in ("hen", "egg"):
        op.create_table(name, sa.Column("id", sa.Text, primary_key=True), sa.Column("of", sa.Text))
        op.execute(f"INSERT INTO {name} VALUES ('first', 'first')")
    for name, other in (("hen", "egg"), ("egg", "hen")):
        with op.batch_alter_table(name) as table:
            table.create_foreign_key(f"fk_{name}_of", other, ["of"], ["id"])
"""


@on_postgres
def test_a_later_release_migrates_an_older_backup_though_its_tables_refer_in_a_circle(
    kept, installation, monkeypatch, tmp_path
):
    add_later_migration(monkeypatch, tmp_path / "versions", LATER)
    migrate.upgrade(installation.db)
    restore(installation, kept)
    with installation.db.read() as session:
        assert session.scalar(text("SELECT coding FROM take")).startswith("was ")
        assert session.execute(text("SELECT hen.of, egg.of FROM hen, egg")).all() == [("first", "first")]
        assert not session.scalar(text("SELECT count(*) FROM pg_constraint WHERE condeferrable"))
    assert list(installation.settings.data_dir.glob("building/*")) == []


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=30)
@given(st.data())
def test_any_manifest_is_read_or_refused(kept, tmp_path, data):
    whole = manifest_of(kept)
    changed = st.dictionaries(st.sampled_from(sorted(whole)), ANY_JSON, max_size=2).map(whole.__or__)
    content = data.draw(st.binary() | (ANY_JSON | changed).map(lambda each: json.dumps(each).encode()))
    (tmp_path / "manifest.json").write_bytes(content)
    with suppress(InvalidError):
        assert (kept / read_manifest(tmp_path).moment).resolve().parent == kept.resolve()


@given(st.lists(st.sampled_from(["a", ".", "..", "/", "\\", ":", "\0", "\n", "-"]), max_size=8).map("".join))
def test_a_safe_key_stays_in_storage(key):
    if is_safe(key):
        assert os.path.normpath(f"/store/{key}") == f"/store/{key}"
        assert not {"\\", ":", "\0", "\n"} & set(key)
