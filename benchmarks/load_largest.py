"""The time and memory that sealing takes, for a usual long read and for one near every limit at once.

uv run python -m benchmarks.load_largest
"""

import json
import struct
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.load_chunks import IMAGE_ID, recording
from benchmarks.releasing import apart
from readtrace.core.installation import open_installation
from readtrace.core.settings import Settings
from readtrace.jobs import queue
from readtrace.jobs.models import Queue
from readtrace.reads.chunk import MAX_READ_S, SAMPLE_RATE
from readtrace.reads.limits import MAX_ENTRIES
from readtrace.reads.models import Read
from readtrace.reads.uploads import store_chunk
from readtrace_worker.handlers import Handlers

TAKE_ID = "e" * 32
PAGES_LONGEST_S = 100 * 60


def usual(second):
    """The load's chunks, over and over."""
    body = recording()[second % len(recording())]
    audio_at = 4 + int.from_bytes(body[:4], "little")
    header, later_s = json.loads(body[4:audio_at]), second - second % len(recording())
    header["audio_start"] += later_s * SAMPLE_RATE
    header["anchors"] = [[at + later_s * SAMPLE_RATE, ms + later_s * 1000] for at, ms in header["anchors"]]
    header["pointer"] = [[ms + later_s * 1000, *rest] for ms, *rest in header["pointer"]]
    for each in header["views"] + header["events"]:
        each["at_ms"] += later_s * 1000
    return header, body[audio_at:]


def largest(second):
    """PCM of noise, a mouse and a tracker of 1,000 Hz that never rest, and all the views that are allowed."""
    from tests.support.chunks import calibration, view

    header, audio = usual(second)
    start_ms, views = header["take"]["started_ms"] + second * 1000, MAX_ENTRIES // MAX_READ_S - 11
    places = [(start_ms + ms, 400.25 + (ms * second) % 997, 300.5 + ms / 2) for ms in range(1000)]
    header["take"]["codec"] = "pcm16"
    header |= {
        "packets": [],
        "pointer": [[*place, 0, "mouse"] for place in places],
        "gaze": [[*place, 3.5] for place in places],
        "calibrations": [calibration(start_ms)] * (second == 0),
        "views": [view(start_ms + at * 1000 / views, IMAGE_ID, frame=at) for at in range(views)],
    }
    return header, (audio * 20)[: 2 * SAMPLE_RATE]


def run_jobs(settings):
    with open_installation(settings) as installation:
        started = time.process_time()
        while job_id := queue.next_due(installation.db, Queue.DEFAULT):
            Handlers(installation).run(job_id)
        assert not queue.has_unfinished(installation.db, [Queue.DEFAULT])
    peak_kb = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return time.process_time() - started, peak_kb / 1e6


def main():
    from readtrace.api.app import create_app
    from tests.support.site import Site

    for make, seconds in ((usual, PAGES_LONGEST_S), (largest, MAX_READ_S)):
        with TemporaryDirectory() as folder:
            settings, size = Settings(data_dir=Path(folder, "data"), database_url=None), 0
            with open_installation(settings) as installation:
                site = Site(installation, create_app(installation))
                read_id, image_id = site.open_read()
                for seq in range(seconds):
                    header, audio = make(seq)
                    text = json.dumps(header, separators=(",", ":")).replace(IMAGE_ID, image_id).encode()
                    body = struct.pack("<I", len(text)) + text + audio
                    store_chunk(site.db, read_id, take_id=TAKE_ID, seq=seq, body=body)
                    size += len(body)
                site.lead.submit(read_id, {TAKE_ID: seconds}).raise_for_status()
                cpu_s, peak_gb = apart(run_jobs, settings)
                assert site.all(Read)[0].duration_s >= seconds
        print(
            f"{make.__name__}: {size / 1e6:.0f} MB of chunks, {cpu_s:.0f} s of CPU, {peak_gb:.2f} GB",
            flush=True,
        )


if __name__ == "__main__":
    main()
