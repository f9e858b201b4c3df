"""Who is an admin, and whose account is active. An actor of None is the operator, at the command line."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts import audit, logins
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import Identity, User
from readtrace.accounts.users import lock_user
from readtrace.core.errors import ConflictError
from readtrace.core.tables import now


def make_admin(session: Session, user_id: str, *, actor: User | None) -> str:
    """Their new link. Any lead can open an account in anybody's name, so whoever had this one is shut out."""
    user = lock_user(session, user_id)
    if not user.is_admin:
        logins.shut_out(session, user)
        user.is_admin = True
        _note(session, actor, user, f"Made {user.email} an admin")
    return recovery_link(session, user_id, actor=actor)


def unmake_admin(session: Session, user_id: str, *, actor: User | None) -> None:
    user = _dispensable(session, user_id)
    if user.is_admin:
        user.is_admin = False
        _note(session, actor, user, f"Took the role of admin from {user.email}")


def recovery_link(session: Session, user_id: str, *, actor: User | None) -> str:
    user = lock_user(session, user_id)
    if user.deactivated_at:
        raise ConflictError(f"The account of {user.email} is deactivated. Reactivate it first.")
    _note(session, actor, user, f"Made a sign-in link for {user.email}")
    return logins.issue_link(session, user, by_operator=actor is None)


def sign_out_everywhere(session: Session, user_id: str, *, actor: User) -> None:
    user = lock_user(session, user_id)
    logins.end_logins(session, user)
    _note(session, actor, user, f"Signed {user.email} out everywhere")


def unbind(session: Session, user_id: str, *, actor: User) -> None:
    """Whoever was bound to it by mistake may have made a password or a token, so those end too."""
    user = lock_user(session, user_id)
    if session.get(Identity, user_id):
        logins.shut_out(session, user)
        _note(session, actor, user, f"Unbound {user.email} from the identity provider")


def close_account(session: Session, user_id: str, *, actor: User | None) -> None:
    """The password and the binding are kept, so that a deactivation by mistake is quickly undone."""
    user = _dispensable(session, user_id)
    if user.deactivated_at is None:
        logins.revoke_all(session, user)
        user.deactivated_at = now()
        _note(session, actor, user, f"Deactivated {user.email}")


def reactivate(session: Session, user_id: str, *, actor: User | None) -> None:
    user = lock_user(session, user_id)
    if user.is_imported:
        raise ConflictError(f"{user.name} stands for the speaker of imported reads, and cannot sign in.")
    if user.deactivated_at:
        logins.revoke_all(session, user)  # such as a token that was being made just then
        user.deactivated_at = None
        _note(session, actor, user, f"Reactivated {user.email}")


def _dispensable(session: Session, user_id: str) -> User:
    """The admins are locked, so that two cannot remove each other at once."""
    active = select(User.id).where(User.is_admin, User.deactivated_at.is_(None)).order_by(User.id)
    admin_ids = session.scalars(active.with_for_update(key_share=True)).all()
    user = lock_user(session, user_id)
    if admin_ids == [user_id]:
        raise ConflictError(f"{user.email} is the only active admin. Make another admin first.")
    return user


def _note(session: Session, actor: User | None, user: User, summary: str) -> None:
    audit.record(session, actor, Action.ROLE, summary, subject_id=user.id)
