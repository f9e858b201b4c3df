"""A Celery worker outlives its Redis."""

import os
import signal
from contextlib import closing

from redis import Redis

from readtrace.jobs.queue import has_unfinished
from readtrace.reads.models import Read, ReadState
from readtrace_worker.celery_app import celery_for
from tests.deployment.running import entries
from tests.support.chunks import Take
from tests.support.services import children_of, run_redis
from tests.support.site import site_of
from tests.support.stack import Stack


def test_a_worker_goes_on_after_redis_died_under_the_messages_that_it_held(postgres, app):
    with (
        run_redis() as server,
        Stack("scaled", postgres=postgres, redis=server) as stack,
        site_of(stack, app) as site,
    ):

        def seal_a_read():
            site.lead.send_read(site.open_read()[0], Take())
            stack.wait_for(lambda: not has_unfinished(site.db, ["default"]), "the read's jobs")

        stack.start_worker("--queue", "default")
        seal_a_read()

        for child in (children := children_of(stack.worker.pid)):
            os.kill(child, signal.SIGSTOP)
        url, queue = stack.env["READTRACE_BROKER_URL"], "readtrace.default"
        with celery_for(url) as celery, closing(Redis.from_url(url)) as redis:
            for _ in range(len(children) + 1):
                celery.send_task("readtrace.job", ["no such job", "default"], queue=queue)
            stack.wait_for(lambda: redis.llen(queue) == 1, "the worker to hold a message for each child")
        server.crash()
        for child in children:
            os.kill(child, signal.SIGCONT)
        stack.wait_for(lambda: entries(stack.log(), level="error"), "the worker to miss Redis")
        server.start()

        seal_a_read()
        assert [read.state for read in site.all(Read)] == [ReadState.SEALED] * 2
