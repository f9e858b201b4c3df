"""Logins, and the links that begin one."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, bindparam, delete, select, update
from sqlalchemy.orm import Session

from readtrace.accounts import audit, project_links
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.mail_models import Mail
from readtrace.accounts.models import ApiToken, Identity, Login, Means, ProjectLink, SignInLink, User
from readtrace.accounts.project_links import LINK_LIFETIME
from readtrace.accounts.users import lock_user
from readtrace.accounts.visitor import Visitor
from readtrace.core.database import Database
from readtrace.core.errors import ForbiddenError, NotSignedInError
from readtrace.core.installation import Installation
from readtrace.core.settings import Settings
from readtrace.core.tables import UtcDateTime, now

LONGEST_LOGIN = timedelta(days=90)
MAX_LOGINS = 100

_SPENT = "This link has been used or has expired."


@dataclass(frozen=True)
class NewLogin:
    token: str
    user: User


def issue_link(session: Session, user: User, *, reusable: bool = False, by_operator: bool = False) -> str:
    """A path that opens the whole account, so never for a lead. It replaces the last one shown.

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
    """The user is locked. Every browser also stops being known as theirs."""
    user.login_epoch += 1
    session.execute(delete(Login).where(Login.user_id == user.id, Login.token_hash != token_hash(but)))


def revoke_all(session: Session, user: User, *, keep_project_links: bool = False) -> None:
    """Every link, login and token."""
    if not keep_project_links:
        project_links.revoke(session, user)
    revoke_link(session, user)
    revoke_mailed_links(session, user)
    end_logins(session, user)
    session.execute(delete(ApiToken).where(ApiToken.user_id == user.id))


def shut_out(session: Session, user: User, *, keep_project_links: bool = False) -> None:
    """End every way into the account."""
    revoke_all(session, user, keep_project_links=keep_project_links)
    user.password_hash = None
    session.execute(delete(Identity).where(Identity.user_id == user.id))


def take_over(session: Session, user: User, link_hash: str | None, *, address_proven: bool = False) -> None:
    """Spend the link, if any, and shut out whoever had the account before."""
    link = _project_link(session, link_hash) if link_hash else None
    if link is None or link.proves_address or address_proven:
        shut_out(session, user)
        project_links.forget(session, user)
    else:
        shut_out(session, user, keep_project_links=True)  # which from now on sign nobody in
        user.is_unproven |= user.first_signed_in_at is None
        link.token_hash, link.opened_at = None, now()


def only_adds_a_project(session: Session, user: User, hashed: str) -> bool:
    """Once an account is in use, a lead's link to it works only for somebody who is signed in to it."""
    link = _project_link(session, hashed)
    return bool(link and user.first_signed_in_at and not link.proves_address)


def require_other_ways(settings: Settings) -> None:
    if settings.oidc_only:
        raise ForbiddenError("On this site, everybody signs in through their organisation.")


def link_owner(session: Session, hashed: str) -> str:
    shown = select(SignInLink.user_id).where(SignInLink.token_hash == hashed, SignInLink.expires_at > now())
    mailed = select(Mail.user_id).where(Mail.token_hash == hashed, Mail.link_expires_at > now())
    led = select(ProjectLink.user_id).where(ProjectLink.token_hash == hashed, ProjectLink.expires_at > now())
    if (user_id := session.scalar(shown.union_all(mailed, led))) is None:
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
        if only_adds_a_project(session, user, hashed):
            return _add_project(session, installation.settings, user, hashed, visitor)
        link, means = session.get(SignInLink, hashed), Means.LINK
        how = "a link" if link or _project_link(session, hashed) else "a mailed link"
        if link and link.by_operator and installation.settings.oidc_only:
            means, how = Means.OPERATOR_LINK, "a link from the command line, and not the identity provider"
        else:
            require_other_ways(installation.settings)
        if not (link and link.reusable):
            take_over(session, user, hashed)  # a new link is how an account is recovered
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
    return NewLogin(token, user)


def valid_login(settings: Settings) -> ColumnElement[bool]:
    """On `Login` joined to `User`. It reads the clock whenever it is run, so a statement may keep it."""
    moment = bindparam("login_valid_at", callable_=now, type_=UtcDateTime)
    valid = and_(Login.expires_at > moment, User.deactivated_at.is_(None))
    if settings.oidc_only:
        return valid & ((Login.means == Means.PROVIDER) | (Login.means == Means.OPERATOR_LINK))
    return valid


def login_of(token: str, settings: Settings) -> ColumnElement[bool]:
    """On `Login` joined to `User`."""
    return (Login.token_hash == token_hash(token)) & valid_login(settings)


def signed_in_user(installation: Installation, token: str) -> User:
    with installation.db.read() as session:
        user = session.scalar(select(User).join(Login).where(login_of(token, installation.settings)))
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


def _project_link(session: Session, hashed: str) -> ProjectLink | None:
    return session.scalar(select(ProjectLink).filter_by(token_hash=hashed))


def _add_project(session: Session, settings: Settings, user: User, hashed: str, visitor: Visitor) -> NewLogin:
    """Another project's lead may know the password, or hold a copy of this login, so all is made anew."""
    theirs = select(Login.means).join(User).where(User.id == user.id)
    if (means := session.scalar(theirs.where(login_of(visitor.login_token, settings)))) is None:
        raise ForbiddenError("This link adds a project to an account that is in use. Sign in to that first.")
    binding = session.execute(select(Identity.__table__).filter_by(user_id=user.id)).mappings().first()
    take_over(session, user, hashed)
    if binding and means == Means.PROVIDER:  # they have shown that it is their own
        session.add(Identity(**binding))
    return start_login(session, user, means, "a link to a further project", visitor)


def _end_of(login: Login, user: User) -> datetime:
    if login.means in (Means.PROVIDER, Means.OPERATOR_LINK):  # so that who has left the provider is soon out
        idle, longest = timedelta(hours=12), timedelta(hours=24)
    elif user.password_hash:
        idle, longest = timedelta(days=7), timedelta(days=30)
    else:  # they cannot simply sign in again
        idle, longest = timedelta(days=30), LONGEST_LOGIN
    return min(now() + idle, login.created_at + longest)
