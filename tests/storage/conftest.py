import shutil
import socket
import socketserver
import threading
from contextlib import closing, suppress

import pytest

from readtrace.core.installation import connect
from readtrace.core.settings import Settings
from tests.support.site import Site


class Wire(socketserver.ThreadingTCPServer):
    """The network between readtrace and the test's S3 server. It can hold requests up, or break them off."""

    daemon_threads, request_queue_size = True, 100

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self._server_port = self.server_address[1], port
        self.requests, self.held = [], []
        self.breaks = lambda _request: False
        self._holds, self._let_go = (), threading.Event()

    def hold(self, *methods):
        self._holds, self._let_go = methods, threading.Event()

    def let_go(self):
        self._holds, self.held = (), []
        self._let_go.set()

    def finish_request(self, client, _address):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self._server_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_answer, args=(server, client), daemon=True).start()
            while sent := client.recv(1 << 16):
                if sent.startswith((b"GET /", b"HEAD /", b"PUT /", b"POST /")):
                    self.requests.append(request := sent.partition(b"\r\n\r\n")[0].decode())
                    if self.breaks(request):
                        break
                    if request.startswith(self._holds):
                        self.held.append(request)
                        self._let_go.wait()
                server.sendall(sent)
            server.shutdown(socket.SHUT_RDWR)


def _answer(server, client):
    with suppress(OSError):
        while answer := server.recv(1 << 16):
            client.sendall(answer)


@pytest.fixture
def wire(s3):
    with Wire(s3.port) as made:
        threading.Thread(target=made.serve_forever, args=[0.05], daemon=True).start()
        yield made
        made.let_go()
        made.shutdown()


@pytest.fixture
def wired(s3, wire, tmp_path):
    """Settings for a bucket at the other end of the wire."""
    bucket = s3.new_bucket()
    bucket["s3_url"] = bucket["s3_url"].replace(f":{s3.port}/", f":{wire.port}/")
    return Settings(data_dir=tmp_path / "data", database_url=None, public_url=None, **bucket)


@pytest.fixture
def s3_site(app, wired, migrated_sqlite):
    shutil.copytree(migrated_sqlite, wired.data_dir, ignore=shutil.ignore_patterns("files"))
    app.state.installation = installation = connect(wired)
    with closing(installation.db):
        yield Site(installation, app)
