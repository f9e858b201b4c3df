"""Whom a request counts against: a login or token once it has proved real, and otherwise an address."""

import ipaddress
from collections import OrderedDict
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Scope

from readtrace.accounts import tokens
from readtrace.accounts.logins import signed_in_user
from readtrace.api.cookies import get_cookie
from readtrace.api.limits.rates import MAX_SENDERS
from readtrace.core.installation import Installation


class Credentials:
    """Those that have proved real. This grants no access: every route checks for itself."""

    def __init__(self) -> None:
        self._real: OrderedDict[str, None] = OrderedDict()

    def __contains__(self, credential: str) -> bool:
        return credential in self._real

    async def prove(self, installation: Installation, credential: str) -> None:
        """Raises `NotSignedInError`."""
        if credential.startswith(tokens.PREFIX):
            await run_in_threadpool(tokens.token_owner, installation.db, credential)
        else:
            await run_in_threadpool(signed_in_user, installation, credential)
        self._real[credential] = None
        if len(self._real) > MAX_SENDERS:
            self._real.popitem(last=False)

    def forget(self, credential: str) -> None:
        self._real.pop(credential, None)


def credential_of(request: Request) -> str:
    bearer = request.headers.get("authorization", "").partition(" ")[2].strip()
    return bearer if bearer.startswith(tokens.PREFIX) else get_cookie(request, "login") or ""


def address_of(scope: Scope) -> str:
    """With IPv6 a household has a whole /64 to choose from."""
    host: str = (scope.get("client") or ("",))[0][:64]
    if ":" in host:
        with suppress(ValueError):
            address = ipaddress.IPv6Address(host)
            return str(address.ipv4_mapped or address.packed[:8].hex())
    return host
