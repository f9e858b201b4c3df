"""Liveness says that the process answers. Readiness says that it should be sent requests."""

import asyncio
import os
from concurrent.futures import Future, ThreadPoolExecutor

import structlog
from fastapi import APIRouter, Request
from sqlalchemy.exc import SQLAlchemyError

from readtrace.api.access import Here
from readtrace.core import migrate
from readtrace.core.errors import UnavailableError
from readtrace.core.installation import Installation

CHECK_WITHIN_S = 5

router = APIRouter(tags=["health"])


class Readiness:
    """Callers share the check that is under way, so that asking often takes no thread from readers."""

    def __init__(self) -> None:
        self.stopping = False
        self._thread = ThreadPoolExecutor(1)
        self._check: Future[str | None] | None = None

    async def problem(self, installation: Installation) -> str | None:
        if self.stopping:
            return "it is shutting down"
        if self._check is None or self._check.done():
            self._check = self._thread.submit(_problem, installation)
        done, _ = await asyncio.wait([asyncio.wrap_future(self._check)], timeout=CHECK_WITHIN_S)
        return done.pop().result() if done else "the database or the storage is slow to answer"


@router.get("/healthz")
async def health() -> dict[str, str]:
    """200 for as long as the process answers, whatever becomes of its database."""
    return {"status": "ok"}


@router.get("/readyz")
async def ready(here: Here, request: Request) -> dict[str, str]:
    """503, with the reason, unless the database, its schema and the storage can be used."""
    if problem := await request.app.state.readiness.problem(here):
        raise UnavailableError(f"This server is not ready: {problem}.")
    return {"status": "ok"}


def _problem(installation: Installation) -> str | None:
    part = "database"
    try:
        if not migrate.is_current(installation.db):
            return "the database's schema is that of another version"
        part = "storage"
        if installation.settings.s3_url:
            next(installation.storage.listing("readiness"), None)  # a missing key would hide a missing bucket
        elif not os.access(installation.settings.data_dir / "files", os.W_OK):
            return "the storage cannot be used"
    except (SQLAlchemyError, UnavailableError, OSError) as error:
        structlog.get_logger().error("this server is not ready", part=part, cause=error)
        return f"the {part} cannot be used"
    return None
