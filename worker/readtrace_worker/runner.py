"""A small loop over the job table, for one machine. Spreading work over machines is Celery's job."""

import threading
import time
from collections.abc import Callable, Sequence

import structlog

from readtrace.cases.imports.uploads import erase_stale
from readtrace.core.errors import UnavailableError
from readtrace.core.garbage import settle_in
from readtrace.core.installation import Installation
from readtrace.core.scratch import erase_abandoned
from readtrace.jobs.models import IMPORT_QUEUE, LONG_QUEUES, RELEASE_QUEUE, Queue
from readtrace.jobs.queue import has_unfinished, next_due
from readtrace_worker import stopping
from readtrace_worker.handlers import Handlers
from readtrace_worker.model_supply import ModelSupply
from readtrace_worker.patience import persist, unless_outage
from readtrace_worker.queues import translation_queues
from readtrace_worker.reporting import report

POLL_S = 0.3
TIDY_EVERY_S = 60

log = structlog.get_logger()


def drain(installation: Installation, queues: Sequence[Queue]) -> None:
    """Run jobs until each is done, has failed for good, or awaits a translation pack that is not here."""
    handlers, model = Handlers(installation), ModelSupply(installation)
    long = LONG_QUEUES if Queue.DEFAULT in queues else ()
    if long:
        tidy(installation)

    def served() -> list[str]:
        # Speech goes last, so that all else is done before a missing speech model ends the run.
        every = [*queues, *long, *translation_queues(installation.settings, queues)]
        return sorted(every, key=lambda queue: queue == Queue.SPEECH)

    while has_unfinished(installation.db, present := served()):
        for queue in present:
            if job_id := next_due(installation.db, queue):
                if queue == Queue.SPEECH and not model.is_ready():
                    raise UnavailableError(
                        "Reads wait for the speech model. They are kept; run this again once it is here."
                    )
                handlers.run(job_id)
                break
        else:
            time.sleep(POLL_S)


def run_forever(installation: Installation, queues: Sequence[Queue]) -> None:
    """Speech, translation, imports and releases each have a thread, so that none holds up the others."""
    model = ModelSupply(installation)

    def speech() -> None:
        while not model.is_ready():
            time.sleep(1)
        _serve(installation, lambda: [Queue.SPEECH])

    work: list[Callable[[], None]] = [speech] if Queue.SPEECH in queues else []
    if Queue.DEFAULT in queues:
        # Three, since sealing spends much of its time in the codecs and waiting for the disk.
        work += [lambda: _serve(installation, lambda: [Queue.DEFAULT])] * 3
        work.append(lambda: _serve(installation, lambda: translation_queues(installation.settings, queues)))
        work.append(lambda: _serve(installation, lambda: [IMPORT_QUEUE]))
        work.append(lambda: _serve(installation, lambda: [RELEASE_QUEUE]))
        work.append(lambda: keep_tidy(installation))
    work.append(lambda: _keep_reporting(installation, queues))
    settle_in()
    lanes = [threading.Thread(target=each, daemon=True) for each in work]
    stopping.stop_on_sigterm()
    try:
        for lane in lanes:
            lane.start()
        while not stopping.is_stopping():
            if not all(lane.is_alive() for lane in lanes):
                raise SystemExit(1)
            time.sleep(POLL_S)
    finally:
        stopping.wind_down()


def tidy(installation: Installation) -> None:
    try:
        erase_abandoned(installation.settings)
        with unless_outage("erase the uploads of imports that have ended"):
            erase_stale(installation)
    except (OSError, UnavailableError) as error:
        log.error("could not erase the uploads of imports that have ended", cause=error)


def keep_tidy(installation: Installation) -> None:
    while True:
        tidy(installation)
        time.sleep(TIDY_EVERY_S)


def _keep_reporting(installation: Installation, queues: Sequence[Queue]) -> None:
    while True:
        time.sleep(report(installation, queues))


def _serve(installation: Installation, queues: Callable[[], Sequence[str]]) -> None:
    """Take a job from each queue in turn."""
    handlers = Handlers(installation)

    def turn() -> None:
        due = [job_id for queue in queues() if (job_id := next_due(installation.db, queue))]
        for job_id in due:
            handlers.run(job_id)
        if not due:
            time.sleep(POLL_S)

    while True:
        persist("run jobs", turn)
