"""API tokens, with which a program acts as their owner."""

from datetime import datetime, timedelta

from pydantic import BaseModel, ConfigDict
from sqlalchemy import and_, bindparam, func, select, update
from sqlalchemy.orm import Session

from readtrace.accounts import audit
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.models import ApiToken, User
from readtrace.core.database import Database
from readtrace.core.errors import ConflictError, NotFoundError, NotSignedInError
from readtrace.core.tables import UtcDateTime, new_id, now
from readtrace.core.text import clean_name

PREFIX = "rt_"  # so that a scanner can spot one that has leaked
MAX_TOKENS = 20
NOTE_USE_EVERY = timedelta(minutes=10)

_NOW = bindparam("token_valid_at", callable_=now, type_=UtcDateTime)
_LATELY = bindparam("token_used_since", callable_=lambda: now() - NOTE_USE_EVERY, type_=UtcDateTime)
# On `ApiToken` joined to `User`: those that `token_owner` accepts, with no use to note.
IN_USE = and_(
    User.deactivated_at.is_(None),
    ApiToken.expires_at.is_(None) | (ApiToken.expires_at > _NOW),
    ApiToken.used_at > _LATELY,
)


class TokenSummary(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    name: str
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None


def create_token(session: Session, user: User, *, name: str, days: int | None = None) -> str:
    """The token, which cannot be had again."""
    name = clean_name(name, what="A token's name")
    if session.execute(select(func.count()).where(ApiToken.user_id == user.id)).scalar_one() >= MAX_TOKENS:
        raise ConflictError(f"An account can have {MAX_TOKENS} tokens. Revoke one that is no longer used.")
    token, token_id = PREFIX + new_token(), new_id()
    expires_at = None if days is None else now() + timedelta(days=days)
    session.add(
        ApiToken(id=token_id, token_hash=token_hash(token), user_id=user.id, name=name, expires_at=expires_at)
    )
    audit.record(session, user, Action.ROLE, f"Made the API token {name}", subject_id=token_id)
    return token


def list_tokens(session: Session, user: User) -> list[TokenSummary]:
    tokens = select(ApiToken).where(ApiToken.user_id == user.id).order_by(ApiToken.created_at.desc())
    return [TokenSummary.model_validate(token) for token in session.scalars(tokens)]


def revoke_token(session: Session, user: User, token_id: str) -> None:
    token = session.get(ApiToken, token_id, with_for_update=True)
    if token is None or token.user_id != user.id:
        raise NotFoundError("You have no such token. It may have been revoked already.")
    session.delete(token)
    audit.record(session, user, Action.ROLE, f"Revoked the API token {token.name}", subject_id=token_id)


def token_owner(db: Database, token: str) -> User:
    known = select(ApiToken, User).join(User).where(ApiToken.token_hash == token_hash(token))
    with db.read() as session:
        row = session.execute(known.where(User.deactivated_at.is_(None))).one_or_none()
    if row is None:
        raise NotSignedInError("This API token is wrong, or has been revoked.")
    found, owner = row
    if found.expires_at and found.expires_at < now():
        raise NotSignedInError(f"This API token expired on {found.expires_at:%Y-%m-%d}. Make a new one.")
    if found.used_at is None or found.used_at < now() - NOTE_USE_EVERY:
        with db.write() as session:
            session.execute(update(ApiToken).where(ApiToken.id == found.id).values(used_at=now()))
            summary = f"Used the API token {found.name}"
            audit.record(session, owner, Action.SIGN_IN, summary, subject_id=found.id)
    return owner
