"""A whole cohort reading at once against one `readtrace serve`, and against an empty FastAPI route.

uv run python -m benchmarks.load [sqlite] [postgres] [--parts steady busy stalls most] [--readers N]
"""

import argparse
import asyncio
import gc
import resource
import sys
import time
from dataclasses import dataclass
from itertools import takewhile
from tempfile import TemporaryDirectory

import numpy as np
import uvloop

from benchmarks import load_site
from benchmarks.load_chunks import recording
from benchmarks.load_readers import Reader, Sender, Tally
from readtrace.jobs.models import JobKind, JobState

MOST_RATIO = 5
HELD_P99_S = 1  # by then the next chunk is due
GROWING_SHARE, GROWING_S = 0.05, 2
BASELINE_S, SEARCH_S = 10, 20
FEWER, SEARCH = (0.6, 0.8), (1.2, 1.5, 2, 3, 4, 6)  # times --readers


@dataclass
class Trial:
    readers: int
    seconds: int
    tally: Tally
    cpu_s: dict
    backlog: np.ndarray  # a row each second: chunks not acknowledged, reads not sealed, jobs not ended

    def percentile_s(self, percent, what="chunk"):
        return np.percentile(self.tally.times_s[what], percent)

    @property
    def api_ms(self):
        return self.cpu_s["API"] / self.tally.requests * 1000

    def grows(self, column):
        """Along a fitted line, by more than a twentieth of what arrived, and more than two seconds' worth."""
        submitted = len(self.tally.times_s["submit"]) / self.seconds
        arriving = (self.readers, submitted, 3 * submitted)[column]
        slope, _ = np.polyfit(range(self.seconds), self.backlog[:, column], 1)
        return slope > arriving * max(GROWING_SHARE, GROWING_S / self.seconds)

    @property
    def acknowledges(self):
        return not self.tally.errors and not self.grows(0) and self.percentile_s(99) < HELD_P99_S

    @property
    def holds(self):
        return self.acknowledges and not self.grows(1) and not self.grows(2)


async def drive(readers, seconds, cpu_s, each_second=lambda: (0, 0)):
    tally, backlog = Tally(), []
    for reader in readers:
        reader.tally = tally
    gc.freeze()  # a collection here would be counted against the server
    before, until = cpu_s(), time.monotonic() + seconds
    async with asyncio.TaskGroup() as tasks:
        for reader in readers:
            tasks.create_task(reader.run(until))
        for left in reversed(range(seconds)):
            await asyncio.sleep(until - left - time.monotonic())
            backlog.append((tally.unacknowledged, *await asyncio.to_thread(each_second)))
    used = {name: after - before[name] for name, after in cpu_s().items()}
    return Trial(len(readers), seconds, tally, used, np.array(backlog))


async def empty_route(stack, readers):
    senders = [
        Sender(stack.port, f"Cookie: readtrace_login={number:043}\r\nreadtrace-user: {number:032}")
        for number in range(readers)
    ]
    for seconds in (1, BASELINE_S):
        trial = await drive(senders, seconds, lambda: {"API": load_site.cpu_s(stack.server.pid)})
    assert not trial.tally.errors, trial.tally.errors
    print(f"Empty route: {trial.api_ms:.3f} ms of CPU a request, p99 {trial.percentile_s(99) * 1000:.0f} ms")
    return trial.api_ms


class Crowd:
    def __init__(self, served):
        self._served, self._readers = served, []

    async def grow(self, count):
        """They sign in, and all at once ask for a case and send what they have recorded of it."""
        served, tally = self._served, Tally()
        port, project_id = served.stack.port, served.project.project_id
        new = [Reader(port, served.login(number), project_id) for number in range(len(self._readers), count)]
        self._readers += new
        for reader in new:
            reader.tally = tally
        started = time.monotonic()
        await asyncio.gather(*(reader.catch_up() for reader in new))
        print(
            f"\n{len(new)} join at once: all have a case after {max(tally.times_s['next case']):.1f} s, "
            f"and {len(tally.times_s['chunk']):,} chunks are in after {time.monotonic() - started:.1f} s"
        )
        assert not tally.errors, tally.errors

    async def read(self, title, seconds, *, busy=False):
        served = self._served

        def each_second():
            if busy:
                served.keep_releasing()
            return served.waiting()

        for reader in self._readers:
            reader.fetches_images = busy
        trial = await drive(self._readers, seconds, served.cpu_s, each_second)
        if failed := served.count_jobs(JobState.FAILED, *JobKind):
            trial.tally.errors["jobs failed"] = failed
        describe(title, trial)
        return trial

    def let_the_worker_finish(self):
        self._served.stack.wait_for(lambda: not any(self._served.waiting()), "the worker")


def describe(title, trial):
    tally = trial.tally
    print(f"\n{title}: {trial.readers} readers for {trial.seconds} s")
    for what, times_s in tally.times_s.items():
        if times_s:
            p50, p99, most = (trial.percentile_s(percent, what) * 1000 for percent in (50, 99, 100))
            print(
                f"  {what:10}{len(times_s):7,}   p50 {p50:5.0f} ms   p99 {p99:5.0f} ms   most {most:5.0f} ms"
            )
    cores = ", ".join(f"{name} {used / trial.seconds:.2f}" for name, used in trial.cpu_s.items() if used)
    print(f"  cores: {cores}; {trial.api_ms:.3f} ms of the API's a request")
    print(
        f"  served {tally.received_bytes / trial.seconds / 1e6:.1f} MB/s; errors: {dict(tally.errors) or 0}"
    )
    for column, name in enumerate(["chunks waiting", "reads to seal", "jobs waiting"]):
        course = " ".join(f"{part.mean():4.0f}" for part in np.array_split(trial.backlog[:, column], 6))
        print(f"  {name:15}{course}   {'GROWING' if trial.grows(column) else 'level'}", flush=True)


async def measure(served, empty, options):
    """What was missed."""
    crowd, missed, trials = Crowd(served), [], []
    for times in FEWER if "most" in options.parts else ():
        await crowd.grow(round(times * options.readers))
        trials.append(await crowd.read("Searching", SEARCH_S))
    await crowd.grow(options.readers)
    if "steady" in options.parts:
        before_ms = await empty_route(empty, options.readers)
        trials.append(steady := await crowd.read("Steady", options.seconds))
        crowd.let_the_worker_finish()
        ratio = steady.api_ms / np.mean([before_ms, await empty_route(empty, options.readers)])
        print(f"CPU a request, against the empty route: {ratio:.2f} (target {MOST_RATIO})")
        missed += ["CPU a request"] * bool(ratio > MOST_RATIO) + ["holding the readers"] * (not steady.holds)
    if "busy" in options.parts:
        busy = await crowd.read("With images and a release", max(options.seconds // 2, 6), busy=True)
        missed += ["acknowledging beside images and a release"] * (not busy.acknowledges)
        served.stack.wait_for(lambda: not served.count_jobs(JobState.RUNNING, JobKind.RELEASE), "the release")
        crowd.let_the_worker_finish()
    if "stalls" in options.parts:
        for title, act in served.long_writes().items():
            acting = asyncio.create_task(asyncio.to_thread(act))
            await crowd.read(title, SEARCH_S)
            await acting
            crowd.let_the_worker_finish()
    if "most" in options.parts:
        for times in SEARCH:
            await crowd.grow(round(times * options.readers))
            trials.append(await crowd.read("Searching", SEARCH_S))
            if not trials[-1].acknowledges:
                break
        held = max((trial.readers for trial in takewhile(lambda trial: trial.holds, trials)), default=0)
        acknowledged = max((trial.readers for trial in trials if trial.acknowledges), default=0)
        print(f"\nThe most readers held: {held}; with sealing left to catch up later: {acknowledged}")
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("databases", nargs="*", default=["sqlite", "postgres"], metavar="sqlite|postgres")
    parts = ["steady", "busy", "most"]
    parser.add_argument("--parts", nargs="+", choices=[*parts, "stalls"], default=parts)
    parser.add_argument("--readers", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--cases", type=int, default=50_000, help="with twice as many reads made already")
    parser.add_argument("--released", type=int, default=4_000, help="the reads in the release")
    options = parser.parse_args()
    if set(options.databases) - {"sqlite", "postgres"}:
        parser.error("the databases are sqlite and postgres")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    sizes = [len(chunk) for chunk in recording()]
    print(f"A chunk has {np.mean(sizes):,.0f} bytes on average, from {min(sizes):,} to {max(sizes):,}")

    missed = []
    with TemporaryDirectory() as scratch, load_site.baseline() as empty:
        for database in options.databases:
            print(f"\n== {database} ==", flush=True)
            with load_site.served(
                database,
                cases=options.cases,
                readers=round(options.readers * SEARCH[-1]) if "most" in options.parts else options.readers,
                earlier_reads=options.released * ("busy" in options.parts),
                scratch=scratch,
            ) as served:
                missed += [f"{what} on {database}" for what in uvloop.run(measure(served, empty, options))]
    if missed:
        sys.exit("Missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
