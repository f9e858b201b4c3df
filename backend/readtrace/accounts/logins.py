"""Signing in, by link or by password. Hashing is slow, so it is done outside write transactions."""

from datetime import timedelta
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import ColumnElement, and_, bindparam, delete, select, update
from sqlalchemy.orm import Session

from readtrace.accounts import audit
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.mail_models import Mail
from readtrace.accounts.models import ApiToken, Login, Means, SignInLink, User
from readtrace.accounts.users import find_user, lock_user
from readtrace.core.database import Database
from readtrace.core.errors import ForbiddenError, InvalidError, NotSignedInError
from readtrace.core.installation import Installation
from readtrace.core.settings import Settings
from readtrace.core.tables import UtcDateTime, now

LOGIN_LIFETIME = timedelta(days=30)
LINK_LIFETIME = timedelta(days=7)
MIN_PASSWORD_LENGTH = 12

_WRONG = "The email address or the password is wrong."
_SPENT = "This link has been used or has expired."
_passwords = PasswordHash.recommended()


def issue_link(session: Session, user: User, *, reusable: bool = False) -> str:
    """A path that signs the user in. It replaces the one that was shown before, but none that was mailed.

    The token is in the fragment, which browsers do not send: no log holds it and no mail scanner spends it.
    """
    token = new_token()
    revoke_link(session, user)
    expires_at = now() + LINK_LIFETIME
    session.add(
        SignInLink(token_hash=token_hash(token), user_id=user.id, reusable=reusable, expires_at=expires_at)
    )
    return f"/join#{token}"


def revoke_link(session: Session, user: User) -> None:
    session.execute(delete(SignInLink).where(SignInLink.user_id == user.id))


def shut_out(session: Session, user: User) -> None:
    """End every way into the account."""
    user.password_hash = None
    revoke_link(session, user)
    _revoke_mailed_links(session, user)
    session.execute(delete(Login).where(Login.user_id == user.id))
    session.execute(delete(ApiToken).where(ApiToken.user_id == user.id))


def sign_in_with_link(db: Database, token: str) -> str:
    hashed = token_hash(token)
    shown = select(SignInLink.user_id).where(SignInLink.token_hash == hashed, SignInLink.expires_at > now())
    mailed = select(Mail.user_id).where(Mail.token_hash == hashed, Mail.link_expires_at > now())
    owner = shown.union_all(mailed)
    with db.write() as session:
        if (user_id := session.scalar(owner)) is None:
            raise NotSignedInError(_SPENT)
        user = lock_user(session, user_id)
        if session.scalar(owner) is None:  # by another, while this waited for the lock
            raise NotSignedInError(_SPENT)
        link = session.get(SignInLink, hashed)
        if not (link and link.reusable):
            shut_out(session, user)  # a new link is how an account is recovered
        return _start_login(session, user, "a link" if link else "a mailed link")


def sign_in_with_password(db: Database, *, email: str, password: str) -> str:
    with db.read() as session:
        user = find_user(session, email)
    # An unknown address costs as much time as a wrong password.
    matches = _passwords.verify(password, (user and user.password_hash) or _decoy_hash())
    if user is None or not matches:
        if user:
            audit.record_once(db, user, Action.SIGN_IN, "A sign-in failed: wrong password")
        raise NotSignedInError(_WRONG)
    with db.write() as session:
        if (current := lock_user(session, user.id)).password_hash != user.password_hash:
            raise NotSignedInError(_WRONG)
        return _start_login(session, current, "a password")


def set_password(db: Database, user: User, *, current: str, new: str, login_token: str) -> None:
    """Set a password, sign out every browser but this one, and end any link that was mailed."""
    if len(new) < MIN_PASSWORD_LENGTH:
        raise InvalidError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    if user.password_hash and not _passwords.verify(current, user.password_hash):
        raise ForbiddenError("The current password is wrong.")
    password_hash, this = _passwords.hash(new), token_hash(login_token)
    with db.write() as session:
        user = require_login(session, user, login_token)
        user.password_hash = password_hash
        session.execute(delete(Login).where(Login.user_id == user.id, Login.token_hash != this))
        _revoke_mailed_links(session, user)
        audit.record(session, user, Action.EDIT, "Set a password")


def valid_login(settings: Settings) -> ColumnElement[bool]:
    """On `Login` joined to `User`. It reads the clock whenever it is run, so a statement may keep it."""
    moment = bindparam("login_valid_at", callable_=now, type_=UtcDateTime)
    valid = and_(Login.expires_at > moment, User.deactivated_at.is_(None))
    if settings.oidc_only:
        return valid & ((Login.means == Means.PROVIDER) | (Login.means == Means.OPERATOR_LINK))
    return valid


def signed_in_user(installation: Installation, token: str) -> User:
    live = (Login.token_hash == token_hash(token), valid_login(installation.settings))
    with installation.db.read() as session:
        user = session.scalar(select(User).join(Login).where(*live))
    if user is None:
        raise NotSignedInError("Sign in to continue.")
    return user


def require_login(session: Session, user: User, token: str) -> User:
    """Before adding a way into the account: it may have been recovered since the request began."""
    user = lock_user(session, user.id)
    if session.get(Login, token_hash(token)) is None:
        raise NotSignedInError("Sign in to continue.")
    return user


def prolong_login(db: Database, user: User, token: str) -> bool:
    """Somebody with no password cannot simply sign in again, so their login runs from their last visit."""
    if user.password_hash:
        return False
    aged = (Login.token_hash == token_hash(token), Login.expires_at < now() + LOGIN_LIFETIME - timedelta(1))
    with db.read() as session:
        if session.scalar(select(Login.user_id).where(*aged)) is None:
            return False
    with db.write() as session:
        session.execute(update(Login).where(*aged).values(expires_at=now() + LOGIN_LIFETIME))
    return True


def sign_out(db: Database, token: str) -> None:
    with db.write() as session:
        ended = delete(Login).where(Login.token_hash == token_hash(token)).returning(Login.user_id)
        if user_id := session.scalar(ended):
            audit.record(session, session.get_one(User, user_id), Action.SIGN_IN, "Signed out")


def _revoke_mailed_links(session: Session, user: User) -> None:
    session.execute(update(Mail).where(Mail.user_id == user.id).values(token_hash=None))


def _start_login(session: Session, user: User, means: str) -> str:
    if user.deactivated_at:
        raise NotSignedInError("This account has been deactivated. An admin can reactivate it.")
    user.first_signed_in_at = user.first_signed_in_at or now()
    session.execute(delete(Login).where(Login.user_id == user.id, Login.expires_at < now()))
    token = new_token()
    session.add(Login(token_hash=token_hash(token), user_id=user.id, expires_at=now() + LOGIN_LIFETIME))
    audit.record(session, user, Action.SIGN_IN, f"Signed in with {means}")
    return token


@cache
def _decoy_hash() -> str:
    return _passwords.hash(new_token())
