"""What the page sends in a read: Opus of a person's speech, with the pointer, views, anchors and events."""

import json
import struct
from functools import cache

import numpy as np

from tests.support.chunks import PACKET, RATE, TIME_ORIGIN_MS, opus_packets, recorded, view
from tests.support.shared import shared_path
from tests.support.site import CHEST_XRAY

SHORTEST_S, LONGEST_S = 60, 180
MOUSE_HZ, SCREEN_HZ = 125, 60
IMAGE_ID = "f" * 32  # replaced by the case's
FINDINGS = [field.id for field in CHEST_XRAY.protocol.form if field.type == "finding"][1:]
ANSWERS = dict.fromkeys(FINDINGS, "absent") | {"image_quality": "adequate"}

_STARTED_MS = 600_000.0
_PACKETS_A_SECOND = RATE // PACKET


@cache
def recording():
    """A chunk for each second of the longest read. A shorter read is the start of it."""
    speech = recorded(shared_path("narratives/0_1.webm"))
    packets, rng = opus_packets(np.resize(speech, LONGEST_S * RATE)), np.random.default_rng(0)
    stops_s = np.arange(0, LONGEST_S + 2, 1.3)
    places = rng.normal((960, 540), 200, (len(stops_s), 2))
    chunks = []
    for second in range(LONGEST_S):
        own = packets[second * _PACKETS_A_SECOND :][:_PACKETS_A_SECOND]
        samples = second * RATE + np.arange(1, 11) * RATE // 10
        drags = second % 30 == 10  # the window, which redraws the view at the screen's rate
        moves_s = second + np.arange(MOUSE_HZ if drags or rng.random() < 0.5 else 0) / MOUSE_HZ
        xs, ys = ((np.interp(moves_s, stops_s, each) * 256).round() / 256 for each in places.T)
        drawn_s = second + np.arange(SCREEN_HZ if drags else second == 0) / SCREEN_HZ
        header = {
            "format": 1,
            "take": {
                "index": 0,
                "started_ms": _STARTED_MS,
                "time_origin_ms": TIME_ORIGIN_MS,
                "codec": "opus",
                "input_latency_ms": 10,
            },
            "audio_start": second * RATE,
            "packets": [len(packet) for packet in own],
            "anchors": list(
                zip(samples.tolist(), _ms(samples / RATE + rng.exponential(0.002, 10)), strict=True)
            ),
            "mutes": [],
            "pointer": [[*each, 2 * drags, "mouse"] for each in zip(_ms(moves_s), xs, ys, strict=True)],
            "views": [_view(at_ms, rng) for at_ms in _ms(drawn_s)],
            "events": [_event(second)] if second % 8 == 0 else [],
        }
        text = json.dumps(header, separators=(",", ":")).encode()
        chunks.append(struct.pack("<I", len(text)) + text + b"".join(own))
    return chunks


def _ms(seconds):
    """Chromium's clock has steps of 0.1 ms, and prints most of them with 16 digits."""
    return ((np.round(_STARTED_MS + np.asarray(seconds) * 1000, 1) + 1e8) - 1e8).tolist()


def _view(at_ms, rng):
    step, window = 2500 / 1080, rng.uniform(1500, 4096)
    to_image = (step, 0, 0, step, 1024 - 960 * step, 0)
    shown = {"window_center": window / 2, "window_width": window}
    return view(at_ms, IMAGE_ID, rect=(0, 0, 1920, 1080), to_image=to_image, **shown)


def _event(second):
    (at_ms,) = _ms([second])
    if second == 0:
        return {"at_ms": at_ms, "kind": "start", "data": {"stage": CHEST_XRAY.protocol.stages[0].id}}
    answer = {"field": FINDINGS[second % len(FINDINGS)], "value": "absent"}
    return {"at_ms": at_ms, "kind": "answer", "data": answer}
