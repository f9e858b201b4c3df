"""Prometheus metrics. Their names and labels are stable; docs/monitoring.md lists them."""

from collections.abc import Iterator

import structlog
from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from readtrace.core.database import Database
from readtrace.jobs.figures import live_workers, queue_figures, speech_figures
from readtrace.reads.models import StoredChunk

disable_created_metrics()  # type: ignore[no-untyped-call]

# `Observed` (api/observed.py) feeds both for every request that passes it, so a route need not.
ACKNOWLEDGEMENT = Histogram(
    "readtrace_acknowledgement_seconds",
    "From a chunk's last byte to the answer that it is committed.",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10),
    registry=None,
)
FAILURES = Counter(
    "readtrace_failed_requests", "Requests answered with 400 or above.", ["status"], registry=None
)


def metrics_registry(db: Database) -> CollectorRegistry:
    registry = CollectorRegistry()
    for collector in (ACKNOWLEDGEMENT, FAILURES, _Stored(db)):
        registry.register(collector)
    return registry


class _Stored(Collector):
    """What the database knows, and so the same from every API process."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def collect(self) -> Iterator[Metric]:
        try:
            with self._db.read() as session:
                metrics = list(_stored(session))
        except SQLAlchemyError as error:
            structlog.get_logger().error("the metrics could not be read", cause=error)
            metrics = []
        yield GaugeMetricFamily("readtrace_database_up", "Whether the database answered.", bool(metrics))
        yield from metrics


def _stored(session: Session) -> Iterator[Metric]:
    jobs = GaugeMetricFamily("readtrace_jobs", "Jobs that are not done.", labels=["queue", "state"])
    age = GaugeMetricFamily(
        "readtrace_oldest_job_age_seconds", "The longest wait for a worker, backlog aside.", labels=["queue"]
    )
    for queue, figures in queue_figures(session).items():
        age.add_metric([queue], figures.oldest_s)
        for state, count in figures.counts.items():
            jobs.add_metric([queue, state], count)
    workers = GaugeMetricFamily("readtrace_workers", "Hosts with a worker that reports.", labels=["queue"])
    for queue, count in live_workers(session).items():
        workers.add_metric([queue], count)
    yield from (jobs, age, workers)

    chunks = session.scalars(select(func.count()).select_from(StoredChunk)).one()
    yield GaugeMetricFamily("readtrace_waiting_chunks", "Chunks whose reads are not sealed.", chunks)

    speech = speech_figures(session)
    yield CounterMetricFamily("readtrace_transcribed_audio_seconds", "Audio transcribed.", speech.audio_s)
    yield CounterMetricFamily("readtrace_transcription_seconds", "Time spent on that.", speech.work_s)
    if speech.audio_s:
        name, meaning = "readtrace_real_time_factor", "Time spent over length, for the latest transcription."
        yield GaugeMetricFamily(name, meaning, speech.latest_factor)
