"""A worker notes its models in the database, for the admins' page."""

import socket
from collections.abc import Sequence

from readtrace.core.errors import ReadtraceError
from readtrace.core.installation import Installation
from readtrace.core.settings import Settings
from readtrace.jobs.models import Queue
from readtrace.jobs.workers import REPORT_EVERY, WorkerModel, record_worker
from readtrace_worker.models.choice import needed_models
from readtrace_worker.models.inventory import list_models
from readtrace_worker.models.layouts import Kind
from readtrace_worker.patience import PAUSE_S, unless_outage


def report(installation: Installation, queues: Sequence[Queue]) -> float:
    """In how many seconds the next is due: soon, if this one met an outage."""
    models, problem = [], None
    try:
        models = _models(installation.settings, queues)
    except (ReadtraceError, OSError) as error:
        problem = str(error)
    with unless_outage("note this worker's models"):
        with installation.db.write() as session:
            record_worker(session, host=socket.gethostname(), queues=queues, models=models, problem=problem)
        if heartbeat := installation.settings.heartbeat_file:
            heartbeat.touch()
        return REPORT_EVERY.total_seconds()
    return PAUSE_S


def _models(settings: Settings, queues: Sequence[Queue]) -> list[WorkerModel]:
    """Only those that its queues could use, since workers may share a folder."""
    needed = needed_models(settings) if Queue.SPEECH in queues else {}
    return [
        WorkerModel(**vars(entry))
        for entry in list_models(settings, needed)
        if (Queue.DEFAULT if entry.kind == Kind.TRANSLATION else Queue.SPEECH) in queues
    ]
