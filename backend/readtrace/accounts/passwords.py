"""Signing in with a password, and choosing one. Hashing is slow, so it is done outside transactions."""

import re
from dataclasses import dataclass

from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher
from sqlalchemy import select

from readtrace.accounts import audit, logins, throttle
from readtrace.accounts.audit_models import Action
from readtrace.accounts.hashing import sign_in_key
from readtrace.accounts.models import Means, User
from readtrace.accounts.users import clean_email, find_user, lock_user
from readtrace.accounts.visitor import Visitor
from readtrace.core.errors import ForbiddenError, InvalidError, NotSignedInError
from readtrace.core.installation import Installation

MIN_LENGTH = 12
MIN_GUESSES = 10**6
_OWN_WORDS = ["readtrace", "radiology", "radiologist", "hospital", "doctor", "reader"]
_ESTIMATED_LENGTH = 20  # at 48, a password full of symbols took seconds to estimate

_passwords = PasswordHash([Argon2Hasher(time_cost=2, memory_cost=46 * 1024, parallelism=1)])


class WrongPasswordError(NotSignedInError):
    def __init__(self, user: User | None) -> None:
        super().__init__("The email address or the password is wrong.")
        self.user = user


@dataclass(frozen=True)
class Guess:
    email: str
    visitor: Visitor
    from_known_browser: bool
    attempt: throttle.Attempt


def admit(installation: Installation, email: str, visitor: Visitor) -> Guess:
    """The quick part of signing in. It is the same with and without an account, so it tells nothing."""
    logins.require_other_ways(installation.settings)
    email, address = clean_email(email), visitor.address
    subjects = {
        throttle.ACCOUNT_FROM_ADDRESS: f"{email} {address}",
        throttle.ACCOUNT: email,
        throttle.ADDRESS: address,
    }
    with installation.db.read() as session:
        epoch = session.scalar(select(User.login_epoch).filter_by(email=email)) or 0
    if is_known := visitor.is_known_to(sign_in_key(installation), email, epoch):
        subjects = {throttle.KNOWN_BROWSER: f"{email} {epoch}"}
    attempt = throttle.Attempt(installation, subjects)
    attempt.check()
    return Guess(email, visitor, is_known, attempt)


def sign_in(installation: Installation, guess: Guess, password: str) -> logins.NewLogin:
    guess.attempt.strike()
    with installation.db.read() as session:
        user = find_user(session, guess.email)
    if user is None or user.password_hash is None:
        _passwords.hash(password)  # which takes as long as checking one
    elif _passwords.verify(password, user.password_hash):
        with installation.db.write() as session:
            if (current := lock_user(session, user.id)).password_hash == user.password_hash:
                guess.attempt.give_back(session)
                return logins.start_login(session, current, Means.PASSWORD, "a password", guess.visitor)
    throttle.log_refusal("wrong password", guess.visitor.address, account=user and user.id)
    raise WrongPasswordError(user)


def note_wrong_password(installation: Installation, user: User | None) -> None:
    if user:
        audit.record_once(installation.db, user, Action.SIGN_IN, "A sign-in failed: wrong password")


def set_password(installation: Installation, user: User, *, current: str, new: str, login_token: str) -> User:
    """Set a password, sign out every browser but this one, and end any link that was mailed."""
    logins.require_other_ways(installation.settings)
    if len(new) < MIN_LENGTH:
        raise InvalidError(f"A password needs at least {MIN_LENGTH} characters.")
    throttle.Attempt(installation, {throttle.PASSWORD_CHANGE: user.id}).strike()
    if user.password_hash and not _passwords.verify(current, user.password_hash):
        audit.record_once(installation.db, user, Action.SIGN_IN, "A password change failed: wrong password")
        raise ForbiddenError("The current password is wrong.")
    _require_strength(new, user)
    password_hash = _passwords.hash(new)
    with installation.db.write() as session:
        user = logins.require_login(session, user, login_token)
        user.password_hash = password_hash
        logins.end_logins(session, user, but=login_token)
        logins.revoke_mailed_links(session, user)
        audit.record(session, user, Action.EDIT, "Set a password")
    return user


def _require_strength(password: str, user: User) -> None:
    from zxcvbn import zxcvbn  # slow to import

    about_them = [user.email, user.name, user.name.replace(" ", ""), user.email.partition("@")[0]]
    words = [*_OWN_WORDS, *about_them, *re.findall(r"\w{3,}", f"{user.name} {user.email}")]
    start, *words = (text[:_ESTIMATED_LENGTH] for text in (password, *words))
    if zxcvbn(start, words)["guesses"] < MIN_GUESSES:
        raise InvalidError(
            "This password is easy to guess. Avoid common passwords, patterns and your own name: "
            "a few unrelated words make a good one."
        )
