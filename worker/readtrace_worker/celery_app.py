"""Jobs over Celery. A message carries only a job's id; the job table stays the truth.

Each worker tops up its queues in Redis from the table. So the API never waits for Redis, no message
can overtake its row's commit, and a lost message or an emptied Redis only delays a job.

Each language has a queue of its own, to which a worker listens for as long as it holds that pack.
"""

import os
import ssl
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import structlog
from celery import Celery, signals
from kombu.exceptions import OperationalError as BrokerError
from redis import Redis, RedisError

from readtrace.core.installation import Installation, connect
from readtrace.jobs.models import LONG_QUEUES, Queue
from readtrace.jobs.queue import mark_for_sending
from readtrace_worker.handlers import Handlers
from readtrace_worker.model_supply import ModelSupply
from readtrace_worker.patience import unless_outage
from readtrace_worker.queues import translation_queues
from readtrace_worker.reporting import report
from readtrace_worker.runner import keep_tidy
from readtrace_worker.stopping import wind_down, wind_down_when_written

_TOP_UP_EVERY_S = 0.5
_QUEUE_DEPTH = 32
# Redis hands messages out in order, so a new read waits behind whatever backlog has been sent already.
_BACKLOG_DEPTH = 2
_TASK = "readtrace.job"
# A Redis that stops answering is given up and dialled again, as one that has closed the connection is.
_SOCKET: dict[str, Any] = {"socket_timeout": 10, "socket_connect_timeout": 5, "socket_keepalive": True}


def celery_for(broker_url: str) -> Celery:
    app = Celery("readtrace", broker=broker_url)
    app.conf.update(
        task_ignore_result=True,
        worker_prefetch_multiplier=1,  # jobs are long, so none should wait behind a busy child
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # If Redis kept track of acknowledgements, one that it missed would stop the worker for ever.
        broker_transport_options=_SOCKET | {"ack_emulation": False},
        # Left to itself, Celery gives the password to a server with any certificate.
        broker_use_ssl=broker_url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        task_publish_retry=False,  # the next top-up sends it again
    )
    return app


def run_worker(installation: Installation, queues: Sequence[Queue]) -> None:
    settings = installation.settings
    if Queue.SPEECH in queues:
        ModelSupply(installation).is_ready()  # without the model, the other jobs still run

    app = celery_for(str(settings.broker_url))

    @cache
    def in_child() -> tuple[Handlers, ModelSupply]:
        own = connect(settings)  # a child must not share its parent's connections
        return Handlers(own), ModelSupply(own)

    beside: dict[str, threading.Thread] = {}

    def run_job(job_id: str, queue: str) -> None:
        handlers, model = in_child()
        run = unless_outage("run jobs")(handlers.run)
        if queue in LONG_QUEUES:
            # Beside the child's other jobs, which it would hold up for hours. The lease keeps track of it.
            if queue not in beside or not beside[queue].is_alive():
                beside[queue] = threading.Thread(target=run, args=[job_id], daemon=True)
                beside[queue].start()
            return
        if queue == Queue.SPEECH:
            can_run = model.is_ready()
        else:
            can_run = queue == Queue.DEFAULT or queue in translation_queues(settings, queues)
        if can_run:  # or else it stays due, and is sent again
            run(job_id)

    app.task(name=_TASK, shared=False)(run_job)

    def start_dispatching(sender: Any, **_: Any) -> None:
        sender.timer.call_repeatedly(_TOP_UP_EVERY_S, _dispatcher(app, sender, installation, queues))
        keep_reporting(sender.timer)

    def keep_reporting(timer: Any) -> None:
        timer.call_after(report(installation, queues), keep_reporting, [timer])

    def start_tidying(**_: Any) -> None:
        # In a child: once the parent has used S3, no child that it forks can.
        threading.Thread(target=keep_tidy, args=[connect(settings)], daemon=True).start()

    if Queue.DEFAULT in queues:
        signals.worker_process_init.connect(start_tidying, weak=False)
    signals.worker_ready.connect(start_dispatching, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # or Celery sets up its own, which quotes
    hear, tell = os.pipe()
    signals.worker_shutting_down.connect(lambda **_: os.write(tell, b"."), weak=False)
    signals.worker_process_init.connect(lambda **_: wind_down_when_written(hear), weak=False)
    signals.worker_process_shutdown.connect(wind_down)
    # One model uses every core, or the GPU, and each child would hold a copy of it.
    children = 1 if Queue.SPEECH in queues else 2
    options = [
        "--queues",
        ",".join(map(_name, _with_long(queues))),
        "--concurrency",
        str(children),
        "--loglevel",
        "WARNING",
    ]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle"])


def _dispatcher(
    app: Celery, consumer: Any, installation: Installation, queues: Sequence[Queue]
) -> Callable[[], None]:
    redis = Redis.from_url(str(installation.settings.broker_url), **_SOCKET)
    languages: set[str] = set()

    def follow_packs() -> None:
        present = set(translation_queues(installation.settings, queues))
        for queue in present - languages:
            consumer.add_task_queue(_name(queue))
            languages.add(queue)
        for queue in languages - present:
            consumer.cancel_task_queue(_name(queue))
            languages.remove(queue)

    @unless_outage("hand out jobs")
    def top_up() -> None:
        try:
            follow_packs()
            for queue in (*_with_long(queues), *languages):
                for backlog, depth in ((False, _QUEUE_DEPTH), (True, _BACKLOG_DEPTH)):
                    room = depth - redis.llen(_name(queue))
                    for job_id in mark_for_sending(installation.db, queue, limit=room, backlog=backlog):
                        app.send_task(_TASK, [job_id, str(queue)], queue=_name(queue))
        except (RedisError, BrokerError) as error:
            structlog.get_logger().warning("cannot hand out jobs at present", cause=error)

    return top_up


def _with_long(queues: Sequence[Queue]) -> list[str]:
    return [*queues, *LONG_QUEUES] if Queue.DEFAULT in queues else [*queues]


def _name(queue: str) -> str:
    return f"readtrace.{queue}"
