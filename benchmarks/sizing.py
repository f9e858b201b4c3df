"""What a read takes on disk, each process in memory, and a scrape of the metrics at 100,000 reads."""

import statistics
import time
import uuid
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx2
import psycopg
from prometheus_client import generate_latest

from benchmarks.load_chunks import ANSWERS, IMAGE_ID, recording
from readtrace.api.app import create_app
from readtrace.api.metrics import metrics_registry
from readtrace.jobs import queue
from readtrace.jobs.models import Queue
from readtrace.reads.models import Read
from tests.support.people import Person
from tests.support.services import PATIENCE_S
from tests.support.site import site_of, timed
from tests.support.stack import Stack

READS, MINUTES = 10, 2
SENTENCES = ["The heart is not enlarged and both lungs are clear."] * 25
# Five jobs for each of 100,000 reads, and the chunks of 500 reads under way.
FILLING = """
    INSERT INTO job (id, kind, queue, backlog, subject_id, state, attempt, tries_left, created_at)
    SELECT md5(n::text), 'seal', 'default', false, md5(n::text), 'done', 1, 3, now()
    FROM generate_series(1, 500000) n;
    INSERT INTO chunk (read_id, take_id, seq, body)
    SELECT (SELECT min(id) FROM read), 'made up', n, '' FROM generate_series(1, 60000) n;
    ANALYZE
"""


def memory_mb(process):
    """Proportional set size, so that what a worker's children share counts once."""
    total_kb = 0
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int((folder / "stat").read_text().rpartition(")")[2].split()[2]) == process.pid:
                sizes = dict(line.split()[:2] for line in (folder / "smaps_rollup").read_text().splitlines())
                total_kb += int(sizes["Pss:"])
    return total_kb / 1000


def database_bytes(database):
    database.execute("VACUUM FULL")
    return database.execute("SELECT pg_database_size(current_database())").fetchone()[0]


def scrape_ms(db):
    def once():
        began = time.perf_counter()
        generate_latest(metrics_registry(db))
        return (time.perf_counter() - began) * 1000

    return statistics.median(once() for _ in range(9))


def send_read(site, stack, reader):
    task, take_id = reader.next_task(site.project_id), uuid.uuid4().hex
    read_id, image_id = task["read_id"], task["images"][0]["id"]
    chunks = [chunk.replace(IMAGE_ID.encode(), image_id.encode()) for chunk in recording()[: MINUTES * 60]]
    for seq, chunk in enumerate(chunks):
        reader.put_chunk(read_id, take_id, seq, chunk).raise_for_status()
    reader.submit(read_id, {take_id: len(chunks)}, answers=ANSWERS, language="en").raise_for_status()
    stack.wait_for(lambda: queue.next_due(site.db, Queue.SPEECH), "sealing")
    site.transcribe_as(*timed(SENTENCES))
    return sum(map(len, chunks))


def main():
    with (
        Stack("scaled") as stack,
        site_of(stack, create_app(None)) as site,
        psycopg.connect(stack.env["READTRACE_DATABASE_URL"], autocommit=True) as database,
    ):
        site.add_cases(READS)
        before, empty_ms = database_bytes(database), scrape_ms(site.db)
        worker = stack.start(worker=False).start_service("worker")
        reader = Person(httpx2.Client(base_url=stack.url, trust_env=False, timeout=PATIENCE_S))
        reader.http.cookies.update(dict(site.lead.http.cookies))
        peaks = Counter()
        for _ in range(READS):
            sent = send_read(site, stack, reader)
            peaks |= {"api": memory_mb(stack.server), "default worker": memory_mb(worker)}
        stack.wait_for(lambda: not queue.has_unfinished(site.db, [Queue.DEFAULT]), "the last jobs")
        stack.stop()

        print(f"Uploaded, kB a minute: {sent / MINUTES / 1000:.0f}")
        stored = Counter()
        for read in site.all(Read):
            stored += {name: site.installation.storage.size(file["key"]) for name, file in read.files.items()}
        for name, size in [*stored.most_common(), ("all files", stored.total())]:
            print(f"Stored, kB a minute, {name}: {size / READS / MINUTES / 1000:.0f}")
        print(f"Database, kB a minute: {(database_bytes(database) - before) / READS / MINUTES / 1000:.0f}")
        for name, size in peaks.items():
            print(f"Memory, MB, {name}: {size:.0f}")
        database.execute(FILLING)
        print(f"A scrape, ms: {empty_ms:.0f} when empty, {scrape_ms(site.db):.0f} at 100,000 reads")


if __name__ == "__main__":
    main()
