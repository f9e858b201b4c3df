"""Where somebody is signed in."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts import audit, logins
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import token_hash
from readtrace.accounts.models import Login, User
from readtrace.core.settings import Settings


class SignedInBrowser(BaseModel):
    browser: str
    created_at: datetime
    is_this_one: bool


def list_browsers(session: Session, settings: Settings, user: User, token: str) -> list[SignedInBrowser]:
    theirs = select(Login).join(User).where(User.id == user.id, logins.valid_login(settings))
    return [
        SignedInBrowser(**vars(login), is_this_one=login.token_hash == token_hash(token))
        for login in session.scalars(theirs.order_by(Login.created_at.desc()))
    ]


def sign_out_others(session: Session, user: User, token: str) -> User:
    user = logins.require_login(session, user, token)
    logins.end_logins(session, user, but=token)
    audit.record(session, user, Action.SIGN_IN, "Signed out their other browsers")
    return user
