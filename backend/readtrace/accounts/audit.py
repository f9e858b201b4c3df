"""The audit log: who did what, and when."""

from datetime import timedelta

import structlog
from sqlalchemy import event, select
from sqlalchemy.orm import Session

from readtrace.accounts.audit_models import Action, AuditEntry
from readtrace.accounts.models import User
from readtrace.accounts.users import lock_user
from readtrace.core.database import Database
from readtrace.core.tables import now

REPEATS_WITHIN = timedelta(minutes=15)


def record(
    session: Session,
    actor: User | None,
    action: Action,
    summary: str,
    *,
    project_id: str | None = None,
    subject_id: str | None = None,
) -> None:
    """Call this in the transaction that acts. A summary holds no file name, cell or dictated word."""
    actor_id = actor.id if actor else None
    session.add(
        AuditEntry(
            actor_id=actor_id, action=action, summary=summary, project_id=project_id, subject_id=subject_id
        )
    )
    ids = {"action": action.value, "actor": actor_id, "project": project_id, "subject": subject_id}
    event.listen(session, "after_commit", lambda _: structlog.get_logger().info("audited", **ids), once=True)


def record_once(
    db: Database,
    actor: User,
    action: Action,
    summary: str,
    *,
    project_id: str | None = None,
    subject_id: str | None = None,
) -> None:
    """For what comes in bursts, such as polls and byte ranges: a repeat soon after writes nothing."""
    same = (
        select(AuditEntry.id)
        .filter_by(actor_id=actor.id, action=action, summary=summary, subject_id=subject_id)
        .where(AuditEntry.created_at > now() - REPEATS_WITHIN)
        .limit(1)
    )
    with db.read() as session:
        if session.scalar(same):
            return
    with db.write() as session:
        lock_user(session, actor.id)
        if not session.scalar(same):
            record(session, actor, action, summary, project_id=project_id, subject_id=subject_id)
