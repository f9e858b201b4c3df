"""The fault run's verdict can fail: each of its checks fires for the damage that it is there for."""

from random import Random

import structlog
from sqlalchemy import delete, update

from readtrace.assignments.models import Slots
from readtrace.core.logs import configure_logs, log_crash
from readtrace.jobs.models import Job
from readtrace.reads.models import Read
from readtrace.reviews.verification_models import VerifyEntry
from readtrace.transcripts.models import Transcript
from tests.faults.network import Network, Reply
from tests.faults.readers import Reader
from tests.faults.verdict import READERS_A_CASE, audit, crashes, judge
from tests.support.site import on_one_database, timed


class _InProcess(Network):
    def __init__(self, person):
        super().__init__([], "", Random(0), mishap_rate=0)
        self._http = person.http

    def plainly(self, request):
        headers = {"content-type": request.type}
        response = self._http.request(request.method, request.path, content=request.body, headers=headers)
        return Reply(response.status_code, response.content)


@on_one_database
def test_each_check_fires_for_its_own_damage(site):
    site.add_cases(1, readers=READERS_A_CASE)
    habits = {"project_id": site.project_id, "read_s": (2, 2), "speaks_every": 1, "number": 0}
    reader = Reader(_InProcess(site.member()), Random(1), **habits)
    reader.allowed_s = 1
    reader.record()
    reader.finish()
    reader.run()
    site.run_jobs()
    site.transcribe_as(*timed(["The heart is large."]))
    site.run_jobs()
    (entry,), (read,), storage = reader.ledger, site.all(Read), site.installation.storage

    def fired(ledger=reader.ledger):
        return {name for name, _ in judge(site.installation, ledger)}

    def if_ledger_said(part, **changes):
        before = vars(part).copy()
        vars(part).update(changes)
        found = fired()
        vars(part).update(before)
        return found

    def after(statement):
        before = fired()
        with site.db.write() as session:
            session.execute(statement)
        return fired() - before

    take = entry.takes[-1]
    assert fired() == set()
    assert if_ledger_said(take, acknowledged={0: take.acknowledged[0] ^ 1}) == {"chunks"}
    assert if_ledger_said(take, acknowledged={take.chunks: 0}) == {"chunks"}
    assert if_ledger_said(take, samples=take.samples + 1) == {"audio"}
    assert if_ledger_said(take, audio_sha256="other") == {"audio"}
    assert if_ledger_said(take, pointer=take.pointer[1:]) == {"pointer"}
    assert if_ledger_said(entry, keywords=("stomach",)) == {"words"}
    assert if_ledger_said(entry, id="0" * 32) == {"sealed"}
    assert fired([entry] * (READERS_A_CASE + 1)) == {"slots"}
    assert after(update(Slots).values(free=READERS_A_CASE)) == {"slots"}
    assert after(update(Job).filter_by(kind="score").values(state="running")) == {"jobs"}
    assert after(delete(VerifyEntry)) == {"review"}
    assert after(update(Transcript).values(is_current=False)) == {"transcript"}
    storage.put(stray := f"reads/{read.id}/stray", b"")
    assert "files" in fired()
    storage.erase([stray, key := read.file_key("audio.flac")])
    assert "files" in fired()
    ((_, found),) = audit(site.installation)
    assert "files.missing" in found
    assert key in found


def test_a_traceback_in_a_log_is_noticed(capsys):
    before = structlog.get_config()
    configure_logs(service=False)
    structlog.get_logger().warning("cannot run jobs at present", cause=OSError())
    log_crash(ValueError())
    structlog.configure(**before)
    assert len(list(crashes(capsys.readouterr().err))) == 1
