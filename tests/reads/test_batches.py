"""Many chunks in one commit: who is answered what, and when."""

import asyncio
import threading
from contextlib import nullcontext
from functools import partial

import pytest
from sqlalchemy import Engine, event, update
from sqlalchemy.exc import OperationalError

from readtrace.accounts.models import ApiToken, Login, User
from readtrace.accounts.tokens import create_token
from readtrace.api import intake
from readtrace.core.errors import ConflictError, UnavailableError
from readtrace.core.tables import now
from readtrace.projects.models import Member
from readtrace.reads import batches, sealing, uploads
from readtrace.reads.batches import Arrival, Batches
from readtrace.reads.models import Read, StoredChunk, TakeTally
from tests.reads.test_uploads import failing_commits
from tests.support.chunks import Take, silence
from tests.support.services import PATIENCE_S
from tests.support.site import at_once, make_past, on_both_databases, on_one_database

TAKE = Take(silence(3))
BODIES = TAKE.chunks()


class Sender:
    def __init__(self, site):
        self.person = site.member()
        self.read_id, _ = site.open_read(self.person)

    def chunk(self, seq=0, **changes):
        cookie = self.person.http.cookies["readtrace_login"]
        return Arrival(cookie, False, None, self.read_id, TAKE.id, seq, BODIES[seq])._replace(**changes)

    def put(self, seq=0):
        return self.person.put_chunk(self.read_id, TAKE.id, seq, BODIES[seq])


def store(site, *arrivals):
    outcomes = Batches(site.installation, lambda *_: None).store(arrivals)
    return [each if isinstance(each, str) else type(each) for each in outcomes]


def stored(site):
    return sorted((row.read_id, row.seq, row.body) for row in site.all(StoredChunk))


def through_intake(site, first, rest, *, around=nullcontext):
    """`rest` arrive while the batch of `first` is committing. The answer has the number of commits too."""
    commits, committing, go_on = [], threading.Event(), threading.Event()

    def hold(_connection):
        commits.append(committing.set())
        go_on.wait(PATIENCE_S)

    async def send():
        taking = intake.Intake(site.installation)
        answers = [asyncio.ensure_future(taking.store(first))]
        assert await asyncio.to_thread(committing.wait, PATIENCE_S)
        answers += [asyncio.ensure_future(taking.store(each)) for each in rest]
        await asyncio.sleep(0)
        early = [answer.done() and not answer.exception() for answer in answers]
        go_on.set()
        assert not any(early)
        return await asyncio.gather(*answers, return_exceptions=True)

    event.listen(Engine, "commit", hold)
    try:
        with around():
            answers = asyncio.run(send())
        return [each if isinstance(each, bool) else type(each) for each in answers], len(commits)
    finally:
        event.remove(Engine, "commit", hold)


@on_both_databases
def test_each_chunk_of_a_batch_gets_its_own_answer(site):
    one, other = Sender(site), Sender(site)
    assert store(site, one.chunk(2)) == ["stored"]
    answers = [
        (one.chunk(0), "stored"),
        (one.chunk(0), "stored"),
        (one.chunk(0, body=BODIES[1]), ConflictError),
        (one.chunk(2), "stored"),
        (one.chunk(2, body=BODIES[1]), ConflictError),
        (one.chunk(1, body=b"damaged"), "undecided"),
        (one.chunk(1, credential="forged"), "undecided"),
        (one.chunk(1, is_api_token=True), "undecided"),
        (one.chunk(1, user_id=other.person.id), "undecided"),
        (one.chunk(1, read_id=other.read_id), "undecided"),
        (one.chunk(1, read_id="0" * 32), "undecided"),
        (other.chunk(2, user_id=other.person.id), "stored"),
    ]
    assert store(site, *(arrival for arrival, _ in answers)) == [answer for _, answer in answers]
    kept = [(one.read_id, 0, BODIES[0]), (one.read_id, 2, BODIES[2]), (other.read_id, 2, BODIES[2])]
    assert stored(site) == sorted(kept)
    assert {row.read_id: row.chunks for row in site.all(TakeTally)} == {one.read_id: 2, other.read_id: 1}
    assert [read.id for read in site.all(Read) if read.seen_at] == [one.read_id]


@on_both_databases
def test_whatever_shuts_a_reader_out_does_so_from_their_next_chunk(site):
    sender = Sender(site)
    with site.db.write() as session:
        token = create_token(session, session.get_one(User, sender.person.id), name="Uploads")
        session.execute(update(ApiToken).values(used_at=now()))
    both = sender.chunk(), sender.chunk(credential=token, is_api_token=True)
    assert store(site, *both) == ["stored", "stored"]

    for column, status in (User.deactivated_at, 401), (Member.removed_at, 403), (Member.withdrawn_at, 403):
        for value, outcome, answer in (now(), "undecided", status), (None, "stored", 204):
            with site.db.write() as session:  # as another process would
                session.execute(update(column.class_).values({column: value}))
            assert (store(site, *both), sender.put().status_code) == ([outcome] * 2, answer), column
    with site.db.write() as session:
        session.execute(update(ApiToken).values(expires_at=now()))
    make_past(site.db, Login.expires_at)
    assert (store(site, *both), sender.put(1).status_code) == (["undecided"] * 2, 401)
    assert stored(site) == [(sender.read_id, 0, BODIES[0])]


@on_both_databases
def test_chunks_that_wait_share_a_commit_and_none_is_answered_before_it_or_if_it_fails(site):
    one, other = Sender(site), Sender(site)
    send = partial(through_intake, site, one.chunk(0), [one.chunk(1), other.chunk(0), other.chunk(1)])
    assert send(around=failing_commits)[0] == [OperationalError] * 4
    assert (stored(site), site.all(TakeTally)) == ([], [])
    assert send() == ([True] * 4, 2)
    assert len(stored(site)) == 4


@on_one_database
def test_a_full_queue_refuses_at_once_and_a_fault_in_a_batch_costs_no_chunk(site, monkeypatch):
    sender = Sender(site)
    for limit, room in ("MAX_WAITING_CHUNKS", 1), ("MAX_WAITING_BYTES", len(BODIES[1]) + 100):
        with monkeypatch.context() as patch:
            patch.setattr(intake, limit, room)
            answers, _ = through_intake(site, sender.chunk(0), [sender.chunk(1), sender.chunk(2)])
        assert answers == [True, True, UnavailableError]

    monkeypatch.setattr(batches, "add_chunks", lambda *_: 1 / 0)
    assert sender.put(2).status_code == 204
    assert len(stored(site)) == 3


@pytest.mark.parametrize("installation", ["postgres"], indirect=True)
def test_a_read_that_is_being_submitted_holds_up_no_other_and_its_own_chunk_waits(site, monkeypatch):
    one, other = Sender(site), Sender(site)
    one.put(0)
    complete, meanwhile = uploads.complete, []
    late = threading.Thread(target=lambda: meanwhile.append(one.put(1).status_code))

    def send_first(*arguments):
        meanwhile.extend(store(site, one.chunk(1), other.chunk(0)))
        late.start()
        complete(*arguments)

    monkeypatch.setattr(uploads, "complete", send_first)
    assert one.person.submit(one.read_id, {TAKE.id: 1}).status_code == 204
    late.join()
    assert meanwhile == ["undecided", "stored", 204]
    assert len(stored(site)) == 3


@on_both_databases
def test_a_chunk_that_comes_while_its_read_is_sealed_is_kept_once(site, monkeypatch):
    sender, make_files = Sender(site), sealing._files
    sender.put(0)
    sender.person.submit(sender.read_id, {TAKE.id: 1})
    again = sender.chunk(0), sender.chunk(1), sender.chunk(0, body=BODIES[2]), sender.chunk(1, body=BODIES[2])

    def send_first(*arguments):
        assert store(site, *again) == ["stored", "stored", ConflictError, ConflictError]
        return make_files(*arguments)

    monkeypatch.setattr(sealing, "_files", send_first)
    site.run_jobs()
    assert store(site, *again) == ["stored", "stored", ConflictError, ConflictError]
    assert stored(site) == [(sender.read_id, 1, BODIES[1])]


@on_both_databases
def test_batches_that_race_with_each_other_and_with_an_erasing_leave_exactly_the_others_chunks(site):
    leaving, staying = Sender(site), Sender(site)
    numbers = range(12)

    def send(order):
        return [
            store(site, *(each.chunk(seq=0)._replace(seq=seq) for each in (leaving, staying)[::order]))[
                ::order
            ]
            for seq in numbers[::order]
        ][::order]

    def erase():
        site.lead.call("POST", f"{site.path}/members/{leaving.person.id}/withdrawal")
        site.run_jobs()

    leaving.put()
    forwards, backwards, _ = at_once([partial(send, 1), partial(send, -1), erase])
    acknowledged = [seq for seq in numbers if "stored" in (forwards[seq][1], backwards[seq][1])]
    assert stored(site) == [(staying.read_id, seq, BODIES[0]) for seq in acknowledged] != []
    assert [(row.read_id, row.chunks) for row in site.all(TakeTally)] == [
        (staying.read_id, len(acknowledged))
    ]
