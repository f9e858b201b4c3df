"""Readers who send on the clock, whether or not the server keeps up, and as cheaply as Python can."""

import asyncio
import json
import random
import time
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import httptools

from benchmarks.load_chunks import ANSWERS, IMAGE_ID, LONGEST_S, SHORTEST_S, recording

AT_ONCE = 4  # chunks, as in the page
PATIENCE_S = 60
_IDLE_S = 60  # a browser sends again if the server closes an idle connection; this avoids the race
_HEADERS = (
    "Host: 127.0.0.1:{port}\r\nConnection: keep-alive\r\n"
    'sec-ch-ua-platform: "Windows"\r\nsec-ch-ua: "Chromium";v="156", "Not_A Brand";v="24"\r\n'
    "User-Agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/156.0.0.0 Safari/537.36\r\nsec-ch-ua-mobile: ?0\r\nAccept: */*\r\n"
    "Origin: http://127.0.0.1:{port}\r\nSec-Fetch-Site: same-origin\r\nSec-Fetch-Mode: cors\r\n"
    "Sec-Fetch-Dest: empty\r\nReferer: http://127.0.0.1:{port}/read\r\n"
    "Accept-Encoding: gzip, deflate, br, zstd\r\nAccept-Language: en-GB,en;q=0.9\r\n{login}\r\n"
)


@dataclass
class Tally:
    """Of the requests that have ended. A chunk's time runs from when it was due, not from when it left."""

    times_s: dict = field(default_factory=lambda: defaultdict(list))
    errors: Counter = field(default_factory=Counter)
    received_bytes: int = 0
    unacknowledged: int = 0

    @property
    def requests(self):
        return sum(map(len, self.times_s.values()))


class _Connection(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self._parser, self._reply = transport, httptools.HttpResponseParser(self), None

    def connection_lost(self, _error):
        if self._reply and not self._reply.done():
            self._reply.set_result(("no answer", b""))

    def send(self, request):
        self._reply, self._body, self.size = asyncio.get_running_loop().create_future(), [], 0
        self.transport.write(request)
        return self._reply

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_body(self, piece):
        self.size += len(piece)
        if self.size < 100_000:  # a frame is only counted
            self._body.append(piece)

    def on_message_complete(self):
        self.used_at = time.monotonic()
        self._reply.set_result((self._parser.get_status_code(), b"".join(self._body)))


class Browser:
    def __init__(self, port, login):
        self._port, self._headers, self._idle = port, _HEADERS.format(port=port, login=login), []
        self.tally = Tally()

    async def ask(self, what, method, path, body=b"", *, due=None):
        """The reply's body, or None if it was not a success."""
        due, kind = due or time.monotonic(), "octet-stream" if isinstance(body, bytes) else "json"
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}"
        head += f"Content-Type: application/{kind}\r\nContent-Length: {len(body)}\r\n\r\n"
        connection = await self._connection()
        giving_up = asyncio.get_running_loop().call_later(PATIENCE_S, connection.transport.abort)
        status, reply = await connection.send(head.encode() + body)
        giving_up.cancel()
        self.tally.times_s[what].append(time.monotonic() - due)
        self.tally.received_bytes += connection.size
        if status not in (200, 204):
            self.tally.errors[f"{what}: {status} {reply[:100].decode(errors='replace')}"] += 1
            connection.transport.close()
            return None
        self._idle.append(connection)
        return reply

    async def _connection(self):
        while self._idle:
            connection = self._idle.pop()
            if connection.used_at > time.monotonic() - _IDLE_S and not connection.transport.is_closing():
                return connection
            connection.transport.close()
        return (await asyncio.get_running_loop().create_connection(_Connection, "127.0.0.1", self._port))[1]


class Sender(Browser):
    """Sends a chunk a second, and nothing else."""

    def __init__(self, port, login):
        super().__init__(port, login)
        self._random, self._turns = random.Random(login), asyncio.Semaphore(AT_ONCE)
        self._path, self._image_id = f"/api/v1/reads/{'0' * 32}/takes/{'0' * 32}/chunks", IMAGE_ID
        self._seq, self._unsent = self._random.randrange(SHORTEST_S), set()

    async def run(self, until):
        async with asyncio.TaskGroup() as self._tasks:
            due = time.monotonic() + self._random.random()
            while due < until:
                await asyncio.sleep(due - time.monotonic())
                await self._second(due)
                due += 1

    async def _second(self, due):
        self._send(due)

    def _send(self, due):
        async def send(path, body):
            async with self._turns:
                await self.ask("chunk", "PUT", path, body, due=due)
            self.tally.unacknowledged -= 1

        body = recording()[self._seq % LONGEST_S].replace(IMAGE_ID.encode(), self._image_id.encode())
        self._unsent.add(task := self._tasks.create_task(send(f"{self._path}/{self._seq}", body)))
        task.add_done_callback(self._unsent.discard)
        self._seq += 1
        self.tally.unacknowledged += 1


class Reader(Sender):
    """Reads case after case with no rest: claims one, reserves the next, records, and submits."""

    def __init__(self, port, login, project_id):
        super().__init__(port, login)
        self._project_id, self.fetches_images = project_id, False

    async def catch_up(self):
        """To some moment of a read, as if they had been reading for hours. A long read is the likelier."""
        lengths_s = range(SHORTEST_S, LONGEST_S + 1)
        async with asyncio.TaskGroup() as self._tasks:
            await self._begin([], *self._random.choices(lengths_s, lengths_s))
            for _ in range(self._random.randrange(self._length_s)):
                self._send(None)

    async def _second(self, due):
        self._send(due)
        if self._seq == self._length_s:
            self._tasks.create_task(self._submit(self._read_id, {self._take_id: self._seq}, self._unsent))
            await self._begin([self._read_id], self._random.randint(SHORTEST_S, LONGEST_S))

    async def _begin(self, finished, length_s):
        path, reply = f"/api/ui/projects/{self._project_id}/next", None
        while not (reply := await self.ask("next case", "POST", path, {"finished": finished})):
            await asyncio.sleep(1)
        task = json.loads(reply)["task"]
        self._read_id, self._take_id, self._image_id = (
            task["read_id"],
            uuid.uuid4().hex,
            task["images"][0]["id"],
        )
        self._path = f"/api/v1/reads/{self._read_id}/takes/{self._take_id}/chunks"
        self._seq, self._length_s, self._unsent = 0, length_s, set()
        self._tasks.create_task(self._reserve(self._read_id, finished))

    async def _reserve(self, read_id, finished):
        reply = await self.ask("reserve", "POST", f"/api/ui/reads/{read_id}/upcoming", {"finished": finished})
        if reply and self.fetches_images:
            case = json.loads(reply)["images"]
            for image in case["images"]:
                frame = f"/api/ui/reads/{case['read_id']}/images/{image['id']}/frames/1"
                await self.ask("image", "GET", f"{frame}?revision={image['revision']}")

    async def _submit(self, read_id, takes, unsent):
        await asyncio.gather(*unsent)
        submission = {"takes": takes, "answers": ANSWERS, "language": "en"}
        await self.ask("submit", "PUT", f"/api/v1/reads/{read_id}/submission", submission)
