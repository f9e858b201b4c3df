from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from readtrace.core.errors import NotFoundError
from readtrace.protocols.documents import ProtocolDocument
from readtrace.protocols.models import ProtocolVersion

_CURRENT = (
    select(ProtocolVersion)
    .filter_by(project_id=bindparam("project"))
    .order_by(ProtocolVersion.version.desc())
    .limit(1)
)


def publish(
    session: Session, project_id: str, document: ProtocolDocument, *, author_id: str | None = None
) -> ProtocolVersion:
    latest = select(func.max(ProtocolVersion.version)).where(ProtocolVersion.project_id == project_id)
    version = ProtocolVersion(
        project_id=project_id,
        version=(session.scalar(latest) or 0) + 1,
        source=document.source,
        content=document.protocol.model_dump(mode="json"),
        published_by_id=author_id,
    )
    session.add(version)
    session.flush()
    return version


def current_version(session: Session, project_id: str) -> ProtocolVersion:
    return session.scalars(_CURRENT, {"project": project_id}).one()


def numbered_version(session: Session, project_id: str, version: int) -> ProtocolVersion:
    if found := session.scalar(select(ProtocolVersion).filter_by(project_id=project_id, version=version)):
        return found
    raise NotFoundError(f"This project's protocol has no version {version}.")
