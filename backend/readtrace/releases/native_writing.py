"""One pass over the chosen reads, which writes every table of a native release.

This thread asks the database and reads the files. One other makes the tables of words and sentences, and one
hashes and writes the traces, which are never decoded.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.analysis.digests import Digests
from readtrace.analysis.selection import ReadChoice
from readtrace.core.errors import UnavailableError
from readtrace.core.garbage import collecting_seldom
from readtrace.core.installation import Installation
from readtrace.core.lane import Lane
from readtrace.core.parquet import PartWriter, TableWriter
from readtrace.core.storage import Storage
from readtrace.projects.models import Member
from readtrace.protocols.models import ProtocolVersion
from readtrace.reads import tables as record
from readtrace.reads.fixations import fixations_files
from readtrace.releases import (
    native_answers,
    native_cases,
    native_digest,
    native_gaze,
    native_reviews,
    native_tables,
    native_text,
)
from readtrace.releases.native_answers import Form
from readtrace.releases.native_pages import Page, pages
from readtrace.transcripts.answers.showing import histories_of

SCHEMAS = native_tables.SCHEMAS | native_cases.SCHEMAS | native_answers.SCHEMAS | native_text.SCHEMAS
SCHEMAS |= native_gaze.SCHEMAS | record.SCHEMAS | native_reviews.SCHEMAS
_SEALED_TRACES = ("pointer", "views", "anchors", "gaze")
TRACES = (*_SEALED_TRACES, "fixations")


@collecting_seldom()
def write_tables(
    installation: Installation,
    session: Session,
    project_id: str,
    choice: ReadChoice,
    folder: Path,
    progress: Callable[[int], None],
) -> tuple[dict[str, int], dict[str, str]]:
    """The rows of each table, and the SHA-256 of each file."""
    members = select(Member.user_id, Member.pseudonym).filter_by(project_id=project_id)
    pseudonyms = dict(session.execute(members).all())
    versions = session.scalars(select(ProtocolVersion).filter_by(project_id=project_id)).all()
    forms = {version.id: Form(session, version, pseudonyms) for version in versions}
    digests = Digests(installation, session, project_id, [native_digest.PART])
    paths = {name: folder / f"{name}.parquet" for name in SCHEMAS}

    with ExitStack() as stack:
        tables = {
            name: stack.enter_context(closing(TableWriter(paths[name], schema)))
            for name, schema in SCHEMAS.items()
            if name not in TRACES
        }
        parsing, copying = stack.enter_context(Lane(behind=1)), stack.enter_context(Lane(behind=6))
        traces = {name: PartWriter(paths[name], SCHEMAS[name], copying) for name in TRACES}
        for name, row in chain(
            native_tables.project_rows(session, project_id, choice),
            native_cases.rows(session, project_id, choice),
            native_reviews.Reviews(session, project_id, choice, forms, pseudonyms).rows(),
        ):
            tables[name].add_row(row)
        tables["drift_checks"].add_table(native_gaze.drift_checks(session, digests, project_id, choice))

        reads, done = _Reads(session, installation.storage, digests, forms, tables, traces), 0
        for page in pages(session, project_id, choice):
            native_text.write_text(session, page, pseudonyms, tables, parsing)
            reads.write(page)
            progress(done := done + len(page.reads))
        for trace in traces.values():
            trace.finish()

    sums = {paths[name]: _sha256(paths[name]) for name in tables}
    for trace in traces.values():
        sums |= trace.name_files()
    counts = {name: (tables.get(name) or traces[name]).count for name in SCHEMAS}
    return counts, {path.relative_to(folder).as_posix(): sha256 for path, sha256 in sums.items()}


@dataclass
class _Reads:
    session: Session
    storage: Storage
    digests: Digests
    forms: Mapping[str, Form]
    tables: Mapping[str, TableWriter]
    traces: Mapping[str, PartWriter]

    def write(self, page: Page) -> None:
        session, tables = self.session, self.tables
        self._copy_traces(page)
        found = native_digest.recorded(self.digests, page.ids)
        for own in found.values():
            for name in ("events", "stages", "calibrations"):
                tables[name].add_rows(getattr(own, name))
        gaze = {read_id: own.gaze for read_id, own in found.items()}
        tables["reads"].add_rows(native_tables.read_rows(session, page, gaze))
        tables["flags"].add_rows(native_tables.flag_rows(session, page))
        tables["takes"].add_rows(native_tables.take_rows(session, page))
        histories = histories_of(session, page.ids)
        for read in page.reads:
            for name, row in self.forms[read.protocol_version_id].read_rows(read, histories[read.id]):
                tables[name].add_row(row)

    def _copy_traces(self, page: Page) -> None:
        with_gaze = [read for read in page.reads if record.GAZE_FILE in read.files]
        for name in _SEALED_TRACES:
            files = [read.files[f"{name}.parquet"] for read in (with_gaze if name == "gaze" else page.reads)]
            for file, content in zip(
                files, self.storage.get_many(file["key"] for file in files), strict=True
            ):
                self.traces[name].add(content, partial(_require_intact, file))
        for content in fixations_files(self.storage, with_gaze):
            self.traces["fixations"].add(content)


def _require_intact(file: Mapping[str, str], content: bytes) -> None:
    if hashlib.sha256(content).hexdigest() != file["sha256"]:
        raise UnavailableError(
            f"The stored file {file['key']} has changed since its read was sealed. "
            "Put it back from a backup, or exclude that read."
        )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
