from dataclasses import replace

from readtrace.core.storage_folder import FolderStorage
from readtrace.jobs.models import Job, JobKind
from readtrace.reads.models import Read, ReadState, StoredChunk
from readtrace_worker.handlers import Handlers
from tests.support.chunks import Take
from tests.support.site import make_past


def test_a_worker_with_a_disk_of_its_own_leaves_the_read_to_another(site, tmp_path):
    site.lead.send_read(site.open_read()[0], Take())
    astray = replace(site.installation, storage=FolderStorage(tmp_path / "own"))

    def sealing():
        return next(job for job in site.all(Job) if job.kind == JobKind.SEAL)

    Handlers(astray).run(sealing().id)
    assert "READTRACE_S3_URL" in sealing().problem
    assert site.all(StoredChunk)
    assert list(astray.storage.listing()) == []

    make_past(site.db, Job.due_at, Job.kind == JobKind.SEAL)
    site.run_jobs()
    assert [read.state for read in site.all(Read)] == [ReadState.SEALED]
