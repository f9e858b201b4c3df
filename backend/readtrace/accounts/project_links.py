"""The links that leads are shown. Each opens its own project, and no other.

A lead can open one themselves, so it proves nothing about the address. Until something does, the account
has only the projects whose links were opened in it.
"""

from datetime import timedelta

from sqlalchemy import ColumnElement, SQLColumnExpression, delete, exists, true, update
from sqlalchemy.orm import Session

from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.models import ProjectLink, User
from readtrace.core.tables import now

LINK_LIFETIME = timedelta(days=7)


def issue(session: Session, users: list[User], project_id: str, *, actor: User) -> dict[str, str]:
    """Paths, by user. Each replaces the project's earlier one."""
    tokens = {user.id: new_token() for user in users}
    session.execute(
        delete(ProjectLink).filter_by(project_id=project_id).where(ProjectLink.user_id.in_(tokens))
    )
    session.add_all(
        ProjectLink(
            user_id=user.id,
            project_id=project_id,
            token_hash=token_hash(tokens[user.id]),
            proves_address=actor.is_admin and user.first_signed_in_at is None,
            expires_at=now() + LINK_LIFETIME,
        )
        for user in users
    )
    return {user_id: f"/join#{token}" for user_id, token in tokens.items()}


def revoke(session: Session, user: User) -> None:
    session.execute(update(ProjectLink).filter_by(user_id=user.id).values(token_hash=None))


def forget(session: Session, user: User) -> None:
    """The address is proven, so every project is open to the account."""
    user.is_unproven = False
    session.execute(delete(ProjectLink).filter_by(user_id=user.id))


def open_to(user: User, project_id: SQLColumnExpression[str] | str) -> ColumnElement[bool]:
    """Whether a membership of theirs counts."""
    return _opened(user.id, project_id) if user.is_unproven else true()


def has_entered(project_id: SQLColumnExpression[str] | str) -> ColumnElement[bool]:
    """On `User`: they have signed in, and the project is open to them."""
    return User.first_signed_in_at.is_not(None) & (~User.is_unproven | _opened(User.id, project_id))


def _opened(
    user_id: SQLColumnExpression[str] | str, project_id: SQLColumnExpression[str] | str
) -> ColumnElement[bool]:
    theirs = (ProjectLink.user_id == user_id, ProjectLink.project_id == project_id)
    return exists().where(*theirs, ProjectLink.opened_at.is_not(None)).correlate_except(ProjectLink)
