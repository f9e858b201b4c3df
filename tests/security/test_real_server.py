"""One `readtrace serve` under a memory cap, taken past each limit of docs/limits.md over plain sockets."""

import http.client
import json
import re
import resource
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from sqlalchemy import update

from readtrace.reads.models import TakeTally
from tests.support.chunks import Take, pack
from tests.support.services import PATIENCE_S
from tests.support.site import site_of
from tests.support.stack import Stack

MIB = 1024**2
# What is costly to reach is lowered. The clock of the rates stands still, for the sake of a slow machine.
LAUNCH = """
import resource
resource.setrlimit(resource.RLIMIT_NOFILE, (150, 1000))  # fewer than its connections, as is usual
from readtrace.api import intake
from readtrace.api.limits import admission, connection, rates
from readtrace.cli.main import main
admission.MEMBER_AT_ONCE, admission.ADDRESS_AT_ONCE = 500, 1000
connection.PATIENCE_S, connection.MAX_CONNECTIONS = 8, 200
intake.READER_BYTES_AT_ONCE, rates.monotonic = 15_000_000, lambda: 0.0
main()
"""


class Server:
    def __init__(self, stack, site, cleanup):
        self.stack, self.site, self.cleanup = stack, site, cleanup

    def memory(self, kind):
        status = Path(f"/proc/{self.stack.server.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) * 1024

    def connect(self, sent=b""):
        connection = socket.create_connection(("127.0.0.1", self.stack.port), PATIENCE_S)
        self.cleanup.enter_context(connection)
        with suppress(ConnectionError):
            connection.sendall(sent)
        return connection

    def ask(self, line, person=None, body=b"", **headers):
        with self.connect(head(line, person, **{"content_length": len(body)} | headers) + body) as connection:
            return answer(connection)


def head(line, person=None, **headers):
    if person:
        headers["cookie"] = f"readtrace_login={person.http.cookies['readtrace_login']}"
    lines = (f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"{line} HTTP/1.1\r\nhost: 127.0.0.1\r\n{''.join(lines)}\r\n".encode()


def answer(connection):
    """Its status and its sentence, as one text."""
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        wait = f" Retry-After: {response.headers['retry-after']}" if response.status == 429 else ""
        return f"{response.status} {json.loads(response.read() or '{}').get('detail', '')}{wait}".strip()


@pytest.fixture(scope="module")
def server(app, postgres, redis):
    program = [sys.executable, "-c", LAUNCH]
    with (
        Stack("scaled", program=program, postgres=postgres, redis=redis) as stack,
        site_of(stack, app) as site,
        ExitStack() as cleanup,
    ):
        site.add_cases(1, readers=9)
        server = Server(stack.start(worker=False), site, cleanup)
        assert server.ask("GET /api/ui/me", site.lead) == "200"
        at_rest = server.memory("VmRSS")
        cap = server.memory("VmData") + 500 * MIB  # which counts each thread's stack whole
        resource.prlimit(stack.server.pid, resource.RLIMIT_DATA, (cap, cap))
        server.stalled = [
            server.connect(),
            server.connect(b"GET /healthz HTTP/1.1\r\nhost: 127."),
            server.connect(head("POST /api/ui/login/link", content_length=100) + b"{"),
        ]
        yield server
        assert server.memory("VmHWM") - at_rest < 300 * MIB
        assert Reading(server).put(0, Take().chunks()[0]) == "204"
        assert "a request failed" not in stack.log()
        assert "Traceback" not in stack.log()


class Reading:
    def __init__(self, server):
        self.server, self.reader = server, server.site.member()
        self.read_id = self.reader.next_task(server.site.project_id)["read_id"]
        self.header = Take().parts()[0][0]

    def line(self, seq, take="a"):
        return f"PUT /api/v1/reads/{self.read_id}/takes/{take * 32}/chunks/{seq}"

    def put(self, seq, body, take="a"):
        return self.server.ask(self.line(seq, take), self.reader, body)

    def with_text(self, text):
        text = f"{json.dumps(self.header)[:-1]},{text}}}".encode()
        return len(text).to_bytes(4, "little") + text


def many(item, size=2_000_000):
    return ",".join([item] * (size // (len(item) + 1)))


def test_a_body_is_refused_on_its_stated_length_with_none_of_it_sent(server):
    reading = Reading(server)
    chunk, sign_in = reading.line(0), "POST /api/ui/login/password"
    assert [
        server.ask(chunk, reading.reader, content_length=2 * MIB + 1),
        server.ask(chunk, reading.reader, content_length=10**15, expect="100-continue"),
        server.ask(sign_in, content_length=16_385),
        server.ask(chunk, content_length=16_385),
        server.ask(chunk, content_length=16_385, cookie="readtrace_login=made-up"),
    ] == [
        *["413 A request may hold at most 2,097,152 bytes."] * 2,
        "413 A request to sign in may hold at most 16,384 bytes.",
        *["401 Sign in to continue."] * 2,
    ]


@pytest.mark.parametrize(
    ("headers", "begun", "piece", "refusal"),
    [
        (
            {"transfer_encoding": "chunked"},
            b"",
            b"8000\r\n" + bytes(0x8000) + b"\r\n",
            "413 .* 2,097,152 bytes",
        ),
        ({"content_length": 10**12}, b"", bytes(0x8000), "413 .* 2,097,152 bytes"),
        ({"transfer_encoding": "chunked"}, b"0\r\n", b"trailer: x\r\n" * 3000, "431 .* 32,768 bytes"),
        (None, b"GET / HTTP/1.1\r\n", b"header: x\r\n" * 3000, "431 .* 32,768 bytes"),
        (None, b"GET /", b"x" * 0x8000, "431 .* 32,768 bytes"),
    ],
    ids=["chunked", "declared", "trailers", "headers", "address"],
)
def test_an_endless_request_is_refused_and_cut_off(server, headers, begun, piece, refusal):
    start = head("POST /api/ui/me/tokens", server.site.lead, **headers) if headers else b""
    connection, sent = server.connect(start + begun), 0
    with suppress(ConnectionError):
        while sent < 100 * MIB:
            connection.sendall(piece)
            sent += len(piece)
    assert re.match(refusal, answer(connection))
    assert sent < 50 * MIB  # most of it lay in the two sockets' buffers


def test_an_address_and_headers_have_a_size(server):
    assert server.ask(f"GET /healthz?{'x' * 16_375}", other="x" * 16_000) == "200"
    assert server.ask(f"GET /healthz?{'x' * 16_376}") == "414 An address may hold at most 16,384 bytes."
    assert re.match("431 .* 32,768 bytes", server.ask("GET /healthz", other="x" * 32_768))


def test_json_has_a_depth_and_a_number_of_values(server):
    reading = Reading(server)
    line = f"PUT /api/v1/reads/{reading.read_id}/submission"

    def submit(answers):
        body = f'{{"takes": {{}}, "answers": {{"comment": {answers}}}}}'.encode()
        return server.ask(line, reading.reader, body, content_type="application/json")

    assert submit("[" * 1_000_000 + "]" * 1_000_000) == "422 JSON may be nested at most 32 levels deep."
    assert submit(f"[{many('[]')}]") == "413 JSON may hold at most 100,000 values."
    assert submit("9" * 2_000_000) == "422 body: This number is too large, or is not a number."


def test_a_chunk_of_a_million_faults_is_refused_without_describing_them(server):
    reading = Reading(server)
    unknown = [f'"{number:x}":0' for number in range(200_000)]
    for text, refusal in {
        f'"views":[{many("{}")}]': "422 .*views.0.View.at_ms",
        f'"pointer":[{many("0")}]': "422 .*pointer.0",
        f'"views":[{{{",".join(unknown)}}}]': "413 .* 50,000 keys",
        f'"views":[{{{",".join(unknown[:49_000])}}}]': "422 .* in 98,014 places",
        f'"gaze":{"[" * 1_000_000}{"]" * 1_000_000}': "422 .* nested at most 32 levels",
    }.items():
        assert re.match(refusal, reading.put(0, reading.with_text(text)))


def test_a_read_has_a_length_and_a_size(server):
    reading = Reading(server)
    header, first = reading.header, pack(reading.header)
    assert reading.put(0, first) == "204"
    too_long = "413 A read may last at most 120 minutes."
    assert reading.put(1, pack(header | {"audio_start": 115_200_000}, bytes(2))) == too_long
    assert reading.put(0, pack(header | {"audio_start": 115_199_999}, bytes(2)), take="b") == too_long
    assert re.match("422 .* 20000", reading.put(20_000, first))

    # The tally is set to the brink, which would take a gigabyte of uploads.
    for column, most in {"chunks": 20_000, "size_bytes": 1024**3, "entries": 500_000}.items():
        with server.site.db.write() as session:
            tally = dict.fromkeys(("chunks", "size_bytes", "entries"), 1) | {column: most}
            session.execute(update(TakeTally).filter_by(read_id=reading.read_id).values(tally))
        assert re.match(f"413 A read.* at most {most:,} ", reading.put(1, first))
    with server.site.db.write() as session:
        empty = {
            "last_seq": 0,
            "chunks": 1,
            "size_bytes": 1,
            "entries": 0,
            "last_sample": 0,
            "sent_samples": 0,
        }
        session.add_all(TakeTally(read_id=reading.read_id, take_id=f"{n:032x}", **empty) for n in range(999))
    assert reading.put(0, first, take="c") == "413 A read may have at most 1,000 takes."


def test_a_reader_has_so_many_bytes_under_way_and_so_many_in_all(server):
    reading = Reading(server)
    begun = head(reading.line(0), reading.reader, content_length=2 * MIB, expect="100-continue")
    with ExitStack() as under_way:
        for _ in range(8):
            assert b" 100 " in under_way.enter_context(server.connect(begun)).recv(100)
        assert re.match("429 .* 16,777,216 bytes at once. Retry-After: 1", reading.put(0, b"more"))
    server.stack.wait_for(lambda: reading.put(0, b"more").startswith("422"), "the bytes to be let go")

    large = pack(reading.header).ljust(2_000_000 + len(pack(reading.header)) % 2, b"\0")
    replies = [reading.put(0, large) for _ in range(8)]
    assert replies[:7] == ["204"] * 7
    assert re.match("429 A reader may upload 15,000,000 bytes at once", replies[7])


def test_wrong_links_are_throttled(server):
    def guess():
        return server.ask(
            "POST /api/ui/login/link", body=b'{"token": "a guess"}', content_type="application/json"
        )

    assert guess().startswith("401")
    assert any(guess().startswith("429") for _ in range(300))


def flood(server, person):
    """How many requests were answered before the first refusal, and its sentence."""
    connection, batch = server.connect(), head("GET /healthz", person) * 50
    for done in range(0, 1100, 50):
        connection.sendall(batch)
        replies = b""
        while replies.count(b'"}') < 50:
            replies += connection.recv(MIB) or pytest.fail("the connection was closed")
        if b" 429 " in replies:
            assert b"retry-after: 1\r\n" in replies
            return done + replies.count(b" 200 OK"), re.search('"detail":"(.*?)"', replies.decode())[1]
    raise AssertionError("nothing was refused")


def test_a_flood_is_refused_and_costs_nobody_else_at_that_address(server):
    flooding, colleague = server.site.member(), server.site.member()
    answered, refusal = flood(server, flooding)
    assert answered == pytest.approx(500, abs=1)
    assert refusal == "A login or token may make 500 requests at once, then 200 a second."
    answered, refusal = flood(server, None)
    assert 500 < answered <= 1000  # the tests above have made a few
    assert refusal == "An address that is not signed in may make 1,000 requests at once, then 100 a second."
    assert server.ask("GET /api/ui/me", colleague) == "200"


def test_a_request_that_stalls_is_ended(server):
    stalled = "408 The request stalled: less than 1,000 bytes in 8 seconds arrived. Send it again."
    assert [answer(connection) for connection in server.stalled] == [stalled] * 3


def test_connections_have_a_number(server):
    with ExitStack() as crowd:
        for _ in range(200):
            crowd.enter_context(server.connect())
        assert re.match("503 .* 200 connections", answer(crowd.enter_context(server.connect())))
    server.stack.wait_for(lambda: server.ask("GET /healthz", server.site.lead) == "200", "room")
