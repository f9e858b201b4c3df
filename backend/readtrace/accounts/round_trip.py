"""A browser's way to the provider and back. Nothing is stored, so any process can receive it.

The state is the trip, signed together with a random cookie. The nonce and the PKCE verifier follow from the
same two and the installation's key. So all three are new for each trip, and of no use in another browser.
"""

import hmac
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import timedelta

from pydantic import BaseModel, Field

from readtrace.accounts import provider
from readtrace.accounts.hashing import keyed_hash, new_token, sign_in_key
from readtrace.accounts.refusals import ProviderRefusal, Reason
from readtrace.core.installation import Installation

LIFETIME = timedelta(minutes=15)


class Trip(BaseModel):
    path: str  # where it ends
    link_hash: str | None  # of a sign-in link, whose account is to be bound
    email: str | None  # of the only account that may come back
    began_s: int = Field(default_factory=lambda: int(time.time()))
    salt: str = Field(default_factory=new_token)


def own_path(path: str) -> str:
    """With one leading slash and none of `\\`, `:`, `.` or a control character, it cannot leave the site."""
    return path if len(path) <= 200 and re.fullmatch(r"(/[\w-]+)+", path, re.ASCII) else "/"


def depart(installation: Installation, trip: Trip, *, cookie: str, afresh: bool) -> str:
    """The address to send the browser to."""
    key, packed = sign_in_key(installation), urlsafe_b64encode(trip.model_dump_json().encode()).decode()
    packed = packed.rstrip("=")
    return provider.authorization_url(
        installation.settings,
        state=f"{packed}.{keyed_hash(key, 'state', packed, cookie)}",
        nonce=keyed_hash(key, "nonce", packed, cookie),
        verifier=keyed_hash(key, "verifier", packed, cookie),
        afresh=afresh,
        email=trip.email,
    )


def trip_of(installation: Installation, *, state: str, cookie: str) -> Trip:
    packed, _, signature = state.partition(".")
    expected = keyed_hash(sign_in_key(installation), "state", packed, cookie)
    if not (cookie and hmac.compare_digest(signature.encode(errors="replace"), expected.encode())):
        raise ProviderRefusal(Reason.EXPIRED, "the state is not this browser's")
    trip = Trip.model_validate_json(urlsafe_b64decode(packed + "=="))
    if time.time() - trip.began_s > LIFETIME.total_seconds():
        raise ProviderRefusal(Reason.EXPIRED, "the state is too old")
    return trip


def arrive(installation: Installation, *, state: str, cookie: str, code: str) -> provider.Vouched:
    key, packed = sign_in_key(installation), state.partition(".")[0]
    return provider.redeem(
        installation.settings,
        code=code,
        nonce=keyed_hash(key, "nonce", packed, cookie),
        verifier=keyed_hash(key, "verifier", packed, cookie),
    )
