"""A private S3 server, SeaweedFS, on loopback alone. It checks every request's signature."""

import itertools
import json
import os
import secrets
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from readtrace.core.errors import UnavailableError
from readtrace.core.settings import Settings
from readtrace.core.storage_s3 import S3Storage
from tests.support.services import PATIENCE_S, require_program, wait_for

_PARTS = ("master", "volume", "filer", "s3")
_PORTS = [f"{part}.{port}" for part in _PARTS for port in ("port", "port.grpc")]
_OPTIONS = """
    -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.ip.bind=127.0.0.1 -master.telemetry=false
    -dir=. -filer.localSocket=filer.sock -s3.localSocket=s3.sock
    -s3 -s3.config=keys.json -s3.iam=false -s3.port.iceberg=0
    -master.peers=none -master.volumeSizeLimitMB=30000 -volume.max=20 -volume.minFreeSpace=0
"""


class S3Server:
    BUCKET = "readtrace"

    def __init__(self, ports, keys):
        self.port, self._filer_port = ports["s3.port"], ports["filer.port"]
        self._keys, self._numbers = keys, itertools.count()

    def new_bucket(self):
        """The fields of `Settings` for an empty store. It is a prefix: each bucket takes up volumes."""
        return {
            "s3_url": f"http://127.0.0.1:{self.port}/{self.BUCKET}/site-{next(self._numbers)}",
            "s3_access_key": self._keys["accessKey"],
            "s3_secret_key": self._keys["secretKey"],
        }

    def answers(self):
        bucket = f"http://127.0.0.1:{self._filer_port}/buckets/{self.BUCKET}/"
        try:
            httpx2.post(bucket, timeout=PATIENCE_S, trust_env=False, verify=False)  # no TLS to set up
            storage = S3Storage(Settings(**self.new_bucket()))
            for name in ("first", "second"):  # 4.18 takes one write, and then none until it is 15 s old
                storage.put(name, b"content")
        except (httpx2.TransportError, UnavailableError):
            return False
        return True


@contextmanager
def run_s3():
    program = require_program("weed", "install SeaweedFS (`conda install -c conda-forge seaweedfs`)")
    keys = {"accessKey": secrets.token_hex(10), "secretKey": secrets.token_hex(20)}
    identity = {"name": "readtrace", "credentials": [keys], "actions": ["Read", "Write", "List"]}
    with ExitStack() as held:  # together, so that they differ
        listeners = {name: held.enter_context(socket.create_server(("127.0.0.1", 0))) for name in _PORTS}
        ports = {name: listener.getsockname()[1] for name, listener in listeners.items()}
    command = [program, "-logtostderr", "server", *_OPTIONS.split()]
    command += [f"-{name}={port}" for name, port in ports.items()]
    with TemporaryDirectory(prefix="readtrace-s3-") as folder:
        Path(folder, "keys.json").write_text(json.dumps({"identities": [identity]}))
        env = {"PATH": os.defpath, "HOME": folder, "TMPDIR": folder, "WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}
        log, server = Path(folder, "log"), S3Server(ports, keys)
        with log.open("wb") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder, env=env)
        try:
            wait_for(lambda: process.poll() is not None or server.answers(), program, explain=log.read_text)
            if process.returncode is not None:
                raise RuntimeError(f"{program} did not start:\n{log.read_text()}")
            yield server
        finally:
            process.kill()  # asked to stop, it lingers for ten seconds
            process.wait()
            for part in _PARTS:  # it has no option to put these elsewhere
                Path(f"/tmp/seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock").unlink(missing_ok=True)
