"""`serve`: the app, and with no broker the worker beside it."""

import errno
import signal
import socket
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from readtrace.cli.output import err
from readtrace.core.errors import UnavailableError
from readtrace.core.logs import configure_logs
from readtrace.core.settings import Settings, load_settings

if TYPE_CHECKING:
    from readtrace.core.installation import Installation

DEFAULT_PORT = 8000
LOOPBACK = "127.0.0.1"

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")]


def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on, behind an HTTPS proxy.")] = LOOPBACK,
    metrics_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Serve Prometheus metrics on this port too.")
    ] = None,
) -> None:
    """Run the app. Without READTRACE_BROKER_URL it runs the jobs too."""
    from readtrace.core.installation import open_installation

    settings = load_settings()
    check_own_worker(settings)
    with listen(host, port) as listener, open_installation(settings) as installation:
        if host != LOOPBACK and not (settings.public_url or "").startswith("https:"):
            err.print(
                "Browsers allow the microphone only on localhost or over HTTPS. For readers on other "
                "machines, put an HTTPS proxy in front and set READTRACE_PUBLIC_URL to its address."
            )
        if metrics_port is not None:
            _serve_metrics(installation, host, metrics_port)
        err.print(f"readtrace is at {base_url(settings, listener.getsockname()[1])}. Ctrl+C stops it.")
        run_server(installation, listener)


def check_own_worker(settings: Settings) -> None:
    """In the child that runs the jobs, a mistake would be one line in a log while reads pile up."""
    if not settings.broker_url:
        from readtrace_worker.models.store import check_speech_settings

        check_speech_settings(settings)


def listen(host: str, port: int) -> socket.socket:
    """Taken before anything slow is done, so that a port in use is reported at once."""
    try:
        return socket.create_server((host, port), backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UnavailableError(
                f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            ) from None
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def base_url(settings: Settings, port: int) -> str:
    return (settings.public_url or f"http://{LOOPBACK}:{port}").rstrip("/")


def run_server(installation: "Installation", listener: socket.socket) -> None:
    from readtrace.api.server import Server
    from readtrace_worker.embedded import embedded_worker

    configure_logs()
    settings, server = installation.settings, Server(installation)
    # uvicorn raises the signal again once it has stopped; this lets the worker be stopped as well.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), nullcontext() if settings.broker_url else embedded_worker(settings):
        server.run(sockets=[listener])


def migrate() -> None:
    """Create or upgrade the database, as every other command does when it starts."""
    from readtrace.core.installation import open_installation

    with open_installation(load_settings()):
        err.print("The database is up to date.")


def _serve_metrics(installation: "Installation", host: str, port: int) -> None:
    """On a port of their own, so that no proxy in front of the app can publish them by mistake."""
    from prometheus_client import start_http_server

    from readtrace.api.metrics import metrics_registry

    try:
        start_http_server(port, host, metrics_registry(installation.db))
    except OSError as error:
        raise UnavailableError(f"Cannot serve the metrics on port {port}: {error.strerror}.") from None
