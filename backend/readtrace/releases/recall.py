"""Which readers each release holds, and what becomes of it when one of them withdraws."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import or_, select, update
from sqlalchemy.orm import Session

from readtrace.core.errors import ConflictError
from readtrace.core.installation import Installation
from readtrace.core.scratch import scratch_folder
from readtrace.core.tables import now
from readtrace.projects.models import Member
from readtrace.projects.projects import lock_project
from readtrace.releases.models import Release, ReleaseReader


class WithdrawnMeanwhileError(ConflictError):
    def __init__(self) -> None:
        super().__init__("A reader withdrew while this release was being written. It must be made again.")


def withdrawn_from(session: Session, project_id: str) -> set[str]:
    withdrawn = select(Member.user_id).where(Member.withdrawn_at.is_not(None))
    return set(session.scalars(withdrawn.where(Member.project_id == project_id)))


def record_readers(
    session: Session, release: Release, reads_by_reader: Mapping[str, int], voices: Collection[str]
) -> None:
    """A withdrawal takes the same lock, so it either finds this release or stops it."""
    lock_project(session, release.project_id)
    if withdrawn_from(session, release.project_id) & reads_by_reader.keys():
        raise WithdrawnMeanwhileError
    release.reads = sum(reads_by_reader.values())
    session.add_all(
        ReleaseReader(release_id=release.id, user_id=user_id, reads=reads, with_voice=user_id in voices)
        for user_id, reads in reads_by_reader.items()
    )


def recall_releases(session: Session, project_id: str, user_id: str) -> None:
    holding = select(ReleaseReader.release_id).where(ReleaseReader.user_id == user_id)
    served = update(Release).filter_by(project_id=project_id, recalled_at=None)
    session.execute(served.where(Release.id.in_(holding)).values(recalled_at=now()))


@contextmanager
def workshop(installation: Installation, project_id: str) -> Iterator[Path]:
    """Sole use of a project's stored releases, with a folder to build in that is erased afterwards.

    Every zip that is not on offer goes with it: nothing says whom that of an unfinished build holds.
    """

    def tidy() -> None:
        with installation.db.read() as session:
            unserved = or_(Release.recalled_at.is_not(None), Release.key.is_(None))
            zips = select(Release.id).filter_by(project_id=project_id, folder=None)
            ids = session.scalars(zips.where(unserved)).all()
        for release_id in ids:
            installation.storage.erase_folder(f"releases/{release_id}")

    with installation.db.exclusively(f"releases-{project_id}"):
        tidy()  # after a worker that was killed
        try:
            with scratch_folder(installation.settings) as folder:
                yield folder
        finally:
            tidy()


def erase_recalled(installation: Installation, project_id: str) -> None:
    with workshop(installation, project_id):
        pass
