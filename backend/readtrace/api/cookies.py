"""The names and attributes of cookies."""

from datetime import timedelta
from typing import Literal

from fastapi import Request, Response
from fastapi.requests import HTTPConnection

from readtrace.core.settings import Settings

# login: who is signed in. known: this browser has been an account's. attempt: it has gone to the
# identity provider. afresh: the provider's session in it may be somebody else's.
Kind = Literal["login", "known", "attempt", "afresh"]


def cookie_name(settings: Settings, kind: Kind = "login") -> str:
    """Browsers let neither another host of the domain nor plain HTTP set a cookie with this prefix."""
    return f"__Host-readtrace_{kind}" if settings.is_https else f"readtrace_{kind}"


def get_cookie(request: HTTPConnection, kind: Kind) -> str | None:
    return request.cookies.get(cookie_name(request.app.state.installation.settings, kind))


def set_cookie(request: Request, response: Response, kind: Kind, value: str, lifetime: timedelta) -> None:
    settings: Settings = request.app.state.installation.settings
    response.set_cookie(
        cookie_name(settings, kind),
        value,
        max_age=int(lifetime.total_seconds()),
        httponly=True,
        samesite="lax",  # a strict one is not sent on the way back from the provider
        secure=settings.is_https or (not settings.public_url and request.scope["scheme"] == "https"),
    )


def clear_cookie(request: Request, response: Response, kind: Kind) -> None:
    set_cookie(request, response, kind, "", timedelta(0))
