"""The part of `readtrace check` that knows of the broker and the models."""

from collections.abc import Iterator

import redis

from readtrace.core.errors import ReadtraceError
from readtrace.core.settings import Settings
from readtrace.upkeep.findings import Finding, fault, warning
from readtrace_worker.models.choice import needed_models
from readtrace_worker.models.devices import require_device


def check_worker_needs(settings: Settings) -> Iterator[Finding]:
    """With a broker the models are on the workers' machines, which report on them."""
    return _check_broker(settings.broker_url) if settings.broker_url else _check_models(settings)


def _check_broker(url: str) -> Iterator[Finding]:
    try:
        with redis.Redis.from_url(url, socket_timeout=10, socket_connect_timeout=10) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        advice = "See that it runs, and check READTRACE_BROKER_URL."
        yield fault("broker.unreachable", f"Redis cannot be used, so no job runs: {error}", advice)


def _check_models(settings: Settings) -> Iterator[Finding]:
    try:
        require_device(settings)
        needed = needed_models(settings)
    except ReadtraceError as error:
        yield fault("models.setting", str(error), "`readtrace serve` does not start until this is corrected.")
        return
    yield from warning(
        "models.missing",
        "Models are not installed, so the first read will wait for their download.",
        "Run `readtrace models fetch`, or with no internet `readtrace models add FOLDER`.",
    ).if_any(str(model) for model in needed if not model.is_ready)
