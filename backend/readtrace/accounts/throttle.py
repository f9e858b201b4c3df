"""Limits on guessing, kept in the database so that they hold across processes and restarts.

A try is a strike against each of its subjects, and one strike is forgotten in each interval. So a row needs
only the time at which all will be. A strike is taken before the guess is checked, and given back if it
was right, so parallel guesses gain nothing.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

import structlog
from sqlalchemy import delete, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from readtrace.accounts.hashing import keyed_hash, sign_in_key
from readtrace.accounts.models import Strike
from readtrace.core.errors import NotSignedInError, TooManyError
from readtrace.core.installation import Installation
from readtrace.core.tables import now


class Limit(NamedTuple):
    name: str
    at_once: int
    interval: timedelta


KNOWN_BROWSER = Limit("known browser", 10, timedelta(minutes=1))
# Slower than ACCOUNT forgets, so that one address cannot use up an account's tries.
ACCOUNT_FROM_ADDRESS = Limit("account from address", 10, timedelta(minutes=2))
ACCOUNT = Limit("account", 20, timedelta(minutes=1))
ADDRESS = Limit("address", 100, timedelta(seconds=6))
PASSWORD_CHANGE = Limit("password change", 10, timedelta(minutes=1))
RESETS = Limit("resets", 100, timedelta(seconds=6))
WRONG_LINKS = Limit("wrong links", 100, timedelta(seconds=6))
WRONG_TOKENS = Limit("wrong tokens", 100, timedelta(seconds=6))

_SWEPT = 20


class Attempt:
    def __init__(self, installation: Installation, subjects: Mapping[Limit, str]) -> None:
        key = sign_in_key(installation)
        self._db = installation.db
        # Sorted, so that rows are always locked in one order.
        self._limits = dict(
            sorted((keyed_hash(key, limit.name, subject), limit) for limit, subject in subjects.items())
        )

    def check(self) -> None:
        """Writes nothing, so a flood of refused tries holds up no upload, and lengthens no wait."""
        with self._db.read() as session:
            rows = session.execute(
                select(Strike.key, Strike.forgotten_at).where(Strike.key.in_(self._limits))
            )
            self._require_room(dict(rows.all()))

    def strike(self) -> None:
        self.check()
        with self._db.write() as session:
            moments = self._lock(session)
            self._require_room(moments)
            for key, limit in self._limits.items():
                _store(session, key, max(moments[key], now()) + limit.interval)
            forgotten = select(Strike.key).where(Strike.forgotten_at < now()).limit(_SWEPT)
            session.execute(delete(Strike).where(Strike.key.in_(forgotten.with_for_update(skip_locked=True))))

    def give_back(self, session: Session) -> None:
        for key, moment in self._lock(session).items():
            _store(session, key, moment - self._limits[key].interval)

    def _lock(self, session: Session) -> dict[str, datetime]:
        dialect = postgresql if session.get_bind().dialect.name == "postgresql" else sqlite
        kept = {"forgotten_at": Strike.forgotten_at}
        lock = dialect.insert(Strike).on_conflict_do_update(index_elements=[Strike.key], set_=kept)
        return {
            key: session.scalars(
                lock.values(key=key, forgotten_at=now()).returning(Strike.forgotten_at)
            ).one()
            for key in self._limits
        }

    def _require_room(self, moments: Mapping[str, datetime]) -> None:
        wait_s = 0.0
        for key, moment in moments.items():
            _, at_once, interval = self._limits[key]
            wait_s = max(wait_s, (moment - now() - (at_once - 1) * interval).total_seconds())
        if wait_s:
            wait = "a second" if wait_s <= 1 else f"{ceil(wait_s)} seconds"
            raise TooManyError(f"There have been too many tries. Try again in {wait}.", wait_s)


@contextmanager
def counting_refusals(installation: Installation, limit: Limit, address: str) -> Iterator[None]:
    """For links and tokens. Nobody can guess 256 bits, so a right one works whatever its neighbours do."""
    try:
        yield
    except NotSignedInError:
        Attempt(installation, {limit: address}).strike()
        log_refusal(limit.name, address)
        raise


def log_refusal(reason: str, address: str, **more: object) -> None:
    """Never with what was typed: people put their password in the field for their address."""
    structlog.get_logger().warning("a sign-in was refused", reason=reason, address=address, **more)


def _store(session: Session, key: str, moment: datetime) -> None:
    session.execute(update(Strike).where(Strike.key == key).values(forgotten_at=moment))
