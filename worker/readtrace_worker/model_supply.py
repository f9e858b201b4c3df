"""Speech models are fetched before a job is taken, so that a failed download uses up none of its tries."""

import time

import structlog

from readtrace.core.errors import InvalidError, ReadtraceError
from readtrace.core.installation import Installation
from readtrace.jobs.models import Queue
from readtrace.jobs.queue import explain_wait
from readtrace_worker.models.choice import needed_models
from readtrace_worker.models.store import ensure_speech_models
from readtrace_worker.patience import unless_outage

RETRY_AFTER_S = 60
# Weights that arrived and could not be used would most likely be downloaded in vain again.
RETRY_UNUSABLE_AFTER_S = 3600


class ModelSupply:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._retry_at = time.monotonic()
        self._problem: str | None = None

    def is_ready(self) -> bool:
        """Fetches the models if need be. While that fails, the reads that wait for them say why."""
        if time.monotonic() >= self._retry_at or self._have_arrived():
            try:
                ensure_speech_models(self._installation.settings)
            except ReadtraceError as error:
                wait_s = RETRY_UNUSABLE_AFTER_S if isinstance(error, InvalidError) else RETRY_AFTER_S
                self._problem, self._retry_at = str(error), time.monotonic() + wait_s
                structlog.get_logger().warning("transcription is waiting", cause=self._problem)
            else:
                self._retry_at = time.monotonic()
                return True
        with unless_outage("say why reads wait"):
            explain_wait(self._installation.db, Queue.SPEECH, problem=self._problem)
        return False

    def _have_arrived(self) -> bool:
        """By way of `readtrace models`, or of another worker that shares the model directory."""
        try:
            return all(model.is_ready for model in needed_models(self._installation.settings))
        except InvalidError:
            return False
