"""The installation that is put under load: `readtrace serve`, its worker, and two projects."""

import io
import os
import random
import sys
from contextlib import ExitStack, contextmanager, redirect_stderr
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import httpx2
from sqlalchemy import func, select, text, update

from benchmarks.claiming import DISPLAY
from benchmarks.filling import Filled, fill
from benchmarks.patterns import make_patterns
from benchmarks.stocking import stock
from readtrace.accounts.logins import issue_link
from readtrace.accounts.models import User
from readtrace.assignments.models import Assignment, AssignmentState, Slots
from readtrace.cases.images import frame_key
from readtrace.cases.models import Image
from readtrace.core.installation import Installation, open_installation
from readtrace.core.settings import Settings
from readtrace.jobs.models import Job, JobKind, JobState, Queue
from readtrace.projects.models import Member
from readtrace.projects.projects import project_named
from readtrace.projects.terms import current_number
from readtrace.releases.catalogue import request_release
from readtrace.releases.options import ReleaseOptions
from tests.support.people import Person
from tests.support.services import run_postgres
from tests.support.stack import Stack

FRAME_BYTES = 6_200_000  # a radiograph of 3,000 by 2,500 pixels
_WITH_FRAMES = 5_000  # cases, at the front of the queue


@dataclass
class Served:
    stack: Stack
    installation: Installation
    project: Filled
    http: httpx2.Client
    postgres_pid: int | None

    def login(self, number):
        """The headers of a reader who has just signed in."""
        user_id = self.project.reader_ids[number]
        cookies = "; ".join(f"{name}={value}" for name, value in self._sign_in(user_id).http.cookies.items())
        return f"Cookie: {cookies}\r\nreadtrace-user: {user_id}"

    def _sign_in(self, user_id):
        with self.installation.db.write() as session:
            link = issue_link(session, session.get_one(User, user_id))
        self.http.cookies.clear()
        (person := Person(self.http)).join(link)
        return person

    def long_writes(self):
        lead, path = self._sign_in(self.project.lead_id), f"/projects/{self.project.project_id}/priority"
        writes = {"A lead changes every case": partial(lead.call, "PUT", path, {"priority": 1, "filter": {}})}
        if not self.postgres_pid:
            writes["An erasing rewrites the database"] = self.installation.db.forget_deleted
        return writes

    def cpu_s(self):
        own = cpu_s(self.stack.server.pid)
        return {
            "API": own,
            "worker": cpu_s(self.stack.server.pid, with_children=True) - own,
            "PostgreSQL": cpu_s(self.postgres_pid, with_children=True) if self.postgres_pid else 0,
            "readers": cpu_s(os.getpid()),
        }

    def waiting(self):
        """The reads that are not sealed yet, and all the jobs of their queue that have not ended."""
        jobs = select(func.count().filter(Job.kind == JobKind.SEAL), func.count())
        unended = Job.queue == Queue.DEFAULT, Job.backlog.in_([False]), Job.due_at.is_not(None)
        with self.installation.db.read() as session:
            return tuple(session.execute(jobs.where(*unended)).one())

    def count_jobs(self, state, *kinds):
        own = Job.kind.in_(kinds), Job.state == state, Job.attempt > 0
        with self.installation.db.read() as session:
            return session.scalar(select(func.count()).where(*own))

    def keep_releasing(self):
        unended = select(Job.id).where(Job.queue == JobKind.RELEASE.queue, Job.due_at.is_not(None))
        with self.installation.db.read() as session:
            if session.scalar(unended.limit(1)):
                return
        with self.installation.db.write() as session:
            lead = session.get_one(User, self.project.lead_id)
            request_release(session, project_named(session, "Earlier").id, ReleaseOptions(), actor=lead)


def cpu_s(pid, *, with_children=False):
    """User and system time, of all its threads. Linux only."""
    try:
        ticks = (
            Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11 : 15 if with_children else 13]
        )
        listed = Path(f"/proc/{pid}/task").glob("*/children") if with_children else ()
        children = [child for each in listed for child in each.read_text().split()]
    except (FileNotFoundError, ProcessLookupError):
        return 0
    own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_s(child, with_children=True) for child in children)


def _without_speech(stack):
    """With no model, and none to be had, transcriptions wait."""
    stack.env |= {"READTRACE_MODEL_DIR": str(stack.folder / "models"), "HF_HUB_OFFLINE": "1"}
    return stack


@contextmanager
def baseline():
    with Stack("embedded", program=[sys.executable, "-m", "benchmarks.load_baseline"]) as stack:
        yield stack.start()


@contextmanager
def served(database, *, cases, readers, earlier_reads, scratch):
    with ExitStack() as cleanup:
        postgres = cleanup.enter_context(run_postgres(durable=True)) if database == "postgres" else None
        stack = _without_speech(cleanup.enter_context(Stack("embedded")))
        if postgres:
            stack.env["READTRACE_DATABASE_URL"] = postgres.new_database()
        installation = cleanup.enter_context(open_installation(stack.settings()))
        if earlier_reads:
            with open_installation(_patterns(scratch)) as patterns:
                stock(installation, patterns, "Earlier", earlier_reads, linked=True)
        project = fill(installation.db, cases=cases, reads=2 * cases, readers=readers)
        _make_readable(installation, project.project_id, stack.folder / "frame")
        os.sync()
        http = cleanup.enter_context(httpx2.Client(base_url=stack.url, trust_env=False, timeout=600))
        yield Served(stack.start(), installation, project, http, postgres and _postmaster(installation))


@cache
def _patterns(scratch):
    settings = Settings(data_dir=Path(scratch, "patterns"), database_url=None)
    with open_installation(settings) as installation, redirect_stderr(io.StringIO()):  # the app's log
        make_patterns(installation)
    return settings


def _make_readable(installation, project_id, frame):
    """The frames are links to one file of random bytes, which the server never decodes."""
    frame.write_bytes(random.randbytes(FRAME_BYTES))
    images = select(Image.id, Image.revision).filter_by(project_id=project_id)
    front = images.join(Slots, Slots.case_id == Image.case_id).where(Slots.free > 0).order_by(Slots.position)
    held = images.join(Assignment, Assignment.case_id == Image.case_id).filter_by(state=AssignmentState.OPEN)
    with installation.db.write() as session:
        session.execute(update(Image).filter_by(project_id=project_id).values(display=DISPLAY))
        accepted = update(Member).values(terms_version=current_number(session, project_id))
        session.execute(accepted.filter_by(project_id=project_id))
        session.execute(update(Job).where(Job.due_at.is_not(None)).values(state=JobState.DONE, due_at=None))
        shown = {*session.execute(front.limit(_WITH_FRAMES)), *session.execute(held)}
    for image_id, revision in shown:
        path = installation.settings.data_dir / "files" / frame_key(image_id, 0, revision)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(frame)


def _postmaster(installation):
    with installation.db.read() as session:
        assert session.scalar(text("SHOW fsync")) == session.scalar(text("SHOW synchronous_commit")) == "on"
        backend = session.scalar(select(func.pg_backend_pid()))
        return int(Path(f"/proc/{backend}/stat").read_text().rpartition(")")[2].split()[1])
