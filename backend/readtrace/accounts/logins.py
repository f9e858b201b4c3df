"""Logins, and the links that begin one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, bindparam, delete, select, update
from sqlalchemy.orm import Session

from readtrace.accounts import audit
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.mail_models import Mail
from readtrace.accounts.models import ApiToken, Identity, Login, Means, SignInLink, User
from readtrace.accounts.users import lock_user
from readtrace.accounts.visitor import Visitor
from readtrace.core.database import Database
from readtrace.core.errors import ForbiddenError, NotSignedInError
from readtrace.core.installation import Installation
from readtrace.core.settings import Settings
from readtrace.core.tables import UtcDateTime, now

LINK_LIFETIME = timedelta(days=7)
LONGEST_LOGIN = timedelta(days=90)
MAX_LOGINS = 100

_SPENT = "This link has been used or has expired."


@dataclass(frozen=True)
class NewLogin:
    token: str
    email: str


def issue_link(session: Session, user: User, *, reusable: bool = False, by_operator: bool = False) -> str:
    """A path that signs the user in. It replaces the one that was shown before, but none that was mailed.

    The token is in the fragment, which browsers do not send: no log holds it and no mail scanner spends it.
    """
    token = new_token()
    revoke_link(session, user)
    session.add(
        SignInLink(
            token_hash=token_hash(token),
            user_id=user.id,
            reusable=reusable,
            by_operator=by_operator,
            expires_at=now() + LINK_LIFETIME,
        )
    )
    return f"/join#{token}"


def revoke_link(session: Session, user: User) -> None:
    session.execute(delete(SignInLink).where(SignInLink.user_id == user.id))


def revoke_mailed_links(session: Session, user: User) -> None:
    session.execute(update(Mail).where(Mail.user_id == user.id).values(token_hash=None))


def end_logins(session: Session, user: User, *, but: str = "") -> None:
    session.execute(delete(Login).where(Login.user_id == user.id, Login.token_hash != token_hash(but)))


def revoke_all(session: Session, user: User) -> None:
    """Every link, login and token."""
    revoke_link(session, user)
    revoke_mailed_links(session, user)
    end_logins(session, user)
    session.execute(delete(ApiToken).where(ApiToken.user_id == user.id))


def shut_out(session: Session, user: User) -> None:
    """End every way into the account."""
    revoke_all(session, user)
    user.password_hash = None
    session.execute(delete(Identity).where(Identity.user_id == user.id))


def require_other_ways(settings: Settings) -> None:
    if settings.oidc_only:
        raise ForbiddenError("On this site, everybody signs in through their organisation.")


def link_owner(session: Session, hashed: str) -> str:
    shown = select(SignInLink.user_id).where(SignInLink.token_hash == hashed, SignInLink.expires_at > now())
    mailed = select(Mail.user_id).where(Mail.token_hash == hashed, Mail.link_expires_at > now())
    if (user_id := session.scalar(shown.union_all(mailed))) is None:
        raise NotSignedInError(_SPENT)
    return str(user_id)


def lock_link_owner(session: Session, hashed: str) -> User:
    user = lock_user(session, link_owner(session, hashed))
    link_owner(session, hashed)  # another may have spent it, while this waited for the lock
    return user


def sign_in_with_link(installation: Installation, token: str, visitor: Visitor) -> NewLogin:
    hashed = token_hash(token)
    with installation.db.read() as session:
        link_owner(session, hashed)  # so that a wrong one takes no lock
    with installation.db.write() as session:
        user = lock_link_owner(session, hashed)
        link, means = session.get(SignInLink, hashed), Means.LINK
        how = "a link" if link else "a mailed link"
        if link and link.by_operator and installation.settings.oidc_only:
            means, how = Means.OPERATOR_LINK, "a link from the command line, and not the identity provider"
        else:
            require_other_ways(installation.settings)
        if not (link and link.reusable):
            shut_out(session, user)  # a new link is how an account is recovered
        return start_login(session, user, means, how, visitor)


def start_login(session: Session, user: User, means: Means, how: str, visitor: Visitor) -> NewLogin:
    """The user is locked."""
    if user.deactivated_at:
        raise NotSignedInError("This account has been deactivated. An admin can reactivate it.")
    user.first_signed_in_at = user.first_signed_in_at or now()
    theirs = select(Login.token_hash).where(Login.user_id == user.id, Login.expires_at > now())
    kept = theirs.order_by(Login.created_at.desc()).limit(MAX_LOGINS - 1)
    session.execute(delete(Login).where(Login.user_id == user.id, Login.token_hash.not_in(kept)))
    session.execute(delete(Login).where(Login.token_hash == token_hash(visitor.login_token)))
    token = new_token()
    login = Login(
        token_hash=token_hash(token), user_id=user.id, means=means, browser=visitor.browser, created_at=now()
    )
    login.expires_at = _end_of(login, user)
    session.add(login)
    audit.record(session, user, Action.SIGN_IN, f"Signed in with {how}")
    return NewLogin(token, user.email)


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


def note_visit(db: Database, user: User, token: str) -> None:
    """It writes about once an hour."""
    with db.read() as session:
        login = session.get(Login, token_hash(token))
    if login and abs((end := _end_of(login, user)) - login.expires_at) > timedelta(hours=1):
        with db.write() as session:
            session.execute(update(Login).where(Login.token_hash == login.token_hash).values(expires_at=end))


def sign_out(db: Database, token: str) -> None:
    with db.read() as session:
        if session.get(Login, token_hash(token)) is None:  # anybody can ask, and must take no lock
            return
    with db.write() as session:
        ended = delete(Login).where(Login.token_hash == token_hash(token)).returning(Login.user_id)
        if user_id := session.scalar(ended):
            audit.record(session, session.get_one(User, user_id), Action.SIGN_IN, "Signed out")


def _end_of(login: Login, user: User) -> datetime:
    if login.means in (Means.PROVIDER, Means.OPERATOR_LINK):  # so that who has left the provider is soon out
        idle, longest = timedelta(hours=12), timedelta(hours=24)
    elif user.password_hash:
        idle, longest = timedelta(days=7), timedelta(days=30)
    else:  # they cannot simply sign in again
        idle, longest = timedelta(days=30), LONGEST_LOGIN
    return min(now() + idle, login.created_at + longest)
