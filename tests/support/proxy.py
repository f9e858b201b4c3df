"""deploy/Caddyfile in the real Caddy, on loopback, with a stand-in for Docker's DNS."""

import json
import re
import socket
import socketserver
import ssl
import struct
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2

from tests.support import compose
from tests.support.services import PATIENCE_S, free_port, require_program, wait_for
from tests.support.shared import CHECKOUT

CADDYFILE = CHECKOUT / "deploy" / "Caddyfile"


def caddy():
    return require_program("caddy", "install Caddy (`apt install caddy`)")


def resends_bodies():
    """Before 2.11.2, Caddy loses a request's body when it cannot connect to its first choice."""
    version = subprocess.run([caddy(), "version"], capture_output=True, text=True, check=True).stdout
    return [int(part) for part in re.findall(r"\d+", version)[:3]] >= [2, 11, 2]


def adapted(text, folder, **variables):
    """Caddy's own JSON for a Caddyfile, given the proxy's environment in Compose."""
    (folder / "Caddyfile").write_text(text)
    env = compose.SERVICES["proxy"]["environment"] | variables | {"HOME": str(folder)}
    done = subprocess.run([caddy(), "adapt", "--config", folder / "Caddyfile"], env=env, capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@dataclass
class Proxy:
    url: str
    http_port: int
    health_port: int
    containers: list  # the addresses that `api` stands for
    folder: Path

    def client(self, address="127.0.0.1"):
        """One that connects from this address of loopback, and trusts only the proxy's own authority."""
        trust = ssl.create_default_context(cafile=self.folder / "caddy/pki/authorities/local/root.crt")
        transport = httpx2.HTTPTransport(verify=trust, local_address=address)
        return httpx2.Client(base_url=self.url, transport=transport, trust_env=False, timeout=PATIENCE_S)

    def answers(self):
        try:
            with self.client() as http:
                return http.get("/healthz").is_success
        except (OSError, httpx2.TransportError):
            return False

    def log(self):
        return (self.folder / "log").read_text()


@contextmanager
def run_proxy(folder, *, port, api_port, containers):
    """For `localhost`, Caddy signs a certificate itself and asks no authority."""
    folder.mkdir()
    proxy = Proxy(f"https://localhost:{port}", free_port(), free_port(), containers, folder)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Names) as names:
        names.addresses = containers
        threading.Thread(target=names.serve_forever, args=[0.1], daemon=True).start()
        places = {
            "8443": port,
            "8080": proxy.http_port,
            "8081": proxy.health_port,
            "admin off": "admin off\ndefault_bind 127.0.0.1",
            "api 8000 {": f"api.test. {api_port} {{\nresolvers tcp/127.0.0.1:{names.server_address[1]}",
        }
        config = adapted(compose.moved(CADDYFILE.read_text(), places), folder)
        listening = [
            address for each in config["apps"]["http"]["servers"].values() for address in each["listen"]
        ]
        assert config["admin"]["disabled"]
        assert all(address.startswith("127.0.0.1:") for address in listening)
        assert config["apps"]["pki"]["certificate_authorities"]["local"]["install_trust"] is False
        (folder / "caddy.json").write_text(json.dumps(config))
        env = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        with (folder / "log").open("wb") as output:
            command = [caddy(), "run", "--config", folder / "caddy.json"]
            process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        try:
            wait_for(lambda: process.poll() is not None or proxy.answers(), "the proxy", explain=proxy.log)
            assert process.returncode is None, proxy.log()
            yield proxy
        finally:
            process.kill()
            process.wait()
            names.shutdown()


class _Names(socketserver.StreamRequestHandler):
    """Every name has the containers' IPv4 addresses (RFC 1035, sections 4.1 and 4.2.2)."""

    def handle(self):
        query = self.rfile.read(int.from_bytes(self.rfile.read(2)))
        question = query[12 : query.index(0, 12) + 5]
        addresses = list(self.server.addresses) if question.endswith(b"\0\1\0\1") else []
        records = (struct.pack("!HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(each) for each in addresses)
        head = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
        answer = head + question + b"".join(records)
        self.wfile.write(len(answer).to_bytes(2) + answer)
