import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from redis import RedisError

from readtrace_worker.celery_app import celery_for
from tests.accounts.mail_server import self_signed


@pytest.mark.parametrize(
    ("name", "is_trusted", "is_told"),
    [("IP:127.0.0.1", True, True), ("IP:127.0.0.1", False, False), ("DNS:other.example", True, False)],
)
def test_only_a_verified_redis_is_told_the_password(tmp_path, monkeypatch, name, is_trusted, is_told):
    tls, certificate = self_signed(tmp_path, name=name)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))

    def hear():
        with suppress(OSError), listener, tls.wrap_socket(listener.accept()[0], server_side=True) as client:
            return client.recv(1000)
        return b""

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        listener.settimeout(60)
        app = celery_for(f"rediss://:walrus@127.0.0.1:{listener.getsockname()[1]}")
        heard = threads.submit(hear)
        with app.connection_for_write() as connection, pytest.raises(RedisError):
            connection.channel()
        assert (b"walrus" in heard.result()) == is_told
