"""A read is refused as it passes a limit, and all that was acknowledged before is sealed."""

import json
import uuid

import pytest

from readtrace.accounts.models import User
from readtrace.accounts.tokens import create_token
from readtrace.api import intake
from readtrace.reads import gaze_input, limits, sealing
from readtrace.reads.models import Read, StoredChunk, TakeTally
from readtrace.reads.tables import load_table
from tests.support.chunks import RATE, Take, pack, silence, view
from tests.support.site import on_one_database

pytestmark = on_one_database
HEADER, AUDIO = Take().parts()[0]
ONE, OTHER, THIRD = (uuid.uuid4().hex for _ in range(3))


def sealed(site, read_id, takes):
    site.lead.submit(read_id, takes).raise_for_status()
    site.run_jobs()
    assert site.all(StoredChunk) == site.all(TakeTally) == []
    return next(read for read in site.all(Read) if read.id == read_id)


def test_two_hours_are_counted_over_all_takes_whether_sent_as_sound_or_only_as_anchors(site):
    read_id, _ = site.open_read()

    def put(take_id, seq, audio=AUDIO, **changes):
        return site.lead.put_chunk(read_id, take_id, seq, pack(HEADER | changes, audio))

    assert put(ONE, 0, audio_start=3599 * RATE).status_code == 204
    assert put(OTHER, 0, b"", anchors=[[3599 * RATE, 0]]).status_code == 204
    assert put(THIRD, 0).status_code == 204
    for refused in put(ONE, 1, bytes(2), audio_start=3600 * RATE), put(THIRD, 1):  # longer, and overlapping
        assert (refused.status_code, refused.json()) == (
            413,
            {"detail": "A read may last at most 120 minutes."},
        )
    assert put(THIRD, 0).status_code == 204
    assert len(site.all(StoredChunk)) == 3


def test_each_limit_refuses_by_name_and_what_came_before_is_sealed(site, monkeypatch):
    read_id, _ = site.open_read()
    first = pack(HEADER, AUDIO)
    later = HEADER | {"audio_start": RATE, "anchors": []}
    note = {"at_ms": 0, "kind": "note", "data": {"text": "x" * 1000}}
    assert site.lead.put_chunk(read_id, ONE, 0, first).status_code == 204
    for limit, room, take_id, changes, named in [
        ("MAX_TAKES", 1, OTHER, {}, "1 takes"),
        ("MAX_CHUNKS", 1, ONE, {}, "1 chunks"),
        ("MAX_READ_BYTES", len(first) + 100, ONE, {}, "bytes"),
        ("MAX_ENTRIES", 5, ONE, {"views": [view(0, ONE)] * 2}, "5 views"),
        ("MAX_ENTRIES", 5, ONE, {"events": [note]}, "5 views"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, room)
            refused = site.lead.put_chunk(read_id, take_id, 1, pack(later | changes, AUDIO))
            assert (refused.status_code, named in refused.json()["detail"]) == (413, True)
            assert site.lead.put_chunk(read_id, ONE, 0, first).status_code == 204
    assert sealed(site, read_id, {ONE: 1}).duration_s == 1


def test_stalls_and_a_fast_mouse_never_keep_a_read_from_being_sealed(site, monkeypatch):
    monkeypatch.setattr(sealing, "MAX_READ_S", 10)
    monkeypatch.setattr(gaze_input, "MAX_SAMPLES_A_READ", 100)
    read_id, _ = site.open_read()
    takes = [Take(silence(2), index=index) for index in range(2)]
    for take in takes:
        for step in range(80):
            take.point(step / 40, step, 0)
        for seq, (header, audio) in enumerate(take.parts()):
            for anchor in header["anchors"]:
                anchor[1] += 4000 * seq
            site.lead.put_chunk(read_id, take.id, seq, pack(header, audio)).raise_for_status()

    read = sealed(site, read_id, {take.id: 2 for take in takes})
    assert read.duration_s == pytest.approx(2 + 4 + 2)  # the second stall found no room
    pointer, events = (load_table(site.installation.storage, read, name) for name in ("pointer", "events"))
    assert pointer["screen_x"].to_pylist() == [*range(1, 80, 2)] * 2
    left_out = [json.loads(row["data"]) for row in events.to_pylist() if row["kind"] == "pointer_left_out"]
    assert left_out == [{"count": 40}] * 2


def test_a_readers_upload_rate_counts_all_their_ways_in_and_holds_up_nobody_else(site, monkeypatch):
    body = pack(HEADER, AUDIO)
    monkeypatch.setattr(intake, "READER_BYTES_AT_ONCE", 1.5 * len(body))
    monkeypatch.setattr(intake, "READER_BYTES_A_SECOND", 1)
    for person in site.member(), site.member():
        read_id, _ = site.open_read(person)
        assert person.put_chunk(read_id, ONE, 0, body).status_code == 204
        with site.db.write() as session:
            token = create_token(session, session.get_one(User, person.id), name="Uploads")
        for headers in {}, {"authorization": f"Bearer {token}"}:
            person.http.headers.update(headers)
            refused = person.put_chunk(read_id, OTHER, 0, body)
            assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert len(site.all(StoredChunk)) == 2
