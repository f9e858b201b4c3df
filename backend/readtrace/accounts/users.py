import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts.models import Identity, User
from readtrace.core.database import insert_unless_present
from readtrace.core.errors import InvalidError, NotFoundError
from readtrace.core.settings import Settings
from readtrace.core.text import clean_name


def clean_email(text: str) -> str:
    email = text.strip().lower()
    if len(email) > 254 or not email.isprintable() or not re.fullmatch(r"[^@\s<>,;]+@[^@\s<>,;]+", email):
        raise InvalidError(f"{text[:80]!r} is not an email address. Type one address, like name@example.org.")
    return email


def find_user(session: Session, email: str) -> User | None:
    return session.scalar(select(User).where(User.email == clean_email(email)))


def ensure_user(session: Session, *, email: str, name: str) -> User:
    """The account with this address, made if there is none. An existing account keeps its name."""
    email = clean_email(email)
    insert_unless_present(session, User, email=email, name=clean_name(name, what="A person's name"))
    return session.scalars(select(User).where(User.email == email)).one()


def is_bound(session: Session, settings: Settings, user: User) -> bool:
    """Whether they can sign in through the present identity provider."""
    identity = session.get(Identity, user.id) if settings.oidc_issuer else None
    return identity is not None and identity.issuer == settings.oidc_issuer


def lock_user(session: Session, user_id: str) -> User:
    """Changes to the ways into an account take turns."""
    user = session.get(User, user_id, with_for_update={"key_share": True}, populate_existing=True)
    if user is None:
        raise NotFoundError("There is no such account.")
    return user
