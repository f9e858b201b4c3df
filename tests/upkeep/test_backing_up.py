import errno
import os
import shutil
from types import SimpleNamespace

import pytest
from filelock import FileLock

from readtrace.core.errors import ConflictError, InvalidError, UnavailableError
from readtrace.core.storage_folder import FolderStorage
from readtrace.projects.models import Role
from readtrace.reads.models import Read
from readtrace.upkeep import backing_up, files
from readtrace.upkeep.backing_up import back_up
from readtrace.upkeep.copying import Copier
from readtrace.upkeep.restoring import restore
from readtrace.upkeep.source import Source
from tests.support.held import TOP, Review, write_held
from tests.support.site import on_one_database, timed
from tests.upkeep.keeping import all_files, all_rows, findings, folder_content, new_installation


def held_in(backup):
    source = Source(backup)
    source.verify(lambda _: None)
    listed = {file.key: file.sha256 for page in source.files() for file in page}
    assert {path.name for path in backup.glob("files/*/*")} == set(listed.values())
    return listed


@pytest.mark.parametrize("installation", ["postgres"], indirect=True)
def test_files_that_go_after_a_moment_names_them_are_not_missed(site, monkeypatch, request, tmp_path):
    reviewer, leaver = site.member(Role.REVIEWER), site.member()
    read_id = site.sealed_read()
    site.transcribe_as(*timed(["One two three four five six."]))

    def redact(word):
        segment_id = reviewer.replay(read_id)["transcript"]["segments"][0]["id"]
        words = {"segment_id": segment_id, "first_word": word, "last_word": word}
        reviewer.call("POST", f"/reads/{read_id}/redactions", words)

    def make():
        site.import_(write_held(site.folder))
        site.sealed_read(reader=leaver)

    def erase():
        Review(site).release(TOP)
        leaver.call("POST", f"{site.path}/withdrawal")
        site.run_jobs()

    turns = []

    def meddle(copier, page, turn, fetch=Copier.fetch):
        """Just after each turn has listed its files."""
        turns.append(turn)
        {0: make, 1: erase}.get(turn, lambda: None)()
        return fetch(copier, page, turn)

    redact(0)
    monkeypatch.setattr(Copier, "fetch", meddle)
    _, lost = back_up(site.installation, tmp_path / "backup")
    assert (turns, lost.count) == ([0, 1, 2], 0)
    assert held_in(tmp_path / "backup") == all_files(site.installation)

    monkeypatch.undo()
    redact(5)  # which erases the first one's audio
    withdrawn = site.member()
    theirs = site.sealed_read(reader=withdrawn)
    withdrawn.call("POST", f"{site.path}/withdrawal")  # and is not erased yet
    back_up(site.installation, tmp_path / "backup")
    assert not any(theirs in key for key in held_in(tmp_path / "backup"))
    with new_installation(request, tmp_path / "new") as new:
        restore(new, tmp_path / "backup")
        assert findings(new) == {}
        site.installation, site.db = new, new.db
        site.run_jobs()
        assert [read.id for read in site.all(Read)] == [read_id]


@on_one_database
def test_a_later_run_copies_what_is_new_and_mends_what_rotted_and_a_failed_one_harms_nothing(
    site, monkeypatch, request, tmp_path
):
    here, backup = site.installation, tmp_path / "nightly.tar.gz"
    monkeypatch.setattr(files, "_PAGE", 2)
    site.add_cases(5)
    before = all_rows(here)
    back_up(here, backup)
    assert all_rows(here) == before
    assert [path for path in (backup, *backup.rglob("*")) if path.stat().st_mode & 0o077] == []
    earlier, first = folder_content(backup), held_in(backup)

    site.add_cases(1)

    def disk_full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):  # noqa: PT012
        patch.setattr(backing_up, "read_rows", disk_full)
        back_up(here, backup)
    assert earlier.items() <= folder_content(backup).items()

    rotted, gone, *_ = first
    next(backup.glob(f"files/*/{first[rotted]}")).write_bytes(b"rot")
    expected, asked = all_files(here), []
    here.storage.erase([gone])
    with monkeypatch.context() as patch:
        patch.setattr(
            FolderStorage,
            "get",
            lambda _, key, get=here.storage.get.__func__: asked.append(key) or get(_, key),
        )
        _, lost = back_up(here, backup)
    assert (asked, lost.count, held_in(backup)) == ([rotted], 0, expected)
    assert len(list(backup.glob("moment-*"))) == 1

    here.storage.put(rotted, b"all that is left")
    manifest, lost = back_up(here, tmp_path / "other")
    assert (sorted(lost.items), manifest.lost_files) == (sorted([rotted, gone]), 2)
    assert held_in(tmp_path / "other") == all_files(here)

    with (
        new_installation(request, tmp_path / "empty") as empty,
        pytest.raises(ConflictError, match="another inst"),
    ):
        back_up(empty, backup)
    assert held_in(backup) == expected


@on_one_database
def test_a_place_that_is_unfit_is_refused_and_left_as_it_is(site, monkeypatch, tmp_path):
    here, data = site.installation, site.installation.settings.data_dir
    (tmp_path / "link").symlink_to(data)
    (tmp_path / "file").write_text("Mine.")
    refusals = {
        data: (InvalidError, "in the data folder"),
        tmp_path / "link" / "files" / "new": (InvalidError, "in the data folder"),
        tmp_path: (ConflictError, "neither empty nor a backup"),
        tmp_path / "file": (ConflictError, "is a file"),
        tmp_path / "file" / "under": (UnavailableError, "Cannot write"),
    }
    before = set(tmp_path.rglob("*"))
    for path, (error, words) in refusals.items():
        with pytest.raises(error, match=words):
            back_up(here, path)
    assert set(tmp_path.rglob("*")) == before

    disk = tmp_path / "new disk"
    (disk / "lost+found").mkdir(parents=True)
    with FileLock(disk / ".lock"), pytest.raises(ConflictError, match="Another backup"):
        back_up(here, disk)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    with pytest.raises(UnavailableError, match="recordings need the room"):
        back_up(here, disk)
    with pytest.raises(InvalidError, match="never finished"):
        Source(disk)
