import random
import threading
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import MetaData, delete, select, text

from readtrace.assignments.models import Purpose
from readtrace.cohort import erasing
from readtrace.core.errors import ForbiddenError, NotFoundError
from readtrace.core.installation import Secret
from readtrace.core.storage_folder import FolderStorage
from readtrace.core.tables import now
from readtrace.jobs import queue
from readtrace.jobs.models import Job, JobKind
from readtrace.projects.models import Member, Role
from readtrace.quality.score_models import Score
from readtrace.reads import sealing, uploads
from readtrace.reads.models import Read
from readtrace.reviews.rating_models import Rating, RatingClaim
from readtrace.reviews.ruling_models import Ruling, RulingRead
from readtrace.reviews.verification_models import Unverifiable, Verification
from readtrace.transcripts import transcribing
from readtrace.transcripts.models import Caption, Segment, Transcript, Translation
from tests.support.analysing import analysed
from tests.support.chunks import Take
from tests.support.leases import lease_of
from tests.support.site import given_speech, make_past, on_one_database, timed

WORD = "quaggamegaly"
# All that may still name the reader: the account, and the record of consent, withdrawal and releases.
KEPT = {"account", "login", "member", "terms_acceptance", "voice_choice", "withdrawal", "release_reader"}


def withdraw(site, reader):
    reader.call("POST", f"{site.path}/withdrawal")


def erase(site):
    erasing.erase_recordings(site.installation, lease_of(site, JobKind.ERASE))


_SCHEMA = MetaData()


def dump(site):
    """Every table that the database itself has, and those among them that lead to a read."""
    with site.db.read() as session:
        if not _SCHEMA.tables:
            _SCHEMA.reflect(session.connection())
        tables = _SCHEMA.sorted_tables
        content = {each.name: session.execute(text(f'SELECT * FROM "{each.name}"')).all() for each in tables}
    of_reads = {"read"}
    for table in tables:
        if "read_id" in table.c or any(key.column.table.name in of_reads for key in table.foreign_keys):
            of_reads.add(table.name)
    return content, of_reads


def tables_naming(site, *texts):
    """The audit log is only ever added to."""
    content, _ = dump(site)
    return {name for name in content if any(each in repr(content[name]) for each in texts)} - {"audit_entry"}


def files_holding(site, *texts):
    files = (path for path in site.installation.settings.data_dir.rglob("*") if path.is_file())
    return [path for path in files if any(each.encode() in path.read_bytes() for each in texts)]


def add_reviews(session, read, reviewer):
    about = {"read_id": read.id, "reviewer_id": reviewer.id}
    text = about | {"transcript_id": session.scalar(select(Transcript.id)), "revision": 0}
    session.add_all([Verification(**text), Unverifiable(**text, obstacle="other", note=WORD)])
    case = {name: getattr(read, name) for name in ("project_id", "case_id", "protocol_version_id")}
    rated = about | case | {"is_whole": True}
    session.add_all(
        [RatingClaim(**rated), Rating(**rated, verdict="reject", scores=[], corrected_reasoning=[])]
    )
    ruled = {"answers": {}, "undecidable": True, "note": "", "letters": ["A"]}
    session.add(ruling := Ruling(**case, **ruled, number=1, reviewer_id=reviewer.id))
    session.flush()
    session.add(RulingRead(ruling_id=ruling.id, read_id=read.id, letter="A"))


def fill_every_table(site, reader):
    """A read that has been through everything, one that has only begun, and one that was skipped."""
    reviewer = site.member(Role.REVIEWER)
    read_id = site.sealed_read(reader=reader, answers={"comment": WORD})
    reviewer.call("POST", f"/reads/{read_id}/rerun", {"language": "es"})
    site.transcribe_as(*timed([f"Hay {WORD}."]))
    assert reader.correct(read_id, f"No hay {WORD}.").is_success
    site.retime()
    site.run_jobs()
    with site.db.write() as session:
        about = {"project_id": site.project_id, "reader_id": reader.id, "submitted_at": now()}
        session.add(Score(read_id=read_id, **about, purpose=Purpose.GOLD, asked=1, correct=1))
        session.add(Caption(read_id=read_id, sha256="", text=WORD, times=[]))
        segment_id = session.scalar(select(Segment.id))
        session.add(
            Translation(segment_id=segment_id, text=WORD, source="machine", model="", checked=True, flags=[])
        )
        add_reviews(session, session.get_one(Read, read_id), reviewer)
    segment_id = reviewer.replay(read_id)["transcript"]["segments"][0]["id"]
    reviewer.call(
        "POST", f"/reads/{read_id}/redactions", {"segment_id": segment_id, "first_word": 0, "last_word": 0}
    )
    reviewer.call("PUT", f"/reads/{read_id}/answers/comment/english", {"text": WORD, "replaces": 0})
    reviewer.call("PUT", f"/reads/{read_id}/verification/pass")
    reviewer.call("PUT", f"/reads/{read_id}/verification/claim")
    skipped, _ = site.open_read(reader)
    reader.call("POST", f"/reads/{skipped}/skip", {"reason": "other", "note": WORD})
    begun, _ = site.open_read(reader)
    said = Take(events=[{"at_ms": 5000, "kind": "answer", "data": {"field": "comment", "value": WORD}}])
    assert reader.put_chunk(begun, said.id, 0, said.chunks()[0]).is_success
    return read_id, skipped, begun


def test_a_withdrawal_leaves_nothing_recorded_in_any_table_or_file(site):
    reader = site.member(joined=False)
    reader.enrol(site.project_id)
    read_ids = fill_every_table(site, reader)
    analysed(site)
    stored = site.installation.storage.folder
    assert list(stored.glob("analysis/*/*/*"))
    content, of_reads = dump(site)
    assert {name for name in of_reads if not content[name]} == set(), "fill this new table, and erase it"
    assert files_holding(site, WORD) or site.installation.settings.database_url
    transcript_ids = [row.id for row in content["transcript"]]

    withdraw(site, reader)
    assert (reader.get("/projects"), reader.http.get(f"/api/ui/reads/{read_ids[0]}").status_code) == ([], 403)
    assert reader.get("/me/departures")[0]["erased_at"] is None
    assert site.lead.http.get(f"/api/ui/reads/{read_ids[0]}/audio").status_code == 404
    site.run_jobs()

    content, _ = dump(site)
    assert {name for name in of_reads if content[name]} == set()
    assert tables_naming(site, *read_ids, *transcript_ids) == set()
    assert tables_naming(site, reader.id) <= KEPT
    assert (files_holding(site, WORD), list(stored.glob("reads/*"))) == ([], [])
    assert (content["analysis"], list(stored.glob("analysis/*/*/*"))) == ([], [])
    (member,) = (member for member in site.all(Member) if member.user_id == reader.id)
    assert (member.country, member.languages, member.level, member.years) == (None, [], None, None)
    assert (len(content["terms_acceptance"]), member.terms_version) == (1, 1)
    assert reader.get("/me/departures")[0]["erased_at"]
    assert [each["cases_left"] for each in site.member().get("/projects")] == [3]


@on_one_database
def test_an_erasing_that_breaks_off_goes_on_and_spares_other_readers_and_projects(site, monkeypatch):
    reader, other = site.member(), site.other_project()
    other.lead.call("POST", f"{other.path}/members", {"name": "Same", "email": reader.email})
    reader.enrol(other.project_id)
    spared = {site.sealed_read(), other.sealed_read(reader=reader)}
    first, second = site.sealed_read(reader=reader), site.sealed_read(reader=reader)
    site.lead.call("POST", f"{site.path}/members/{reader.id}/withdrawal")

    def fail_at_the_second(storage, key, erase_folder=FolderStorage.erase_folder):
        erase_folder(storage, key)
        if not any((storage.folder / "reads" / each).exists() for each in (first, second)):
            raise OSError("the disk has gone")

    monkeypatch.setattr(erasing, "READS_AT_ONCE", 1)
    monkeypatch.setattr(FolderStorage, "erase_folder", fail_at_the_second)
    with pytest.raises(OSError, match="the disk"):
        erase(site)
    monkeypatch.undo()
    assert len(site.all(Read)) == 3
    site.lead.call("POST", f"{site.path}/members/{reader.id}/withdrawal")  # asked twice
    make_past(site.db, Job.due_at)
    site.run_jobs()
    assert {read.id for read in site.all(Read)} == spared
    assert {path.name for path in site.installation.storage.folder.glob("reads/*")} == spared
    assert [each["id"] for each in reader.get("/projects")] == [other.project_id]
    assert site.lead.http.delete(f"/api/ui{site.path}/members/{reader.id}/removal").status_code == 409


def test_an_upload_a_seal_and_a_transcription_that_were_under_way_store_nothing(site, monkeypatch):
    reader = site.member()
    heard = site.sealed_read(reader=reader)
    sealed, _ = site.open_read(reader)
    reader.send_read(sealed, Take())
    begun, _ = site.open_read(reader)
    seal_lease, make_files = lease_of(site, JobKind.SEAL), sealing._files

    def upload():  # past the route's own check
        uploads.store_chunk(site.db, begun, take_id="e" * 32, seq=0, body=Take().chunks()[0])

    def withdraw_before_the_files_are_stored(*arguments):
        withdraw(site, reader)
        with pytest.raises(ForbiddenError):
            upload()
        erase(site)
        return make_files(*arguments)

    def seal_while_listening(_recording):
        with pytest.raises(ForbiddenError):
            sealing.seal(site.installation, seal_lease)
        return given_speech(timed([WORD]), "en")

    monkeypatch.setattr(sealing, "_files", withdraw_before_the_files_are_stored)
    with pytest.raises((queue.LeaseLostError, FileNotFoundError)):
        transcribing.transcribe_read(site.installation, site.take(), seal_while_listening)
    with pytest.raises(NotFoundError):
        upload()
    assert tables_naming(site, heard, sealed, begun, WORD) == set()
    assert list(site.installation.storage.folder.glob("reads/*")) == []


@on_one_database
def test_the_erasing_waits_for_a_seal_that_is_storing_its_files(site, monkeypatch):
    reader = site.member()
    read_id, _ = site.open_read(reader)
    reader.send_read(read_id, Take())
    eraser, has_come = threading.Thread(target=erase, args=[site]), threading.Event()

    @contextmanager
    def announced(*arguments):
        has_come.set()
        with sealing.storing_for(*arguments):
            yield

    def withdraw_at_the_first(storage, key, content, put=FolderStorage.put):
        if not has_come.is_set():
            withdraw(site, reader)
            eraser.start()
            assert has_come.wait(60)
            eraser.join(0.5)  # one that did not wait would now be done
        put(storage, key, content)

    monkeypatch.setattr(erasing, "storing_for", announced)
    monkeypatch.setattr(FolderStorage, "put", withdraw_at_the_first)
    with suppress(queue.LeaseLostError):
        sealing.seal(site.installation, lease_of(site, JobKind.SEAL))
    eraser.join()
    assert (tables_naming(site, read_id), list(site.installation.storage.folder.glob("reads/*"))) == (
        set(),
        [],
    )


@on_one_database
def test_sqlite_keeps_no_copy_of_a_deleted_row_and_says_so_only_once_its_log_is_empty(site):
    """Rows that grow and move leave copies that `secure_delete` misses."""
    chance = random.Random(1)
    with site.db.write() as session:
        run = session.connection().exec_driver_sql
        for n in range(6000):
            value = f"{chance.choice([WORD, 'a', 'b'])}{'.' * chance.randrange(1500)}"
            run("INSERT INTO secret VALUES (?, ?)", (f"{value[0]}{n}", value))
            run("UPDATE secret SET value = value || ? WHERE rowid = ?", ("." * 300, chance.randrange(n + 1)))
            if n % 3 == 0:
                run("DELETE FROM secret WHERE rowid = ?", (chance.randrange(n + 1),))
        session.execute(delete(Secret).where(Secret.name.startswith(WORD[0])))
    reader = site.member()
    with site.db.read() as long_export:
        long_export.execute(select(Member))
        withdraw(site, reader)
        erase(site)
    assert reader.get("/me/departures")[0]["erased_at"] is None
    make_past(site.db, Job.due_at)
    site.run_jobs()
    assert reader.get("/me/departures")[0]["erased_at"]
    assert files_holding(site, WORD) == []
