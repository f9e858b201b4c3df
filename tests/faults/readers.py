"""Simulated readers. Each has an outbox like the page's, and its own ledger of what was acknowledged."""

import hashlib
import json
import threading
import time
import zlib
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from tests.faults.network import Request
from tests.support.chunks import PACKET, RATE, Take, pack, spoken
from tests.support.voice import phrases

AT_ONCE, RETRY_S = 4, 0.5
POINTER_HZ = 60
REORDERED, EARLY = "chunks sent out of order", "submission ahead of its chunks"


@dataclass
class TakeEntry:
    id: str
    samples: int
    audio_sha256: str | None  # None for Opus, which is lossy
    pointer: np.ndarray  # rows of event time, x and y
    chunks: int
    acknowledged: dict[int, int] = field(default_factory=dict)  # each chunk's CRC-32


@dataclass
class ReadEntry:
    id: str
    image_id: str
    keywords: tuple[str, ...]  # of what was said, if anything
    takes: list[TakeEntry]
    is_submitted: bool = False


@dataclass
class _Draft:
    entry: ReadEntry
    unrecorded: list
    unsent: list = field(default_factory=list)


class Reader(threading.Thread):
    """It records up to `allowed_s` seconds in all. After `finish` it ends its read and empties its outbox."""

    def __init__(self, network, random, *, project_id, read_s, speaks_every, number):
        super().__init__(daemon=True)
        self.network, self.ledger, self.allowed_s, self.crash = network, [], 0, None
        self._random, self._project_id, self._read_s = random, project_id, read_s
        self._speaks_every, self._number = speaks_every, number
        self._drafts, self._recorded_s, self._is_finishing, self._is_abandoned = [], 0, False, False

    def finish(self):
        self._is_finishing = True

    def abandon(self):
        self._is_abandoned = True

    def run(self):
        try:
            while (self._drafts or not self._is_finishing) and not self._is_abandoned:
                self.record()
                time.sleep(self._send_some())
            self.network.deliver_delayed()
        except Exception as error:
            self.crash = error
            raise

    def record(self):
        draft = next((each for each in self._drafts if each.unrecorded), None)
        if not draft and not self._is_finishing and self._recorded_s < self.allowed_s:
            draft = self._claim()
        while draft and draft.unrecorded and (self._is_finishing or self._recorded_s < self.allowed_s):
            draft.unsent.append(draft.unrecorded.pop(0))
            self._recorded_s += 1

    def _claim(self):
        finished = json.dumps({"finished": [draft.entry.id for draft in self._drafts]}).encode()
        reply = self.network.ask(Request("POST", f"/api/ui/projects/{self._project_id}/next", finished))
        if not reply or reply.status != 200 or not (task := reply.json()["task"]):
            time.sleep(RETRY_S)
            return None
        read_id, image_id = task["read_id"], task["images"][0]["id"]
        self.network.ask(Request("GET", f"/api/ui/reads/{read_id}/images/{image_id}/frames/1"))
        speaks = (self._number + len(self.ledger)) % self._speaks_every == 0
        keywords, takes = _dictate(self._random, image_id, self._random.randint(*self._read_s), speaks=speaks)
        entry, chunks = ReadEntry(read_id, image_id, keywords, []), []
        for take in takes:
            parts = take.parts()
            entry.takes.append(_entry_of(take, parts))
            chunks += [(entry.takes[-1], seq, pack(*part)) for seq, part in enumerate(parts)]
        self.ledger.append(entry)
        self._drafts.append(_Draft(entry, chunks))
        return self._drafts[-1]

    def _send_some(self):
        """How long to wait. A part leaves the outbox only on a 204."""
        sent = []
        for draft in list(self._drafts):
            batch = draft.unsent[:AT_ONCE]
            if len(batch) > 1:
                self.network.note(REORDERED)
                batch = self._random.sample(batch[1:], len(batch) - 1) + batch[:1]
            is_early = bool(batch) and not draft.unrecorded and self._random.random() < 0.5
            if is_early:
                self.network.note(EARLY)
            if is_early or not (batch or draft.unrecorded):
                sent.append(self._submit(draft, is_early=is_early))
            sent += [self._upload(draft, *chunk) for chunk in batch]
        return 0 if any(sent) else RETRY_S if sent else 0.1

    def _upload(self, draft, take, seq, body):
        path = f"/api/v1/reads/{draft.entry.id}/takes/{take.id}/chunks/{seq}"
        if is_taken := self._put(Request("PUT", path, body, "application/octet-stream")):
            take.acknowledged[seq] = zlib.crc32(body)
            draft.unsent = [chunk for chunk in draft.unsent if chunk[2] is not body]
        return is_taken

    def _submit(self, draft, *, is_early):
        body = json.dumps({"takes": {take.id: take.chunks for take in draft.entry.takes}, "language": "en"})
        path = f"/api/v1/reads/{draft.entry.id}/submission"
        if is_taken := self._put(Request("PUT", path, body.encode(), may_conflict=is_early)):
            draft.entry.is_submitted = True
            self._drafts.remove(draft)
        return is_taken

    def _put(self, request):
        reply = self.network.ask(request)
        return reply is not None and reply.status == 204


def _dictate(random, image_id, seconds, *, speaks):
    """One or two takes of faint noise that no other take has. Speech, if any, is a take of its own."""
    numbers, keywords = np.random.default_rng(random.getrandbits(64)), ()
    lengths = random.choice([[seconds], [seconds], [seconds - seconds // 2, seconds // 2]])
    sounds = [numbers.integers(-3, 4, length * RATE, np.int16) for length in lengths]
    if speaks:
        keywords, sounds[-1] = _speech()
    takes = []
    for index, samples in enumerate(sounds):
        codec, take_id = random.choice(["opus", "pcm16"]), f"{random.getrandbits(128):032x}"
        take = Take(samples, index, 5000 + index * 600_000, codec, id=take_id)
        take.show(0, image_id)
        places = numbers.integers(0, 600, (len(samples) * POINTER_HZ // RATE, 2)).tolist()
        for tick, (x, y) in enumerate(places):
            take.point((tick + 0.5) / POINTER_HZ, x, y)
        takes.append(take)
    return keywords, takes


@cache
def _speech():
    heart = phrases()[0]
    return heart.keywords, spoken([heart], pause_s=0.5)[0]


def _entry_of(take, parts):
    audio = hashlib.sha256(take.samples.tobytes()).hexdigest() if take.codec == "pcm16" else None
    samples = sum(len(header["packets"]) for header, _ in parts) * PACKET or len(take.samples)
    return TakeEntry(take.id, samples, audio, np.array([row[:3] for row in take.pointer]), len(parts))
