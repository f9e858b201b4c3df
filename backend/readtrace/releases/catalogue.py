"""A project's releases, for its leads: asking for one, following it, fetching it and deleting it."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import and_, func, select
from sqlalchemy.orm import Session

from readtrace.accounts import audit
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.analysis.selection import ReadChoice, chosen_ids
from readtrace.core.errors import ConflictError, NotFoundError
from readtrace.core.installation import Installation
from readtrace.core.tables import new_id, now
from readtrace.jobs.models import Job, JobKind, JobState
from readtrace.jobs.queue import close, enqueue, open_jobs
from readtrace.projects.models import Member, Project
from readtrace.projects.projects import lock_project
from readtrace.reads.models import Read
from readtrace.releases.models import Release, ReleaseReader
from readtrace.releases.options import ReleaseOptions, Step
from readtrace.transcripts.answer_models import AnswerVersion
from readtrace.transcripts.models import Redaction

MAX_LISTED = 200
MAX_WAITING = 20

State = Literal["building", "ready", "failed", "exported", "recalled"]


class ChosenReads(BaseModel):
    reads: int
    cases: int
    readers: int
    voices: int = Field(description="Reads with a recording whose reader has agreed to its release.")


class ReleaseProgress(BaseModel):
    step: Step
    done: int
    total: int


class ReleaseContents(BaseModel):
    reads: int = Field(description="Those that the format holds.")
    audio_files: int
    image_files: int
    exclusions: dict[str, int]
    not_held: dict[str, int]


class ReleaseSummary(BaseModel):
    id: str
    name: str
    format: str
    options: ReleaseOptions
    created_at: datetime
    state: State
    problem: str | None
    progress: ReleaseProgress | None
    reads: int | None = Field(description="Those that were chosen.")
    contents: ReleaseContents | None
    size_bytes: int | None
    sha256: str | None = Field(description="Of the zip.")
    redacted_since: bool = Field(description="It may hold a name that has been redacted since.")
    voice_taken_back: bool = Field(description="It holds a voice whose reader no longer agrees to that.")
    folder: str | None = Field(description="Where the command line wrote it.")


def count_reads(session: Session, project_id: str, choice: ReadChoice) -> ChosenReads:
    counts = chosen_ids(project_id, choice).with_only_columns(
        func.count().label("reads"),
        func.count(Read.case_id.distinct()).label("cases"),
        func.count(Read.reader_id.distinct()).label("readers"),
        func.count().filter(Member.voice_released, Read.duration_s > 0).label("voices"),
    )
    return ChosenReads.model_validate(session.execute(counts).mappings().one())


def new_release(session: Session, project_id: str, options: ReleaseOptions) -> Release:
    return Release(
        id=new_id(),
        project_id=project_id,
        name=options.name or session.get_one(Project, project_id).name,
        format=options.format,
        options=options.model_dump(mode="json"),
    )


def request_release(session: Session, project_id: str, options: ReleaseOptions, *, actor: User) -> str:
    """The new release's id."""
    lock_project(session, project_id)
    waiting = (Job.kind == JobKind.RELEASE, Job.project_id == project_id, Job.due_at.is_not(None))
    if session.execute(select(func.count()).where(*waiting)).scalar_one() >= MAX_WAITING:
        raise ConflictError(
            f"A project may have {MAX_WAITING} releases waiting. Wait for one, or delete one."
        )
    release = new_release(session, project_id, options)
    session.add(release)
    enqueue(session, JobKind.RELEASE, release.id, project_id=project_id)
    audit_release(session, actor, Action.EDIT, "Asked for", release)
    return release.id


def list_releases(session: Session, project_id: str) -> list[ReleaseSummary]:
    """The newest first."""
    kept = select(Release).filter_by(project_id=project_id, deleted_at=None)
    releases = session.scalars(kept.order_by(Release.created_at.desc()).limit(MAX_LISTED)).all()
    return _summaries(session, project_id, releases)


def describe_release(session: Session, project_id: str, release_id: str) -> ReleaseSummary:
    return _summaries(session, project_id, [_find(session, project_id, release_id)])[0]


def release_file(session: Session, project_id: str, release_id: str, *, actor: User) -> tuple[str, str]:
    """A built release's key in storage, and a name to save it under. It counts as downloaded."""
    release = _find(session, project_id, release_id, lock=True)
    if release.key is None:
        raise NotFoundError("This release is not ready yet, or was written to a folder.")
    if release.recalled_at:
        raise ConflictError("This release held a reader who has since withdrawn. Make a new one.")
    if _with_voices_taken_back(session, [release.id]):
        raise ConflictError(
            "This release holds a voice whose reader no longer agrees to that. Make a new one."
        )
    release.downloaded_at = now()
    audit_release(session, actor, Action.DOWNLOAD, "Downloaded", release)
    return release.key, file_name(release)


def delete_release(installation: Installation, project_id: str, release_id: str, *, actor: User) -> None:
    """Also one that is being built. Whom it held stays on record, since there may be copies."""
    with installation.db.write() as session:
        _find(session, project_id, release_id)
        close(session, JobKind.RELEASE, release_id)  # first, which is the order in which its job locks them
        release = _find(session, project_id, release_id, lock=True)
        release.deleted_at, release.key = now(), None
        audit_release(session, actor, Action.EDIT, "Deleted", release)
    installation.storage.erase_folder(f"releases/{release_id}")


def file_name(release: Release) -> str:
    """In letters and digits that every header, shell and file system takes."""
    plain = unicodedata.normalize("NFKD", release.name).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall("[a-z0-9]+", plain[:60])) or "readtrace"
    return f"{name}-{release.format}-{release.created_at:%Y%m%d-%H%M%S}.zip"


def audit_release(session: Session, actor: User | None, action: Action, did: str, release: Release) -> None:
    extras = " and ".join(each for each in ("audio", "images") if release.options[each])
    summary = f"{did} a {release.format} release{extras and f' with {extras}'}"
    audit.record(session, actor, action, summary, project_id=release.project_id, subject_id=release.id)


def _find(session: Session, project_id: str, release_id: str, *, lock: bool = False) -> Release:
    query = select(Release).filter_by(id=release_id, project_id=project_id, deleted_at=None)
    query = query.execution_options(populate_existing=True)
    if release := session.scalar(query.with_for_update(key_share=True) if lock else query):
        return release
    raise NotFoundError("This project has no such release.")


def _summaries(session: Session, project_id: str, releases: Sequence[Release]) -> list[ReleaseSummary]:
    ids = [release.id for release in releases]
    jobs = {job.subject_id: job for job in open_jobs(session, ids)}
    redacted_at, taken_back = _last_redaction(session, project_id), _with_voices_taken_back(session, ids)

    def summary(release: Release, job: Job | None) -> ReleaseSummary:
        found = {
            "state": _state(release, job, release.id in taken_back),
            "problem": job and job.problem,
            "progress": release.progress if job and job.state == JobState.RUNNING else None,
            "redacted_since": redacted_at is not None and redacted_at > release.created_at,
            "voice_taken_back": release.id in taken_back and not release.recalled_at,
        }
        return ReleaseSummary.model_validate(vars(release) | found)

    return [summary(release, jobs.get(release.id)) for release in releases]


def _state(release: Release, job: Job | None, voice_taken_back: bool) -> State:
    if job:
        return "failed" if job.state == JobState.FAILED else "building"
    if release.recalled_at or voice_taken_back:
        return "recalled"
    return "exported" if release.folder else "ready"


def _with_voices_taken_back(session: Session, release_ids: Sequence[str]) -> set[str]:
    reader = and_(Member.project_id == Release.project_id, Member.user_id == ReleaseReader.user_id)
    held = select(Release.id).join(ReleaseReader).join(Member, reader).where(Release.id.in_(release_ids))
    return set(session.scalars(held.where(ReleaseReader.with_voice, ~Member.voice_released).distinct()))


def _last_redaction(session: Session, project_id: str) -> datetime | None:
    spoken = select(func.max(Redaction.created_at))
    typed = select(func.max(AnswerVersion.created_at)).where(AnswerVersion.is_redaction)
    times = (session.scalar(each.join(Read).where(Read.project_id == project_id)) for each in (spoken, typed))
    return max(filter(None, times), default=None)
