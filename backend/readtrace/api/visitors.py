"""The browser that is signing in, and the cookies that it leaves with."""

from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Request, Response

from readtrace.accounts.hashing import sign_in_key
from readtrace.accounts.logins import LONGEST_LOGIN, NewLogin
from readtrace.accounts.models import User
from readtrace.accounts.visitor import Visitor
from readtrace.api.cookies import get_cookie, set_cookie
from readtrace.api.limits.senders import address_of

A_YEAR = timedelta(days=365)


async def _visitor(request: Request) -> Visitor:
    return Visitor(
        address=address_of(request.scope),
        user_agent=request.headers.get("user-agent", "")[:500],
        login_token=get_cookie(request, "login") or "",
        marks=get_cookie(request, "known") or "",
    )


Visiting = Annotated[Visitor, Depends(_visitor)]


def let_in(request: Request, response: Response, visitor: Visitor, login: NewLogin) -> None:
    set_cookie(request, response, "login", login.token, LONGEST_LOGIN)
    mark_as_known(request, response, visitor, login.user)


def mark_as_known(request: Request, response: Response, visitor: Visitor, user: User) -> None:
    key = sign_in_key(request.app.state.installation)
    set_cookie(request, response, "known", visitor.marks_with(key, user), A_YEAR)
