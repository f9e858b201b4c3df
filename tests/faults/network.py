"""One reader's bad connection to the API processes."""

import json
import select
import socket
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPException, HTTPResponse
from typing import NamedTuple

MISHAPS = (
    "request dropped",
    "reply dropped",
    "hung up before the reply",
    "cut mid-body",
    "repeated at once",
    "delayed past later requests",
)
TIMEOUT_S = 60  # the page's


class Request(NamedTuple):
    method: str
    path: str
    body: bytes = b""
    type: str = "application/json"
    may_conflict: bool = False


class Reply(NamedTuple):
    status: int
    body: bytes

    def json(self):
        return json.loads(self.body)


class Network:
    """Each request goes to any one of the ports. It notes every status, even those that the reader misses."""

    def __init__(self, ports, cookie, random, *, mishap_rate):
        self._ports, self._cookie, self._random, self._rate = ports, cookie, random, mishap_rate
        self._delayed, self._deck, self._probe, self.is_offline = [], [], None, False
        self._is_reachable = True
        self.mishaps, self.statuses, self.refusals, self.requests = Counter(), Counter(), [], 0

    def ask(self, request):
        """None if no reply reaches the reader."""
        if self._delayed and self._random.random() < 0.1:
            self.plainly(self._delayed.pop(self._random.randrange(len(self._delayed))))
        if not request.body or self._random.random() >= self._rate:
            return self.plainly(request)
        self._deck = self._deck or self._random.sample(MISHAPS, len(MISHAPS))
        self.note(mishap := self._deck.pop())
        match mishap:
            case "reply dropped":
                self.plainly(request)
            case "hung up before the reply" | "cut mid-body":
                short = self._random.randint(1, len(request.body)) if mishap == "cut mid-body" else 0
                if connection := self._send(request, short_by=short):
                    connection.close()
            case "repeated at once":
                both = [self._send(request), self._send(request)]
                return [self._receive(each, request) for each in both][-1]
            case "delayed past later requests":
                self._delayed.append(request)
        return None

    def note(self, mishap):
        """What befalls a request while no server can be reached is not counted."""
        self.mishaps[mishap] += self._is_reachable

    def plainly(self, request):
        return self._receive(self._send(request), request)

    def is_answered(self):
        """Without waiting for a server that has its port and is still starting."""
        request = Request("GET", "/healthz")
        self._probe = self._probe or self._send(request)
        if not self._probe or not select.select([self._probe], [], [], 0)[0]:
            return False
        connection, self._probe = self._probe, None
        return self._receive(connection, request) is not None

    def deliver_delayed(self):
        while self._delayed:
            self.plainly(self._delayed.pop())

    def _send(self, request, *, short_by=0):
        self._is_reachable = False
        if self.is_offline:
            return None
        port = self._random.choice(self._ports)
        head = (
            f"{request.method} {request.path} HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\n"
            f"cookie: {self._cookie}\r\n"
            f"content-type: {request.type}\r\ncontent-length: {len(request.body)}\r\n\r\n"
        )
        try:
            connection = socket.create_connection(("127.0.0.1", port), TIMEOUT_S)
        except OSError:
            return None
        self.requests, self._is_reachable = self.requests + 1, True
        with suppress(OSError):
            connection.sendall(head.encode() + request.body[: len(request.body) - short_by])
        return connection

    def _receive(self, connection, request):
        if connection is None:
            return None
        with suppress(OSError, HTTPException), connection, closing(HTTPResponse(connection)) as response:
            response.begin()
            self.statuses[response.status] += 1
            reply = Reply(response.status, response.read())
            if reply.status not in (200, 204, 429, 503, *[409] * request.may_conflict):
                self.refusals.append(f"{request.method} {request.path}: {reply.status} {reply.body[:200]}")
            return reply
        return None
