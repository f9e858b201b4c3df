"""Asking for the next case, and counting what is left, in a project and in one a tenth of its size.

uv run python -m benchmarks.claiming [sqlite] [postgres]

Both sizes are open at once and are asked in turn, so that a busy machine slows both alike.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import insert, select, text, update
from starlette.testclient import TestClient

from benchmarks.filling import fill
from readtrace.accounts.logins import issue_link
from readtrace.accounts.users import ensure_user
from readtrace.api.app import create_app
from readtrace.assignments import bulk
from readtrace.assignments.claims import complete, count_left
from readtrace.assignments.models import Assignment, AssignmentState, Purpose, Slots
from readtrace.assignments.plans import Plan, Quota
from readtrace.assignments.reference_cases import set_purpose
from readtrace.assignments.selection import CaseFilter
from readtrace.cases.models import Case, Image
from readtrace.core.installation import open_installation
from readtrace.core.settings import Settings
from readtrace.core.tables import now
from readtrace.projects.members import ensure_member
from readtrace.projects.models import Level, Role
from readtrace.reads.models import Read
from tests.support.people import Person
from tests.support.services import run_postgres
from tests.support.site import enrol

CASES, READS, READERS = 50_000, 100_000, 500
REPEATS = 25
EVERY = CaseFilter()
DISPLAY = {"pixel_type": "uint8", "value_range": [0, 255], "window": {"center": 128, "width": 256}}


class Project:
    """A state is a method that brings it about and gives a reader who is in it. It builds on the last."""

    def __init__(self, installation, app, scale):
        self.installation, self.db, self.app, self.cases = installation, installation.db, app, CASES // scale
        self.id = fill(self.db, cases=self.cases, reads=READS // scale, readers=READERS).project_id
        with self.db.write() as session:
            session.execute(update(Image).values(display=DISPLAY))

    def an_ordinary_reader(self):
        return self.reader()

    def has_read_the_front_of_the_queue(self):
        return self.reader(has_read=self.queue()[: self.cases // 5])

    def has_read_a_subset_for_36(self):
        subset = self.queue(only_free=False)[: self.cases // 10]
        bulk.offer_to_pool(self.db, self.id, CaseFilter(ids=subset), 36)
        return self.reader(has_read=subset)

    def has_a_fifth_of_the_cases_by_name(self):
        reader = self.reader()
        bulk.give_by_name(self.db, self.id, CaseFilter(ids=self.queue()[-self.cases // 5 :]), [reader.id])
        return reader

    def has_a_cap_and_gold_cases(self):
        with self.db.write() as session:
            spare = session.scalars(select(Case.id).filter_by(is_planned=False).limit(200)).all()
            set_purpose(session, self.id, spare, Purpose.GOLD)
        bulk.change_plan(self.db, self.id, Plan(cap=CASES * 2, gold_rate=0.1))
        return self.reader()

    def has_nothing_left(self):
        bulk.change_plan(self.db, self.id, Plan())
        self.has_read_all = self.reader(has_read=self.queue(only_free=False))
        return self.has_read_all

    def has_every_case_in_wash_out(self):
        bulk.offer_to_pool(self.db, self.id, CaseFilter(state="under_way"), 2, round=2)
        return self.has_read_all

    def every_slot_waits_for_another_level(self):
        bulk.change_plan(self.db, self.id, Plan(mix=[Quota(levels=[Level.ATTENDING], at_least=100)]))
        return self.reader()

    def queue(self, *, only_free=True):
        with self.db.read() as session:
            slots = select(Slots.case_id).where(Slots.free >= int(only_free)).order_by(Slots.position)
            return session.scalars(slots).all()

    def reader(self, has_read=()):
        """Their reads are excluded, which leaves every slot as it is."""
        person = Person(TestClient(self.app))
        with self.db.write() as session:
            user = ensure_user(session, email=f"{time.time_ns()}@example.org", name="Reader")
            ensure_member(session, self.id, user, Role.READER)
            enrol(session, user, self.id, level=Level.RESIDENT)
            person.id, link = user.id, issue_link(session, user)
            read = {"project_id": self.id, "reader_id": user.id, "round": 1, "position": 0}
            read |= {"state": AssignmentState.EXCLUDED, "exclusion": "", "last_seen_at": now()}
            if has_read:
                session.execute(insert(Assignment), [read | {"case_id": each} for each in has_read])
        self.app.state.installation = self.installation
        person.join(link)
        return person

    def analyse(self):
        """As PostgreSQL's autovacuum would have by now."""
        with self.db.write() as session:
            engine = session.get_bind()
        if engine.dialect.name == "postgresql":
            with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.execute(text("VACUUM ANALYZE"))

    def ask(self, reader):
        """Seconds for the next case and for the count, and what the reader was told."""
        self.app.state.installation = self.installation
        start = time.perf_counter()
        reply = reader.call("POST", f"/projects/{self.id}/next", {"finished": []})
        next_s = time.perf_counter() - start
        if reply["task"]:
            with self.db.write() as session:
                complete(session, session.get_one(Read, reply["task"]["read_id"]).assignment_id)
        start = time.perf_counter()
        with self.db.read() as session:
            count_left(session, self.id, reader.id)
        return next_s, time.perf_counter() - start, reply["why_none"] or "a case"


STATES = [
    Project.an_ordinary_reader,
    Project.has_read_the_front_of_the_queue,
    Project.has_read_a_subset_for_36,
    Project.has_a_fifth_of_the_cases_by_name,
    Project.has_a_cap_and_gold_cases,
    Project.has_nothing_left,
    Project.has_every_case_in_wash_out,
    Project.every_slot_waits_for_another_level,
]


def compare(small, large):
    print(
        "| State | Reply | Next case, ms | Ratio | First time, ms | Count, ms | Ratio |\n" + "|---" * 7 + "|"
    )
    for state in STATES:
        readers = [state(small), state(large)]
        small.analyse(), large.analyse()
        first, *rest = [(small.ask(readers[0]), large.ask(readers[1])) for _ in range(REPEATS + 1)]
        (reply,) = {told for pair in rest for _, _, told in pair}
        cells = []
        for column in (0, 1):
            low, high = (statistics.median(pair[size][column] for pair in rest) * 1000 for size in (0, 1))
            cells.append(f"{low:.1f} → {high:.1f} | {high / low:.2f}")
        name = state.__name__.replace("_", " ")
        print(f"| {name} | {reply} | {cells[0]} | {first[1][0] * 1000:.0f} | {cells[1]} |", flush=True)


class Timed:
    """A database that notes how long each write lasts."""

    def __init__(self, db):
        self.read, self._write, self.writes_s = db.read, db.write, []

    @contextmanager
    def write(self):
        start = time.perf_counter()
        with self._write() as session:
            yield session
        self.writes_s.append(time.perf_counter() - start)


def in_bulk(project):
    reader = [project.reader().id]
    subset = bulk.Subset(readers=36, share=0.02)
    actions = {
        "4 readers a case, and 36 for a subset": lambda *at: bulk.offer_to_pool(*at, EVERY, 4, subset=subset),
        "a priority": lambda *at: bulk.set_priority(*at, EVERY, 1),
        "another seed": lambda *at: bulk.change_plan(*at, Plan(seed=2)),
        "by name": lambda *at: bulk.give_by_name(*at, EVERY, reader),
        "taking back": lambda *at: bulk.take_back(*at, EVERY, reader),
    }
    print(f"\n| On {project.cases:,} cases | Seconds | Longest transaction, s |\n|---|---|---|")
    for name, act in actions.items():
        db, start = Timed(project.db), time.perf_counter()
        act(db, project.id)
        print(f"| {name} | {time.perf_counter() - start:.1f} | {max(db.writes_s):.2f} |", flush=True)


def main(kinds):
    app = create_app(None)
    for kind in kinds:
        with ExitStack() as stack:
            server = stack.enter_context(run_postgres()) if kind == "postgres" else None
            projects = []
            for scale in (10, 1):
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                settings = Settings(data_dir=folder, database_url=server and server.new_database())
                projects.append(Project(stack.enter_context(open_installation(settings)), app, scale))
            print(f"\n{kind}: {CASES // 10:,} cases → {CASES:,}\n")
            compare(*projects)
            in_bulk(projects[1])


if __name__ == "__main__":
    main(sys.argv[1:] or ["sqlite", "postgres"])
