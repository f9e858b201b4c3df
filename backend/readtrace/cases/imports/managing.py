"""What a lead does with an import in the browser, other than upload."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from readtrace.cases.imports import uploads
from readtrace.cases.imports.incoming import incoming_of
from readtrace.cases.imports.models import Ending, Import, Input, InputKind, ReportLine
from readtrace.cases.imports.report import Refusal, Tally
from readtrace.cases.imports.sources import printable, require_paths
from readtrace.core.csv_cells import safe_cell
from readtrace.core.database import Database, insert_unless_present
from readtrace.core.errors import ConflictError, InvalidError
from readtrace.core.installation import Installation
from readtrace.core.tables import now
from readtrace.imaging.ocr import require_ocr
from readtrace.jobs.models import JobKind
from readtrace.jobs.queue import enqueue, open_jobs
from readtrace.projects.projects import lock_project
from readtrace.sheets.mapping import SheetMapping
from readtrace.sheets.preview import SheetPreview, preview_sheet

_LISTED_IMPORTS, _LISTED_REFUSALS, _LINES_A_PAGE = 20, 50, 2000


class NamedInput(BaseModel):
    id: str
    name: str
    whole: bool


class ImportSummary(BaseModel):
    id: str
    created_at: datetime
    state: Literal["open", "waiting", "running", "failed", "done", "cancelled", "expired"]
    problem: str | None
    dry_run: bool
    scan_pixels: bool
    tally: Tally | None


class ImportDetail(ImportSummary):
    erase_at: datetime | None
    uploads: int
    upload_bytes: int
    unfinished_uploads: int
    sheets: list[NamedInput]
    server_paths: list[NamedInput]
    refused: list[Refusal]  # the first of them


def open_import_of(session: Session, project_id: str) -> str:
    """A project has one import at a time that has not ended, so a page that is opened again finds it."""
    lock_project(session, project_id)
    found = session.scalar(select(Import).filter_by(project_id=project_id, ending=None))
    if found is None:
        session.add(found := Import(project_id=project_id, erase_at=now() + uploads.KEEP_FOR))
        session.flush()
    return found.id


def current_import(session: Session, project_id: str) -> ImportDetail | None:
    import_id = session.scalar(select(Import.id).filter_by(project_id=project_id, ending=None))
    return describe_import(session, project_id, import_id) if import_id else None


def ended_imports(session: Session, project_id: str) -> list[ImportSummary]:
    ended = select(Import).where(Import.project_id == project_id, Import.ending.is_not(None))
    latest = ended.order_by(Import.created_at.desc()).limit(_LISTED_IMPORTS)
    return [_summary(session, found) for found in session.scalars(latest).all()]


def describe_import(session: Session, project_id: str, import_id: str) -> ImportDetail:
    found = uploads.find_import(session, project_id, import_id)
    own = Input.import_id == import_id
    sums = select(
        func.count(), func.coalesce(func.sum(Input.size_bytes), 0), func.count().filter(~Input.whole)
    )
    count, size_bytes, unfinished = session.execute(sums.where(own, Input.kind == InputKind.FILE)).one()

    def named(kind: InputKind) -> list[NamedInput]:
        inputs = session.scalars(select(Input).where(own, Input.kind == kind).order_by(Input.name))
        return [NamedInput(id=each.id, name=each.name, whole=each.whole) for each in inputs]

    return ImportDetail(
        **dict(_summary(session, found)),
        erase_at=found.erase_at,
        uploads=count,
        upload_bytes=size_bytes,
        unfinished_uploads=unfinished,
        sheets=named(InputKind.SHEET),
        server_paths=named(InputKind.SERVER_PATH),
        refused=refusals(session, import_id, most=_LISTED_REFUSALS) if found.report else [],
    )


def refusals(session: Session, import_id: str, *, most: int | None = None) -> list[Refusal]:
    lines = select(ReportLine).filter_by(import_id=import_id, line=None).order_by(ReportLine.number)
    return [Refusal(file=line.file, reason=line.reason) for line in session.scalars(lines.limit(most))]


def add_server_path(session: Session, project_id: str, import_id: str, path: str) -> None:
    """Only for admins: it opens whatever the server's own account can read."""
    uploads.change_import(session, project_id, import_id)
    if printable(path) != path or not Path(path).is_absolute():
        raise InvalidError("Give the folder's whole path on the server, such as /data/radiographs.")
    require_paths([Path(path)])
    named = {"kind": InputKind.SERVER_PATH, "name": path, "fingerprint": uploads.fingerprint(path)}
    insert_unless_present(session, Input, import_id=import_id, size_bytes=0, whole=True, **named)


def preview(here: Installation, project_id: str, import_id: str, input_id: str) -> SheetPreview:
    with here.db.read() as session:
        sheet = _whole_sheet(session, project_id, import_id, input_id)
    mapping = SheetMapping.model_validate(sheet.mapping) if sheet.mapping else None
    return _preview(here, sheet, mapping)


def map_sheet(
    here: Installation, project_id: str, import_id: str, input_id: str, mapping: SheetMapping
) -> SheetPreview:
    with here.db.read() as session:
        sheet = _whole_sheet(session, project_id, import_id, input_id)
    shown = _preview(here, sheet, mapping)
    with here.db.write() as session:
        uploads.change_import(session, project_id, import_id)
        _whole_sheet(session, project_id, import_id, input_id).mapping = mapping.model_dump(mode="json")
    return shown


def start(session: Session, project_id: str, import_id: str, *, dry_run: bool, scan_pixels: bool) -> None:
    found = uploads.change_import(session, project_id, import_id)
    inputs = select(Input).where(Input.import_id == import_id)
    if not found.settled and session.scalar(inputs.limit(1)) is None:
        raise InvalidError("There is nothing to import yet. Add files or a sheet first.")
    if sheet := session.scalar(inputs.filter_by(kind=InputKind.SHEET, whole=False).limit(1)):
        raise _unfinished(sheet)
    if scan_pixels:
        require_ocr()
    found.dry_run, found.scan_pixels = dry_run, scan_pixels
    enqueue(session, JobKind.IMPORT, import_id, project_id=found.project_id)


def cancel_import(here: Installation, project_id: str, import_id: str) -> None:
    """What it has imported stays."""
    with here.db.write() as session:
        found = uploads.find_import(session, project_id, import_id, lock=True)
        if not found.ending:
            uploads.end(session, found, Ending.CANCELLED)
    incoming_of(here, import_id).erase_all()


def report_as_csv(db: Database, import_id: str) -> Iterator[str]:
    yield "\ufeffproblem,file,line,reason\r\n"  # the mark makes Excel read UTF-8
    lines = select(ReportLine).filter_by(import_id=import_id).order_by(ReportLine.number).limit(_LINES_A_PAGE)
    last = 0
    while True:
        with db.read() as session:
            page = session.scalars(lines.where(ReportLine.number > last)).all()
        if not page:
            return
        last, text = page[-1].number, io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        for each in page:
            problem = "refused file" if each.line is None else "unmatched row"
            writer.writerow([problem, safe_cell(each.file), each.line, safe_cell(each.reason)])
        yield text.getvalue()


def _summary(session: Session, found: Import) -> ImportSummary:
    job = None if found.ending else next(iter(open_jobs(session, [found.id])), None)
    tally = Tally.model_validate(found.report) if found.report else None
    if tally:
        tally.skipped = max(tally.skipped, 0)
    return ImportSummary(
        id=found.id,
        created_at=found.created_at,
        state=found.ending.value if found.ending else job.state.value if job else "open",
        problem=job.problem if job else None,
        dry_run=found.dry_run,
        scan_pixels=found.scan_pixels,
        tally=tally,
    )


def _preview(here: Installation, sheet: Input, mapping: SheetMapping | None) -> SheetPreview:
    with incoming_of(here, sheet.import_id).as_files({sheet.id: sheet.size_bytes}) as folder:
        return preview_sheet(folder / sheet.id, sheet.name, mapping)


def _whole_sheet(session: Session, project_id: str, import_id: str, input_id: str) -> Input:
    sheet = uploads.find_input(session, project_id, import_id, input_id)
    if sheet.kind != InputKind.SHEET:
        raise InvalidError("That file was not given as a sheet.")
    if not sheet.whole:
        raise _unfinished(sheet)
    return sheet


def _unfinished(sheet: Input) -> ConflictError:
    return ConflictError(f"The upload of {sheet.name} has not finished. Drop it again, or remove it.")
