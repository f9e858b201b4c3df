"""What the tests of running processes share."""

import json
import socket
from contextlib import contextmanager

import httpx2
from prometheus_client.parser import text_string_to_metric_families

from tests.support.services import PATIENCE_S


def entries(log, **wanted):
    found = (json.loads(line) for line in log.split("\n")[:-1] if line.startswith("{"))
    return [entry for entry in found if entry.items() >= wanted.items()]


def samples(text):
    """By name, followed by the values of its labels."""
    every = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join([each.name, *dict(sorted(each.labels.items())).values()]): each.value for each in every}


def get(url, **options):
    """None if nothing listens."""
    try:
        return httpx2.get(
            url, trust_env=False, verify=False, timeout=PATIENCE_S, **options
        )  # no TLS to set up
    except httpx2.TransportError:
        return None


@contextmanager
def half_sent(address, cookie, read_id, take):
    """A chunk of which the server has begun to read the body. The function sends the rest, for its status."""
    (body,) = take.chunks()
    head = (
        f"PUT /api/v1/reads/{read_id}/takes/{take.id}/chunks/0 HTTP/1.1\r\nhost: localhost\r\n"
        f"cookie: {cookie}\r\ncontent-type: application/octet-stream\r\n"
        f"content-length: {len(body)}\r\nexpect: 100-continue\r\n\r\n"
    )
    with socket.create_connection(address, PATIENCE_S) as connection, connection.makefile("rb") as replies:
        connection.sendall(head.encode())
        assert replies.readline() + replies.readline() == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(body[:100])

        def finish():
            connection.sendall(body[100:])
            return int(replies.readline().split()[1])

        yield finish


def cookie_of(person):
    return "; ".join(f"{name}={value}" for name, value in person.http.cookies.items())
