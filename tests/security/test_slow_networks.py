"""The server's patience, on real sockets and a clock that the test moves."""

import asyncio
import socket
from contextlib import closing

import pytest
import uvicorn
from starlette.requests import Request
from starlette.responses import Response
from uvicorn.server import ServerState

from readtrace.api.limits.connection import LimitedConnection


class Link:
    """A connection to an app that answers with as many bytes as the path says, once `ready` is set."""

    def __init__(self):
        self.loop, self.now, self.ready = asyncio.SelectorEventLoop(), 0.0, asyncio.Event()
        self.loop.time = lambda: self.now
        self.ready.set()
        config = uvicorn.Config(
            self.app, interface="asgi3", log_config=None, ws="none", timeout_keep_alive=75
        )
        self.state, (theirs, self.ours) = ServerState(), socket.socketpair()
        self.ours.setblocking(False)
        accept = self.loop.connect_accepted_socket(lambda: LimitedConnection(config, self.state, {}), theirs)
        self.loop.run_until_complete(accept)

    async def app(self, scope, receive, send):
        async for _ in Request(scope, receive).stream():
            pass
        await self.ready.wait()
        await Response(bytes(int(scope["path"][1:])))(scope, receive, send)

    def send(self, sent=b"", *, then_wait_s=0):
        if sent:
            self.ours.sendall(sent)
        for step_s in [0] * 5 + [1] * then_wait_s + [0] * 5:
            self.now += step_s
            self.loop.run_until_complete(asyncio.sleep(0))

    def is_open(self):
        return bool(self.state.connections)

    def close(self):
        self.ours.close()
        self.ready.set()
        self.send()
        self.loop.close()


@pytest.fixture
def link():
    with closing(Link()) as link:
        yield link


def test_a_chunk_arrives_at_a_kilobit_a_second_through_gaps_of_most_of_a_minute(link):
    link.send(b"PUT /0 HTTP/1.1\r\ncontent-length: 70000\r\n\r\n")
    for _ in range(10):
        link.send(then_wait_s=55)
        link.send(bytes(7000))
    assert link.ours.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize(
    "begun", [b"GET /0 HTTP/1.1\r\nx: ", b"PUT /0 HTTP/1.1\r\ncontent-length: 9999\r\n\r\n"]
)
def test_a_trickle_holds_a_connection_for_two_minutes_at_most(link, begun):
    link.send(b"GET /0 HTTP/1.1\r\n\r\n")
    assert link.ours.recv(1000).startswith(b"HTTP/1.1 200")
    link.send(begun)
    while link.is_open() and link.now < 300:
        link.send(b"x", then_wait_s=10)
    assert (60 <= link.now <= 120, link.ours.recv(12)) == (True, b"HTTP/1.1 408")


def test_the_servers_own_slowness_is_not_held_against_the_sender(link):
    link.ready.clear()
    link.send(b"GET /0 HTTP/1.1\r\n\r\n", then_wait_s=300)
    link.ready.set()
    link.send(then_wait_s=70)
    assert (link.is_open(), link.ours.recv(12)) == (True, b"HTTP/1.1 200")


def test_a_reply_that_nobody_takes_is_dropped_after_ten_minutes(link):
    link.send(b"GET /5000000 HTTP/1.1\r\n\r\n", then_wait_s=600)
    assert link.is_open()
    link.send(then_wait_s=70)
    assert not link.is_open()


def test_requests_cannot_be_piled_up_on_one_connection(link):
    link.ready.clear()
    link.send(b"GET /0 HTTP/1.1\r\n\r\n" * 102)
    assert not link.is_open()
