"""What works otherwise, or can fail otherwise, once the files are on S3."""

import pytest

from readtrace.cases.imports import batches
from readtrace.cases.imports.models import Import
from readtrace.cases.imports.uploads import erase_stale
from readtrace.cases.models import Image
from readtrace.core.errors import UnavailableError
from readtrace.core.scratch import erase_abandoned, scratch_folder
from readtrace.core.settings import Settings
from readtrace.core.storage_s3 import S3Storage
from readtrace.jobs.models import Job, Queue
from readtrace.jobs.queue import next_due
from readtrace.quality.evidence import _decoded
from readtrace.reads.models import Read
from readtrace_worker.handlers import Handlers
from tests.cases.importing import begin, offer, png, put_piece, start, stored_files, upload, zipped
from tests.support.chunks import Take
from tests.support.site import make_past


def waiting(site):
    """The ids of the uploads of which anything is stored."""
    return {file.key.split("/")[2] for file in site.installation.storage.listing("incoming")}


def test_pieces_lost_repeated_or_late_make_the_file_and_each_upload_goes_once_it_is_done_with(
    s3_site, monkeypatch
):
    site, content = s3_site, zipped({"1.png": png(1), "2.png": png(2)})
    path = begin(site)
    file = offer(site, path, "a.zip", len(content))
    sent = [(0, 50), (0, 50), (100, 150), (30, 100), (0, 20)]
    answers = [put_piece(site, path, file, first, content[first:last]).json() for first, last in sent]
    assert [answer["received_bytes"] for answer in answers] == [50, 50, 50, 100, 100]
    assert offer(site, path, "a.zip", len(content)) == answers[-1]
    assert put_piece(site, path, file, 100, content[100:]).json()["whole"]
    files = {"b.png": png(3), "c": b"", "d.png": png(4), "s.csv": b"file,age\nb.png,61\n"}
    image_id, _, damaged_id, sheet_id = upload(site, path, files)
    site.installation.storage.erase_folder(f"incoming/{path.rpartition('/')[2]}/{damaged_id}")
    assert site.lead.get(f"{path}/inputs/{sheet_id}/preview")["columns"][1]["samples"] == ["61"]

    seen, sync = [], batches.Batch.sync

    def look(batch):
        seen.append((waiting(site), {each.name for each in stored_files(site, "building")}))
        sync(batch)

    monkeypatch.setattr(batches, "MAX_FILES", 2)
    monkeypatch.setattr(batches, "MAX_S", 600)
    monkeypatch.setattr(batches.Batch, "sync", look)
    start(site, path)
    site.run_import_job()
    done = site.lead.get(path)
    assert (done["state"], len(site.all(Image))) == ("done", 3)
    assert [(each["file"], "drop it again" in each["reason"]) for each in done["refused"]] == [
        ("c", False),
        ("d.png", True),
    ]
    assert [(file["id"] in stored, file["id"] in copied) for stored, copied in seen[:2]] == [
        (True, True),
        (False, False),
    ]
    assert image_id in seen[1][0]
    assert (waiting(site), stored_files(site, "building"), stored_files(site, "incoming")) == (set(), [], [])


def test_originals_go_when_removed_cancelled_or_left_even_if_a_piece_is_on_its_way(s3_site, monkeypatch):
    site, other = s3_site, s3_site.other_project()
    (kept,) = upload(other, begin(other), {"1.png": png(1)})
    path = begin(site)
    removed, cancelled = upload(site, path, {"2.png": png(2), "3.png": png(3)})
    site.lead.call("DELETE", f"{path}/inputs/{removed}")
    assert waiting(site) == {kept, cancelled}

    def overtaken(storage, key, content, put=S3Storage.put):
        site.lead.call("POST", f"{path}/cancel")
        put(storage, key, content)

    with monkeypatch.context() as patch:
        patch.setattr(S3Storage, "put", overtaken)
        assert put_piece(site, path, offer(site, path, "4.png", 100), 0, bytes(50)).status_code == 404
    assert waiting(site) == {kept}

    upload(site, begin(site), {"5.png": png(5)})
    make_past(site.db, Import.erase_at, Import.project_id == site.project_id)
    site.installation.storage.put("incoming/of-an-import-that-died-as-it-ended/1/0-1", b"1")
    erase_stale(site.installation)
    assert waiting(site) == {kept}


def test_while_the_store_is_cut_off_a_read_is_still_taken_and_is_sealed_afterwards(s3_site, wire):
    site = s3_site
    read_id, image_id = site.open_read()
    frame = f"/api/ui/reads/{read_id}/images/{image_id}/frames/1"
    # Once the file's size is known, or from the start: never a 200 that breaks off.
    for wire.breaks in (lambda request: request.startswith("GET"), lambda _: True):
        refusal = site.lead.http.get(frame)
        assert (refusal.status_code, "cannot be reached" in refusal.text) == (503, True)
    site.lead.send_read(read_id, Take())
    with pytest.raises(UnavailableError):
        Handlers(site.installation).run(next_due(site.db, Queue.DEFAULT))
    assert not site.all(Read)[0].files

    wire.breaks = lambda _: False
    make_past(site.db, Job.due_at)
    site.run_jobs()
    audio = site.installation.storage.get(site.all(Read)[0].file_key("audio.flac"))
    assert site.lead.http.get(f"/api/ui/reads/{read_id}/audio").content == audio

    def broken_off():
        yield audio[: len(audio) // 2]
        raise UnavailableError

    with pytest.raises(UnavailableError):  # rather than be judged as a recording that is short
        list(_decoded(broken_off()))


def test_what_a_killed_process_was_working_on_is_erased_and_what_a_live_one_is_stays(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with scratch_folder(settings) as folder:
        (folder / "in use").touch()
        (left := tmp_path / "building" / "left").mkdir()
        (left / "original").touch()
        left.with_suffix(".lock").touch()
        erase_abandoned(settings)
        assert ((folder / "in use").exists(), left.exists()) == (True, False)
    assert list((tmp_path / "building").iterdir()) == []
