"""A fault run. Its seed settles the order of the faults and what is dictated; the timing is the machine's."""

import math
import os
import signal
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from random import Random

from readtrace.core.installation import Installation, open_installation
from tests.faults.machines import Embedded, Scaled
from tests.faults.network import Network, Request
from tests.faults.readers import ReadEntry, Reader
from tests.faults.verdict import READERS_A_CASE, audit, crashes, judge
from tests.support.services import PATIENCE_S, is_gone
from tests.support.site import Site


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    faults: int | None = None  # None: one of each kind
    readers: int = 40
    read_s: tuple[int, int] = (15, 60)
    speaks_every: int = 20  # reads
    mishap_rate: float = 0.15  # of requests
    aim_s: float = 1  # how long a fault waits for a job to strike, or to be felt


@dataclass
class Result:
    faults: Counter
    mishaps: Counter
    requests: int
    statuses: Counter
    ledger: list[ReadEntry]
    problems: list[tuple[str, str]]
    installation: Installation
    logs: dict[str, str]


@contextmanager
def fault_run(size, plan, *, app, s3=None, progress=lambda _: None):
    """The result, with the installation still open. `s3` is for the scaled size."""
    with ExitStack() as cleanup:
        seconds = plan.readers * (plan.faults or 10) * 4  # recorded in all, at a generous guess
        machine = Scaled(cleanup, s3) if size == "scaled" else Embedded(cleanup, disk_mb=64 + seconds // 80)
        with open_installation(machine.stack.settings()) as installation:
            app.state.installation = installation
            site = Site(installation, app)
            reads = plan.readers * 2 + seconds * 2 // sum(plan.read_s)
            site.add_cases(reads // READERS_A_CASE, readers=READERS_A_CASE)
            run = Run(machine, plan, site)
        with machine.in_use():
            problems = run.carry_out(progress)
            logs = {service.name: service.log.read_text(errors="replace") for service in machine.services}
        installation = cleanup.enter_context(open_installation(machine.stack.settings()))
        networks = [run.lead, *(reader.network for reader in run.readers)]
        ledger = [entry for reader in run.readers for entry in reader.ledger]
        problems += [("replies", refusal) for network in networks for refusal in network.refusals]
        problems += [("processes", death) for service in machine.services for death in service.deaths]
        problems += crashes("\n".join(logs.values()))
        yield Result(
            faults=run.struck,
            mishaps=sum((network.mishaps for network in networks), Counter()),
            requests=sum(reader.network.requests for reader in run.readers),
            statuses=sum((reader.network.statuses for reader in run.readers), Counter()),
            ledger=ledger,
            problems=[*problems, *judge(installation, ledger), *audit(installation)],
            installation=installation,
            logs=logs,
        )


class Run:
    def __init__(self, machine, plan, site):
        self._machine, self._plan, self._project = machine, plan, f"/api/ui{site.path}"
        self.random, self.struck = Random(plan.seed), Counter()
        self._orphans, self._ticked_at = [], 0
        ports = [api.port for api in machine.apis]

        def network(person, name, ports=ports):
            cookie = "; ".join(f"{name}={value}" for name, value in person.http.cookies.items())
            return Network(ports, cookie, Random(f"{plan.seed} {name}"), mishap_rate=plan.mishap_rate)

        self.lead = network(site.lead, "lead")
        self._probes = {api: network(site.lead, "probe", [api.port]) for api in machine.apis}
        habits = {"project_id": site.project_id, "read_s": plan.read_s, "speaks_every": plan.speaks_every}
        self.readers = [
            Reader(network(site.member(), n), Random(f"{plan.seed} reader {n}"), number=n, **habits)
            for n in range(plan.readers)
        ]

    def carry_out(self, progress):
        """What did not come about in time, if anything."""
        try:
            self.until_up(*self._machine.services)
            for reader in self.readers:
                reader.start()
            for name in self._order():
                self.pass_time(self.random.uniform(0.1, 0.7))
                self._machine.faults[name][1](self)
                self.struck[name] += 1
                progress(f"{self.struck.total()}: {name}")
            for reader in self.readers:
                reader.finish()
            self.until(lambda: not any(each.is_alive() for each in self.readers), "the outboxes to empty")
            self.until_up(*self._machine.services)
            self._until_jobs_end(progress)
            self.until(lambda: all(map(is_gone, self._orphans)), "killed processes' children to end")
        except TimeoutError as error:
            return [("stuck", str(error))]
        finally:
            for reader in self.readers:
                reader.abandon()
        return [("readers", repr(reader.crash)) for reader in self.readers if reader.crash]

    def kill(self, service, *, during=()):
        self.until_up(service)
        self._aim(during)
        self._orphans += service.kill()

    def kill_child(self, service, children, *, during):
        self.until_up(service)
        self._aim(during)
        os.kill(self.random.choice(self.until(children, f"a child of {service.name}")), signal.SIGKILL)

    def crash(self, server, *, felt=lambda: True):
        server.crash()
        self.hold(felt)
        server.start()

    def cut_off_readers(self):
        for is_offline in (True, False):
            for reader in self.readers:
                reader.network.is_offline = is_offline
            self.pass_time(is_offline * self.random.uniform(1, 2))

    def meets_503(self):
        def count():
            return sum(reader.network.statuses[503] for reader in self.readers)

        before = count()
        return lambda: count() > before

    def hold(self, is_felt):
        """Let a fault last."""
        with suppress(TimeoutError):
            self.until(is_felt, "", within_s=self._plan.aim_s, recording_s=8)
        self.pass_time(self.random.uniform(0.2, 1.2))

    def pass_time(self, seconds):
        with suppress(TimeoutError):
            self.until(lambda: False, "", within_s=seconds, recording_s=math.inf)

    def until_up(self, *services):
        self.until(lambda: all(service.was_up for service in services), "a process to start", recording_s=3)

    def until(self, condition, what, *, within_s=PATIENCE_S, recording_s=0):
        """Readers record in real time, but for no more than `recording_s`: a slow machine adds no work."""
        deadline = time.monotonic() + within_s
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Gave up waiting for {what}.")
            if recording_s > 0 and time.monotonic() - self._ticked_at >= 1:
                self._ticked_at, recording_s = time.monotonic(), recording_s - 1
                for reader in self.readers:
                    reader.allowed_s += reader.is_alive()
            self._tend()
            time.sleep(0.1)
        return value

    def _tend(self):
        for service in self._machine.services:
            service.tend()
            if service.port and not service.was_up:
                service.was_up = self._probes[service].is_answered()

    def _order(self):
        """From shuffled decks, so that no kind is left out or comes in a long streak."""
        faults, order = self._machine.faults, []
        if self._plan.faults is None:
            return self.random.sample(list(faults), len(faults))
        deck = [name for name, (copies, _) in faults.items() for _ in range(copies)]
        while len(order) < self._plan.faults:
            order += self.random.sample(deck, len(deck))
        return order[: self._plan.faults]

    def _jobs(self):
        """By kind and state, as the lead sees them. None if the server does not say."""
        reply = self.lead.plainly(Request("GET", f"{self._project}/job-counts"))
        if reply and reply.status == 200:
            return Counter({(row["kind"], row["state"]): row["jobs"] for row in reply.json()})
        return None

    def _aim(self, kinds):
        def is_running():
            return not kinds or any((self._jobs() or Counter())[kind, "running"] for kind in kinds)

        if "transcribe" in kinds and not self.struck:  # one strike at least is sure to hit
            self.until(self._is_hearing_speech, "a transcription", recording_s=self._plan.read_s[1] + 8)
            return
        with suppress(TimeoutError):
            self.until(is_running, "", within_s=self._plan.aim_s, recording_s=5)

    def _is_hearing_speech(self):
        spoken = {entry.id for reader in self.readers for entry in reader.ledger if entry.keywords}
        reply = self.lead.plainly(Request("GET", f"{self._project}/jobs?state=running&kind=transcribe"))
        return (
            reply and reply.status == 200 and any(job["read_id"] in spoken for job in reply.json()["items"])
        )

    def _until_jobs_end(self, progress):
        """Patient for as long as any job gets done."""
        done, left = -1, 1

        def moved():
            time.sleep(0.4)
            jobs, states = self._jobs() or {}, Counter()
            for (_, state), count in jobs.items():
                states[state] += count
            is_over = not states["waiting"] + states["running"]
            return jobs and (is_over or states["done"] > done) and states

        while left:
            states = self.until(moved, "the jobs")
            done, left = states["done"], states["waiting"] + states["running"]
            progress(f"{left} jobs left")
