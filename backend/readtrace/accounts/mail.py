"""Mail, where the operator has set a server. It is queued with what causes it, and sent by a job."""

from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from readtrace.accounts import audit, smtp
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.mail_models import Mail, MailKind
from readtrace.accounts.models import User
from readtrace.accounts.project_links import LINK_LIFETIME
from readtrace.accounts.users import find_user, is_bound, lock_user
from readtrace.core.installation import Installation
from readtrace.core.settings import Settings
from readtrace.core.tables import new_id, now
from readtrace.jobs.models import JobKind
from readtrace.jobs.queue import Lease, enqueue, finishing, require_held

RESET_LIFETIME = timedelta(hours=1)
MAX_RESETS_AN_HOUR = 3


def invite(
    session: Session, settings: Settings, user: User, *, project_id: str, project_name: str, inviter: User
) -> bool:
    """Say whether a mail was queued. It holds a link of its own unless their address is proven."""
    subject = f"Invitation to {project_name}"
    text = f"{inviter.name} ({inviter.email}) has invited you to the project {project_name} on readtrace."
    return _queue(session, settings, user, MailKind.INVITATION, subject, text, project_id=project_id)


def notify(session: Session, settings: Settings, user: User, *, subject: str, text: str) -> bool:
    """Say whether a mail was queued."""
    return _queue(session, settings, user, MailKind.NOTICE, subject, text)


def ask_for_reset(installation: Installation, email: str) -> None:
    """Anybody can ask, so this ends no password, login or earlier link."""
    with installation.db.read() as session:
        user = find_user(session, email)
    if user is None:
        return
    with installation.db.write() as session:
        user = lock_user(session, user.id)
        recent = select(func.count()).where(
            Mail.user_id == user.id, Mail.kind == MailKind.RESET, Mail.created_at > now() - timedelta(hours=1)
        )
        if session.execute(recent).scalar_one() >= MAX_RESETS_AN_HOUR:
            return
        text = "Somebody asked for a way into your readtrace account. If it was not you, ignore this mail."
        if _queue(session, installation.settings, user, MailKind.RESET, "Choose a new password", text):
            audit.record(session, user, Action.SIGN_IN, "A password reset was asked for")


def send_mail(installation: Installation, lease: Lease) -> None:
    with installation.db.write() as session:
        require_held(session, lease)
        mail = session.get_one(Mail, lease.subject_id)
        user = session.get_one(User, mail.user_id)
        text = None if user.deactivated_at else _body(session, installation.settings, mail, user)
    if text:
        smtp.deliver(installation.settings, to=user.email, subject=mail.subject, text=text)
    with finishing(installation.db, lease) as session:
        session.get_one(Mail, mail.id).sent_at = now() if text else None


def _queue(
    session: Session,
    settings: Settings,
    user: User,
    kind: MailKind,
    subject: str,
    text: str,
    *,
    project_id: str | None = None,
) -> bool:
    if not settings.smtp_url or user.deactivated_at:
        return False
    mail = Mail(id=new_id(), user_id=user.id, kind=kind, subject=subject, text=text)
    session.add(mail)
    # As backlog, a roster's mails hold up no sealing, however slow the mail server is.
    enqueue(session, JobKind.MAIL, mail.id, project_id=project_id, backlog=kind != MailKind.RESET)
    return True


def _body(session: Session, settings: Settings, mail: Mail, user: User) -> str:
    site = (settings.public_url or "").rstrip("/")
    if mail.kind == MailKind.RESET and not user.password_hash and is_bound(session, settings, user):
        # A link would let a mailbox stand in for the provider's second factor.
        way_in = f"You have no password here. Sign in through your organisation, at {site}"
    elif mail.kind == MailKind.RESET:
        link = f"{site}/join?password#{_new_link(mail, RESET_LIFETIME)}"
        way_in = f"This link works once, within an hour, and lets you choose a new password:\n\n{link}"
    elif mail.kind == MailKind.INVITATION and _needs_link(session, settings, user):
        link = f"{site}/join#{_new_link(mail, LINK_LIFETIME)}"
        forgotten = "" if settings.oidc_only else ', or choose "Forgot your password?" for a new link'
        way_in = (
            f"This link signs you in. It works once, within {LINK_LIFETIME.days} days:\n\n{link}\n\n"
            f"After that, go to {site} and sign in{forgotten}."
        )
    elif mail.kind == MailKind.INVITATION and user.is_unproven:
        way_in = f"Ask them for your link to this project, and open it once you have signed in at {site}"
    else:
        way_in = f"Sign in at {site}"
    return f"Dear {user.name},\n\n{mail.text}\n\n{way_in}\n"


def _needs_link(session: Session, settings: Settings, user: User) -> bool:
    return user.first_signed_in_at is None or (user.is_unproven and not is_bound(session, settings, user))


def _new_link(mail: Mail, lifetime: timedelta) -> str:
    token = new_token()
    mail.token_hash, mail.link_expires_at = token_hash(token), now() + lifetime
    return token
