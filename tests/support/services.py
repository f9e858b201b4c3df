"""A private PostgreSQL and Redis, from the system's programs, on loopback alone."""

import itertools
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
import redis

PATIENCE_S = 180  # only ever waited out by a test that fails


def require_program(names, how_to_get):
    """The first of these programs that is installed, by name or by path. With none, the test is skipped."""
    names = [names] if isinstance(names, str) else [str(name) for name in names]
    for name in names:
        if found := shutil.which(name):
            return found
    pytest.skip(f"needs {Path(names[0]).name}: {how_to_get}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what, *, explain=str):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.\n{explain()}")
        time.sleep(0.1)
    return value


def children_of(pid):
    """Linux only."""
    children = []
    for thread in Path(f"/proc/{pid}/task").glob("*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            children += map(int, (thread / "children").read_text().split())
    return children


def is_gone(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


class _Server:
    def start(self):
        log, name = Path(self.options["cwd"], "log"), self.command[0]
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.answers(), name, explain=log.read_text)
        if self.process.returncode is not None:
            raise RuntimeError(f"{name} did not start:\n{log.read_text()}")

    def crash(self):
        """Kill all its processes. `start` brings it back on the same port and files."""
        self.process.send_signal(signal.SIGSTOP)  # so that it starts no others
        os.waitpid(self.process.pid, os.WUNTRACED)
        children = children_of(self.process.pid)
        for pid in (*children, self.process.pid):
            os.kill(pid, signal.SIGKILL)
        self.process.wait()
        wait_for(lambda: all(map(is_gone, children)), "the server's processes to end")


class PostgresServer(_Server):
    def __init__(self, url):
        self._url, self._numbers = url, itertools.count()

    def new_database(self, *, like=None):
        """The URL of an empty database, or of a copy of the one at the URL `like`."""
        name = f"readtrace_{next(self._numbers)}"
        template = like.rpartition("/")[2] if like else "template0"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{self._url}/{name}"

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def answers(self):
        try:
            self._execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def _execute(self, statement):
        with psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(statement)


class RedisServer(_Server):
    DATABASES = 256

    def __init__(self, url):
        self._url, self._numbers = url, itertools.count()

    def new_database(self):
        return f"{self._url}/{next(self._numbers)}"

    def answers(self):
        try:
            with redis.Redis.from_url(self._url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@contextmanager
def run_postgres(*, durable=False):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = Path(require_program(["initdb", *debian], "install PostgreSQL (`apt install postgresql`)"))
    password, port = secrets.token_hex(16), free_port()
    with TemporaryDirectory(prefix="readtrace-postgres-") as folder:
        Path(folder, "password").write_text(password)
        options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, Path(folder, "password")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        setup = "-D data -U readtrace -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *setup.split()], check=True, stdout=subprocess.DEVNULL, **options)
        # A time zone far from UTC shows up any time that is taken for local.
        settings = ["unix_socket_directories=", f"fsync={durable}", "timezone=Asia/Kathmandu"]
        command = [initdb.resolve().with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port)]
        server = PostgresServer(f"postgresql://readtrace:{password}@127.0.0.1:{port}")
        with _running([*command, *(f"--{setting}" for setting in settings)], server, options):
            yield server


@contextmanager
def run_redis():
    program = require_program(["redis-server", "valkey-server"], "install Redis (`apt install redis-server`)")
    password, port = secrets.token_hex(16), free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--requirepass", password]
    command += ["--save", "", "--databases", str(RedisServer.DATABASES)]
    server = RedisServer(f"redis://:{password}@127.0.0.1:{port}")
    with TemporaryDirectory(prefix="readtrace-redis-") as folder, _running(command, server, {"cwd": folder}):
        yield server


@contextmanager
def _running(command, server, options):
    server.command, server.options = command, options
    try:
        server.start()
        yield
    finally:
        server.process.send_signal(signal.SIGINT)  # for both, a shutdown that waits for no client
        server.process.wait()
