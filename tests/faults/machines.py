"""The real commands at each size, and the faults that can befall them. Linux only."""

import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest

from tests.faults.relay import Relay
from tests.support import compose
from tests.support.services import children_of, free_port, require_program, run_postgres, run_redis
from tests.support.stack import PROGRAM, Stack

# A short lease, so that it runs out during the faults.
SETTINGS = {
    "READTRACE_SPEECH_MODEL": "tiny",
    "READTRACE_ALIGNERS": "default=none",
    "READTRACE_JOB_LEASE_S": "3",
    "OMP_NUM_THREADS": "1",
}
_DEFAULT_JOBS, _SPEECH_JOBS = ("seal", "assess", "score"), ("transcribe",)


class Service:
    """Started again when it has ended, as Compose and systemd would."""

    def __init__(self, name, command, env, log, *, port=None, heartbeat=None):
        self.name, self.port, self.log = name, port, log
        self._command, self._env, self._heartbeat = [str(word) for word in command], env, heartbeat
        self.process, self.was_up, self.deaths = None, False, []

    def tend(self):
        """It may refuse to start while what it needs is away. Once up, it must end only when killed."""
        if self.process and self.process.poll() is not None:
            if self.was_up:
                self.deaths.append(f"{self.name} exited by itself with {self.process.returncode}")
            self.process = None
        if self.process is None:
            self.was_up = False
            if self._heartbeat:
                self._heartbeat.unlink(missing_ok=True)
            with self.log.open("ab") as log:
                self.process = subprocess.Popen(self._command, env=self._env, stdout=log, stderr=log)
        self.was_up |= bool(self._heartbeat and self._heartbeat.exists())
        for child in children_of(self.process.pid):
            with suppress(OSError):  # the embedded worker gives way, which beside other tests is for ever
                os.setpriority(os.PRIO_PROCESS, child, os.nice(0))

    def kill(self):
        """Only the process itself. Its children are returned, and must follow of their own accord."""
        process, self.process, self.was_up = self.process, None, False
        children = children_of(process.pid)
        process.kill()
        process.wait()
        return children

    def close(self):
        for child in self.kill() if self.process else ():
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)


class Scaled:
    """Two API processes and two Celery workers that share no disk, with PostgreSQL, Redis and S3."""

    def __init__(self, cleanup: ExitStack, s3):
        self._postgres = cleanup.enter_context(run_postgres(durable=True))
        self._redis = cleanup.enter_context(run_redis())
        self.stack = cleanup.enter_context(Stack("scaled", postgres=self._postgres, redis=self._redis, s3=s3))
        self._relay = cleanup.enter_context(closing(Relay(s3.port)))
        through_relay = self.stack.env["READTRACE_S3_URL"].replace(f":{s3.port}/", f":{self._relay.port}/")

        def service(name, kind, port=None):
            folder = self.stack.folder / name
            folder.mkdir()
            env = self.stack.env | SETTINGS | {"READTRACE_S3_URL": through_relay}
            env |= {"READTRACE_DATA_DIR": f"{folder}/data", "READTRACE_HEARTBEAT_FILE": f"{folder}/heartbeat"}
            command = [PROGRAM, *compose.command(kind, port=port)]
            made = Service(name, command, env, folder / "log", port=port, heartbeat=folder / "heartbeat")
            return cleanup.enter_context(closing(made))

        self.apis = [service(f"api-{number}", "api", free_port()) for number in (1, 2)]
        self._workers = {
            service("worker", "worker"): _DEFAULT_JOBS,
            service("speech", "speech"): _SPEECH_JOBS,
        }
        self.services = [*self.apis, *self._workers]
        worker, speech = self._workers
        self.faults = {
            "API killed": (2, lambda run: run.kill(run.random.choice(self.apis))),
            "default worker killed": (1, lambda run: run.kill(worker, during=_DEFAULT_JOBS)),
            "speech worker killed": (1, lambda run: run.kill(speech, during=_SPEECH_JOBS)),
            "Celery child killed": (1, self._kill_child),
            "Redis killed and emptied": (2, lambda run: run.crash(self._redis)),
            "PostgreSQL killed": (2, lambda run: run.crash(self._postgres, felt=run.meets_503())),
            "storage refusing": (1, partial(self._cut_off, "refuse")),
            "storage hanging": (1, partial(self._cut_off, "hang")),
            "storage cut mid-body": (1, partial(self._cut_off, "cut")),
            "every reader offline": (1, lambda run: run.cut_off_readers()),
        }

    @contextmanager
    def in_use(self):
        yield
        for service in self.services:
            service.close()

    def _kill_child(self, run):
        worker = run.random.choice(list(self._workers))
        run.kill_child(worker, lambda: children_of(worker.process.pid), during=self._workers[worker])

    def _cut_off(self, mode, run):
        self._relay.set(mode)
        run.hold(lambda: self._relay.hits)
        self._relay.set("pass")


class Embedded:
    """`serve`, with its data and its log on a small tmpfs that only it can see."""

    def __init__(self, cleanup: ExitStack, *, disk_mb):
        self.stack = cleanup.enter_context(Stack("embedded"))
        disk = self.stack.folder / "disk"
        inside, self._disk = cleanup.enter_context(_small_disk(disk, disk_mb))
        env = self.stack.env | SETTINGS | {"READTRACE_DATA_DIR": f"{disk}/data"}
        command = [*inside, PROGRAM, "serve", "--port", self.stack.port]
        server = Service("serve", command, env, self._disk / "log", port=self.stack.port)
        self._server = cleanup.enter_context(closing(server))
        self.apis = self.services = [server]
        self.faults = {
            "server killed": (1, lambda run: run.kill(server, during=_DEFAULT_JOBS + _SPEECH_JOBS)),
            "worker killed": (1, lambda run: run.kill_child(server, self._worker, during=_SPEECH_JOBS)),
            "server and worker frozen": (1, self._freeze),
            "disk full": (5, self._fill),
            "disk nearly full": (4, self._nearly_fill),
            "server killed on a full disk": (1, partial(self._fill, restart=True)),
            "every reader offline": (3, lambda run: run.cut_off_readers()),
        }

    @contextmanager
    def in_use(self):
        shutil.move(self.stack.data_dir, self._disk / "data")
        yield
        self._server.close()
        shutil.copytree(self._disk / "data", self.stack.data_dir)

    def _worker(self):
        def is_worker(pid):
            with suppress(OSError):
                return b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()

        return list(filter(is_worker, children_of(self._server.process.pid)))

    def _freeze(self, run):
        """For longer than a lease, as when a laptop sleeps."""
        run.until_up(self._server)
        with ExitStack() as thaw:
            for pid in (self._server.process.pid, *self._worker()):
                os.kill(pid, signal.SIGSTOP)
                thaw.callback(os.kill, pid, signal.SIGCONT)
            run.pass_time(float(SETTINGS["READTRACE_JOB_LEASE_S"]) + 0.5)

    def _fill(self, run, *, restart=False):
        run.until_up(self._server)
        felt = run.meets_503()
        with self._filled(leaving=0):
            run.hold(felt)
            if restart:
                run.kill(self._server)
                self._server.tend()
                first = self._server.process
                run.until(lambda: self._server.was_up or first.poll() is not None, "a start on a full disk")

    def _nearly_fill(self, run):
        """Then a write fails part of the way through."""
        with self._filled(leaving=run.random.randrange(8, 200) * 1024):
            run.hold(lambda: True)

    @contextmanager
    def _filled(self, *, leaving):
        with (path := self._disk / "filler").open("wb") as filler:
            while (room := shutil.disk_usage(self._disk).free - leaving) > 0:
                with suppress(OSError):  # the server is writing too
                    os.posix_fallocate(filler.fileno(), os.fstat(filler.fileno()).st_size, room // 2 + 1)
        yield
        path.unlink()


@contextmanager
def _small_disk(folder, size_mb):
    """What to put before a command that is to see it, and the way to it from here."""
    folder.mkdir()
    as_root = [] if os.geteuid() == 0 else ["--user"]
    unshare = [
        require_program("unshare", "install util-linux"),
        "--mount",
        *["--map-root-user"] * len(as_root),
    ]
    script = f'mount -t tmpfs -o size={size_mb}m tmpfs "$0" && echo mounted && exec cat'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*unshare, "sh", "-c", script, folder], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs a mount namespace for a small disk: run as root, or allow user namespaces")
        inside = ["nsenter", "--target", holder.pid, "--mount", "--preserve-credentials", *as_root]
        yield inside, Path(f"/proc/{holder.pid}/root{folder}")
