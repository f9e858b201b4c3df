import signal
from typing import Annotated

import typer

from readtrace.core.errors import InvalidError
from readtrace.core.logs import configure_logs
from readtrace.core.settings import load_settings


def worker(
    drain: Annotated[bool, typer.Option("--drain", help="Stop when no job is left.")] = False,
    only: Annotated[str | None, typer.Option("--queue", help="Run only `default` or `speech` jobs.")] = None,
) -> None:
    """Run jobs: sealing, transcription, imports and releases. With READTRACE_BROKER_URL, on Celery."""
    from readtrace.core.installation import open_installation
    from readtrace.jobs.models import Queue
    from readtrace_worker import celery_app, runner
    from readtrace_worker.models.store import check_speech_settings

    queues = [queue for queue in Queue if only in (None, queue)]
    if not queues:
        raise InvalidError(f"There is no queue {only!r}. The queues are: {', '.join(Queue)}.")
    settings = load_settings()
    if Queue.SPEECH in queues:
        check_speech_settings(settings)
    with open_installation(settings, will_fork=bool(settings.broker_url)) as installation:
        configure_logs()
        if drain:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # which hands the job back
            runner.drain(installation, queues)
        elif settings.broker_url:
            celery_app.run_worker(installation, queues)
        else:
            runner.run_forever(installation, queues)
