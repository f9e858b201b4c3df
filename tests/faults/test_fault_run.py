"""The short fault run: one fault of each kind at each size. benchmarks/faults.py is the long one."""

import pytest

from readtrace.jobs.models import Job
from tests.faults.network import MISHAPS
from tests.faults.readers import EARLY, REORDERED
from tests.faults.running import Plan, fault_run

# This seed begins, at each size, by killing the worker that is transcribing.
SHORT = Plan(readers=4, read_s=(4, 8), speaks_every=8, mishap_rate=0.3, aim_s=20)


@pytest.mark.parametrize(("size", "kinds"), [("scaled", 10), ("embedded", 7)])
def test_no_read_is_lost_and_no_job_is_stuck(request, app, size, kinds):
    s3 = request.getfixturevalue("s3") if size == "scaled" else None
    with fault_run(size, SHORT, app=app, s3=s3, progress=print) as result:
        print(*result.logs.values(), sep="\n")
        assert not result.problems, "\n".join(map(str, result.problems))
        assert len(result.faults) == kinds
        assert set(result.mishaps) == {*MISHAPS, REORDERED, EARLY}
        assert result.statuses[503]
        assert any(entry.keywords for entry in result.ledger)
        with result.installation.db.read() as session:
            assert session.query(Job).filter(Job.kind.in_(["seal", "transcribe"]), Job.attempt > 1).count()
