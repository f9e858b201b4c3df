"""Limits on a connection. uvicorn has none on the size of a request's head, nor on how long it takes."""

import asyncio
import json
import sys
from contextlib import suppress

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

MAX_CONNECTIONS = 10_000
MAX_ADDRESS_BYTES = 16 * 1024
MAX_HEAD_BYTES = 32 * 1024
MAX_PIPELINED = 100
PATIENCE_S = 60
MIN_BYTES_IN_PATIENCE = 1000
UNREAD_REPLY_PATIENCES = 10
# Of a body that has been refused. A sender that is cut off in mid-body may never see the reason.
MAX_DISCARDED_BYTES = 4 * 1024**2

_LONG_HEAD = f"A request's address and headers may hold at most {MAX_HEAD_BYTES:,} bytes."


def allow_open_files() -> None:
    """Most systems begin a process with 1,024, and each reader's browser holds several connections."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * MAX_CONNECTIONS
        if 0 <= allowed < wanted:  # a negative one is no limit
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, most) if most > 0 else wanted, most))


class LimitedConnection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._unparsed_bytes = self._discarded_bytes = self._recent_bytes = self._unread_patiences = 0
        self._timer = self.loop.call_later(PATIENCE_S, self._check_progress)
        if len(self.connections) > MAX_CONNECTIONS:
            self._refuse(503, f"The server holds {MAX_CONNECTIONS:,} connections already. Try again shortly.")

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unparsed_bytes += len(data)
        self._recent_bytes += len(data)
        super().data_received(data)
        if self._unparsed_bytes > MAX_HEAD_BYTES:  # also the trailers and extensions of a chunked body
            self._refuse(431, _LONG_HEAD)
        elif self._discarded_bytes > MAX_DISCARDED_BYTES:
            self.transport.close()

    def on_message_begin(self) -> None:
        self._recent_bytes += MIN_BYTES_IN_PATIENCE  # it may have begun just before the check
        self._discarded_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._unparsed_bytes = 0
        if len(self.url) > MAX_ADDRESS_BYTES:
            self._refuse(414, f"An address may hold at most {MAX_ADDRESS_BYTES:,} bytes.")
        elif (
            len(self.url) + sum([len(name) + len(value) + 4 for name, value in self.headers]) > MAX_HEAD_BYTES
        ):
            self._refuse(431, _LONG_HEAD)
        elif len(self.pipeline) >= MAX_PIPELINED:
            self.transport.close()
        if not self.transport.is_closing():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self.transport.is_closing():
            self._unparsed_bytes = 0
            self._discarded_bytes += len(body) * self.cycle.response_complete
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.transport.is_closing():
            self._unparsed_bytes = 0
            super().on_message_complete()

    def resume_writing(self) -> None:
        self._unread_patiences = 0
        super().resume_writing()

    def _check_progress(self) -> None:
        self._timer = self.loop.call_later(PATIENCE_S, self._check_progress)
        self._unread_patiences = self._unread_patiences + 1 if self.transport.get_write_buffer_size() else 0
        is_answering = self._is_answering() and (not self.cycle.more_body or self.flow.read_paused)
        is_idle = self.timeout_keep_alive_task is not None  # uvicorn ends that
        if self._unread_patiences > UNREAD_REPLY_PATIENCES:
            self.transport.abort()
        elif not (is_answering or is_idle or self._recent_bytes >= MIN_BYTES_IN_PATIENCE):
            slowest = f"{MIN_BYTES_IN_PATIENCE:,} bytes in {PATIENCE_S} seconds"
            self._refuse(408, f"The request stalled: less than {slowest} arrived. Send it again.")
        self._recent_bytes = 0

    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _refuse(self, status: int, detail: str) -> None:
        if self.transport.is_closing():
            return
        # In the midst of another reply, this would be taken for a part of it.
        if not (self._is_answering() and (self.cycle.response_started or not self.cycle.more_body)):
            body = json.dumps({"detail": detail}).encode()
            head = b"content-type: application/json\r\ncontent-length: %d\r\nconnection: close\r\n\r\n"
            self.transport.write(STATUS_LINE[status] + head % len(body) + body)
        self.transport.close()
