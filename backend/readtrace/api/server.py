"""The app on uvicorn: whom it believes, and how it stops."""

import socket

import structlog
import uvicorn

from readtrace.api.app import create_app
from readtrace.api.limits.connection import LimitedConnection, allow_open_files
from readtrace.core.garbage import settle_in
from readtrace.core.installation import Installation

NOTICE_S = 3  # in which a proxy moves its requests to the other API processes
FINISH_WITHIN_S = 10
KEEP_ALIVE_S = 75  # longer than a proxy's, or it may send a request on a connection that is being closed

log = structlog.get_logger()


class Server(uvicorn.Server):
    def __init__(self, installation: Installation) -> None:
        settings, app = installation.settings, create_app(installation)
        self._readiness = app.state.readiness
        allow_open_files()
        config = uvicorn.Config(
            app,
            http=LimitedConnection,
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_keep_alive=KEEP_ALIVE_S,
            timeout_lame_duck=NOTICE_S if settings.broker_url and settings.is_https else 0,
            timeout_graceful_shutdown=FINISH_WITHIN_S,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        settle_in()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._readiness.stopping = True
        log.info("the server is stopping")
        await super().shutdown(sockets)
