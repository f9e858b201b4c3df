"""A whole installation at either size, run through the real `readtrace` command.

with Stack("scaled") as stack:
    stack.start("demo", folder)
    ...  # stack.url, stack.link

A scaled stack runs the commands of docker-compose.yml with its settings.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import httpx2

from readtrace.core.settings import Settings
from tests.support import compose
from tests.support.services import PATIENCE_S, free_port, run_postgres, run_redis, wait_for

SIZES = ("embedded", "scaled")
PROGRAM = Path(sys.executable).with_name("readtrace")


class Stack:
    def __init__(self, size, *, program=PROGRAM, postgres=None, redis=None, s3=None):
        """`program` is a path, or a command as a list. A scaled stack starts any server it is not given.

        With `s3`, the files go to a bucket, and every process has a data folder of its own.
        """
        assert size in SIZES
        self.size, self.port = size, free_port()
        self.url, self.link = f"http://127.0.0.1:{self.port}", None
        self.server = self.worker = self.speech = None
        self._others = []
        self._program = program if isinstance(program, list | tuple) else [program]
        with ExitStack() as cleanup:
            self.folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="readtrace-stack-")))
            self.data_dir, self._log = self.folder / "data", self.folder / "log"
            self._log.touch()
            self.env = {
                name: value
                for name, value in os.environ.items()
                if not name.startswith("READTRACE_") or name == "READTRACE_MODEL_DIR"
            }
            self.env |= {"READTRACE_DATA_DIR": str(self.data_dir), "READTRACE_SPEECH_MODEL": "base"}
            self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command compiles its libraries anew
            if size == "scaled":
                postgres = postgres or cleanup.enter_context(run_postgres())
                redis = redis or cleanup.enter_context(run_redis())
                addresses = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
                self.env |= compose.environment("api", **addresses)
            if s3:
                self.env |= {f"READTRACE_{name.upper()}": value for name, value in s3.new_bucket().items()}
            self._http = cleanup.enter_context(httpx2.Client(timeout=1, trust_env=False))
            cleanup.callback(self.stop)
            self._cleanup = cleanup.pop_all()

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self._cleanup.close()

    def settings(self):
        """What the commands see, for opening the same installation in this process."""
        given = {name: self.env.get(f"READTRACE_{name.upper()}") for name in Settings.model_fields}
        return Settings(**{"database_url": None} | {name: value for name, value in given.items() if value})

    def run(self, *args, check=True):
        done = subprocess.run(
            self._command(args), env=self._own_env(), capture_output=True, text=True, timeout=PATIENCE_S * 2
        )
        if check and done.returncode:
            raise AssertionError(f"readtrace {args} exited with {done.returncode}:\n{done.stderr}")
        return done

    def start(self, *args, worker=True):
        """Start `serve` or `demo` and wait until it answers. When scaled, the workers start too."""
        assert self.server is None, "already running"
        if self.size == "scaled" and args in ((), ("serve",)):
            self.server = self._spawn(*compose.command("api", port=self.port))
        else:
            self.server = self._spawn(*(args or ["serve"]), "--port", self.port)
        if worker and self.size == "scaled" and self.worker is None:
            self.worker, self.speech = (self._spawn(*compose.command(name)) for name in ("worker", "speech"))
        self.wait_for(self._is_healthy, "the server")
        if args[:1] == ("demo",):
            self.link = re.findall(r"https?://\S+/join#[\w-]+", self.log())[-1]
        return self

    def start_worker(self, *options):
        self.worker = self._spawn("worker", *options)

    def start_service(self, name, *, env=None, **options):
        """One more process of a Compose service. The caller may end it; it is killed with the stack."""
        self._others.append(self._spawn(*compose.command(name, **options), **(env or {})))
        return self._others[-1]

    def stop(self):
        while self._others:
            _end(self._others.pop(), signal.SIGKILL)
        self.stop_server()
        self.stop_worker()

    def stop_server(self, how=signal.SIGTERM):
        server, self.server = self.server, None
        return _end(server, how)

    def stop_worker(self, how=signal.SIGKILL):
        """A worker must survive being killed, and asking it to stop would wait for its job."""
        workers, self.worker, self.speech = (self.worker, self.speech), None, None
        first, second = (_end(worker, how) for worker in workers)
        return second or first

    def log(self):
        """All that the server and the worker have printed."""
        return self._log.read_text(errors="replace")

    def wait_for(self, condition, what):
        """The condition's first true value. Fails at once if the server or the worker exits."""

        def checked():
            for process in (self.server, self.worker, self.speech):
                if process and process.poll() is not None:
                    raise AssertionError(f"{process.args} exited with {process.returncode}:\n{self.log()}")
            return condition()

        return wait_for(checked, what, explain=self.log)

    def _command(self, args):
        return [str(part) for part in (*self._program, *args)]

    def _own_env(self):
        apart = {"READTRACE_DATA_DIR": mkdtemp(dir=self.folder)} if "READTRACE_S3_URL" in self.env else {}
        return self.env | apart

    def _spawn(self, *args, **env):
        with self._log.open("ab") as output:
            return subprocess.Popen(
                self._command(args), env=self._own_env() | env, stdout=output, stderr=output, process_group=0
            )

    def _is_healthy(self):
        try:
            return self._http.get(f"{self.url}/healthz").is_success
        except httpx2.TransportError:
            return False


def _end(process, how):
    """Its exit status. It leads a process group of its own, so its children can be ended with it."""
    if process is None:
        return None
    process.send_signal(how)
    with suppress(subprocess.TimeoutExpired):
        process.wait(30)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    return process.wait()
