"""A lead can name any address, so without these the installation's mail server would relay without end."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from readtrace.accounts.mail_models import Mail, MailKind
from readtrace.accounts.models import User
from readtrace.core.errors import TooManyError
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobKind

MAX_MAILS_A_DAY = 10_000
MAX_MAILS_A_DAY_TO_ONE = 10
_ASK_AGAIN_S = 3600


def require_mail_allowance(session: Session, project_id: str, users: Sequence[User]) -> None:
    recent = (
        select(Mail.user_id, func.count())
        .join(Job, (Job.kind == JobKind.MAIL) & (Job.subject_id == Mail.id))
        .where(Job.project_id == project_id, Mail.kind == MailKind.INVITATION)
        .where(Mail.created_at > now() - timedelta(days=1))
    )
    sent = dict(session.execute(recent.group_by(Mail.user_id)).all())
    if sum(sent.values()) + len(users) > MAX_MAILS_A_DAY:
        raise TooManyError(f"A project may mail {MAX_MAILS_A_DAY:,} invitations in 24 hours.", _ASK_AGAIN_S)
    for user in users:
        if sent.get(user.id, 0) >= MAX_MAILS_A_DAY_TO_ONE:
            problem = (
                f"{user.name} has been mailed {MAX_MAILS_A_DAY_TO_ONE} invitations in 24 hours. Try tomorrow."
            )
            raise TooManyError(problem, _ASK_AGAIN_S)
