"""An import as a job. Its progress commits with each batch, so the next attempt counts on from there."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from sqlalchemy import delete, func, insert, or_, select
from sqlalchemy.orm import Session

from readtrace.cases.imports import uploads
from readtrace.cases.imports.filing import File
from readtrace.cases.imports.incoming import incoming_of
from readtrace.cases.imports.models import Ending, Import, Input, InputKind, ReportLine
from readtrace.cases.imports.pipeline import Importer, Plan, open_import
from readtrace.cases.imports.pool import Decoders
from readtrace.cases.imports.report import Tally
from readtrace.cases.imports.sources import Names, Root
from readtrace.core.errors import UnavailableError
from readtrace.core.installation import Installation
from readtrace.core.tables import now
from readtrace.jobs.models import JobKind
from readtrace.jobs.queue import Lease, close, require_held
from readtrace.sheets.facts import Sheet
from readtrace.sheets.mapping import SheetMapping

_LINES_A_TRANSACTION = 5000
_ASK_EVERY_S = 1


def run_import_job(here: Installation, lease: Lease, decoders: Decoders | None = None) -> None:
    try:
        with ExitStack() as stack:
            _Attempt(here, lease, stack).run(decoders)
    except OSError as error:
        raise UnavailableError(f"The server cannot read or write a file: {error.strerror}.") from None


class _Attempt:
    def __init__(self, here: Installation, lease: Lease, stack: ExitStack) -> None:
        self._here, self._lease = here, lease
        self._incoming, self._asked_at = incoming_of(here, lease.subject_id), time.monotonic()
        with here.db.write() as session:
            found = self._locked(session)
            own = select(Input.id).where(Input.import_id == found.id)
            # Whatever is not settled is gone through again.
            again = or_(ReportLine.input_id.is_(None), ReportLine.input_id.in_(own))
            session.execute(delete(ReportLine).where(ReportLine.import_id == found.id, again))
            refused = session.scalars(select(func.count()).where(ReportLine.import_id == found.id)).one()
        self._tally = Tally(files=found.settled, imported=found.imported, held=found.held, refused=refused)
        # Below zero if files were imported from an unfinished folder or zip: they will be met again.
        self._tally.skipped = found.settled - found.imported - refused
        self._input_ids: list[str] = []
        self._folder = stack.enter_context(self._incoming.as_files(self._wanted(), self._require_held))
        self._plan = self._make_plan(found)
        self._files_left: list[int] = []
        self._files_by_root: Sequence[int] = []

    def run(self, decoders: Decoders | None) -> None:
        with open_import(self._here, self._plan, self._tally, decoders) as importer:
            self._files_by_root, self._files_left = importer.files_by_root, list(importer.files_by_root)
            for files in importer.run(self._record):
                self._incoming.erase([self._input_ids[root] for root in self._settled(files)])
            self._record_unmatched(importer)
        with self._here.db.write() as session:
            found = self._locked(session)
            found.report = self._tally.model_dump(mode="json")
            if self._plan.dry_run:
                close(session, JobKind.IMPORT, found.id)
            else:
                uploads.end(session, found, Ending.DONE)
        if not self._plan.dry_run:
            self._incoming.erase_all()

    def _wanted(self) -> dict[str, int]:
        """The sizes of the whole uploads."""
        own = select(Input.id, Input.size_bytes, Input.whole).filter_by(import_id=self._lease.subject_id)
        with self._here.db.read() as session:
            inputs = session.execute(own.where(Input.kind != InputKind.SERVER_PATH)).all()
        # Others were left by an attempt that died between a commit and its erasing.
        self._incoming.erase_all_but({each.id for each in inputs})
        return {each.id: each.size_bytes for each in inputs if each.whole}

    def _require_held(self) -> None:
        """So that cancelling also stops the fetching of uploads."""
        if time.monotonic() - self._asked_at > _ASK_EVERY_S:
            with self._here.db.write() as session:
                self._locked(session)
            self._asked_at = time.monotonic()

    def _make_plan(self, found: Import) -> Plan:
        roots, sheets = [], []
        inputs = select(Input).where(Input.import_id == found.id).order_by(Input.name, Input.id)
        with self._here.db.read() as session:
            for each in session.scalars(inputs.execution_options(yield_per=1000)):
                path = self._folder / each.id
                if each.kind == InputKind.SHEET:
                    mapping = SheetMapping.model_validate(each.mapping) if each.mapping else None
                    sheets.append(Sheet(path, each.name, mapping))
                    continue
                self._input_ids.append(each.id)
                if each.kind == InputKind.SERVER_PATH:
                    roots.append(Root.at(Path(each.name)))
                else:
                    problem = (
                        None if each.whole and path.exists() else "its upload did not finish; drop it again"
                    )
                    roots.append(Root(path, Names(each.name, each.name, each.name), problem))
        return Plan(found.project_id, roots, sheets, found.dry_run, found.scan_pixels)

    def _record(self, session: Session, files: Sequence[File]) -> None:
        found = self._locked(session)
        lines = []
        for file in files:
            self._files_left[file.root] -= 1
            if file.refusal:
                source = {"import_id": found.id, "input_id": self._input_ids[file.root]}
                lines.append(source | {"file": file.names.given, "reason": file.refusal})
        if lines:
            session.execute(insert(ReportLine), lines)
        found.report, found.erase_at = self._tally.model_dump(mode="json"), now() + uploads.KEEP_FOR
        if not self._plan.dry_run:
            settled = self._settled(files)
            found.imported, found.held = self._tally.imported, self._tally.held
            found.settled += sum(self._files_by_root[root] for root in settled)
            session.execute(delete(Input).where(Input.id.in_([self._input_ids[root] for root in settled])))

    def _settled(self, files: Sequence[File]) -> list[int]:
        """The uploads whose last file is among these. A folder on the server is always gone through."""
        roots = set() if self._plan.dry_run else {file.root for file in files}
        uploaded = (root for root in roots if self._plan.roots[root].path.parent == self._folder)
        return [root for root in uploaded if not self._files_left[root]]

    def _record_unmatched(self, importer: Importer) -> None:
        rows = importer.unmatched_rows()
        while some := list(islice(rows, _LINES_A_TRANSACTION)):
            with self._here.db.write() as session:
                own = {"import_id": self._locked(session).id}
                lines = [own | {"file": row.sheet, "line": row.line, "reason": row.reason} for row in some]
                session.execute(insert(ReportLine), lines)

    def _locked(self, session: Session) -> Import:
        """The import's row before the job's, as when a lead cancels."""
        found = session.get_one(Import, self._lease.subject_id, with_for_update={"key_share": True})
        require_held(session, self._lease)
        return found
