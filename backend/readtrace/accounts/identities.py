"""Which account belongs to somebody whom the provider has signed in. None is ever made here."""

from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts import audit, logins
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import Identity, Means, User
from readtrace.accounts.provider import Vouched
from readtrace.accounts.refusals import ProviderRefusal, Reason
from readtrace.accounts.round_trip import Trip
from readtrace.accounts.users import find_user, lock_user
from readtrace.accounts.visitor import Visitor
from readtrace.core.database import insert_unless_present
from readtrace.core.errors import InvalidError, NotSignedInError
from readtrace.core.installation import Installation


def sign_in(installation: Installation, vouched: Vouched, trip: Trip, visitor: Visitor) -> logins.NewLogin:
    issuer = str(installation.settings.oidc_issuer)
    bound = select(Identity.user_id).filter_by(issuer=issuer, subject=vouched.subject)
    with installation.db.write() as session:
        if trip.link_hash:
            try:
                user = logins.lock_link_owner(session, trip.link_hash)
            except NotSignedInError:
                raise ProviderRefusal(Reason.LINK_SPENT) from None
            if logins.only_adds_a_project(session, user, trip.link_hash):
                raise ProviderRefusal(Reason.LINK_SPENT, "the account is in use", user_id=user.id)
        else:
            user = lock_user(session, session.scalar(bound) or _by_email(session, vouched))
        if trip.email not in (None, user.email):
            raise ProviderRefusal(Reason.SOMEBODY_ELSE, user_id=user.id)
        if user.deactivated_at:
            raise ProviderRefusal(Reason.DEACTIVATED, user_id=user.id)
        if trip.link_hash:
            _bind(session, user, issuer, vouched, trip.link_hash)
        elif session.scalar(bound) != user.id:  # asked again, now that the account is locked
            # An address may have been given to somebody new, so it never displaces a binding.
            held = select(Identity.user_id).filter_by(user_id=user.id, issuer=issuer)
            if session.scalar(held) or _by_email(session, vouched) != user.id:
                raise ProviderRefusal(Reason.NO_ACCOUNT, "bound to another subject", user_id=user.id)
            _bind(session, user, issuer, vouched, None)
        return logins.start_login(session, user, Means.PROVIDER, "the identity provider", visitor)


def _by_email(session: Session, vouched: Vouched) -> str:
    if vouched.verified_email is None:
        raise ProviderRefusal(Reason.NO_ACCOUNT, "the provider gave no verified address")
    with suppress(InvalidError):
        if user := find_user(session, vouched.verified_email):
            return user.id
    raise ProviderRefusal(Reason.NO_ACCOUNT, "no account has the verified address")


def _bind(session: Session, user: User, issuer: str, vouched: Vouched, link_hash: str | None) -> None:
    """A lead can open an account in anybody's name, so whoever had it before its owner came is shut out."""
    is_theirs = (vouched.verified_email or "").strip().lower() == user.email
    logins.take_over(session, user, link_hash, address_proven=is_theirs)
    if not insert_unless_present(session, Identity, user_id=user.id, issuer=issuer, subject=vouched.subject):
        raise ProviderRefusal(Reason.TAKEN, user_id=user.id)
    proof = "a link" if link_hash else "a verified address"
    summary = f"Bound {user.email} to the identity provider, by {proof}"
    audit.record(session, user, Action.ROLE, summary, subject_id=user.id)
