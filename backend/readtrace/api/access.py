"""Who is asking, and what they may open. A route states its rule by the dependency that it takes.

No dependency holds a transaction: FastAPI ends those after answering, too late to report a failed commit.
"""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.requests import HTTPConnection
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer

from readtrace.accounts import throttle, tokens
from readtrace.accounts.logins import signed_in_user
from readtrace.accounts.models import User
from readtrace.api.cookies import get_cookie
from readtrace.api.limits.senders import address_of
from readtrace.core.errors import ForbiddenError, NotSignedInError
from readtrace.core.installation import Installation
from readtrace.core.tables import ID_PATTERN
from readtrace.projects.members import require_role
from readtrace.projects.models import Role
from readtrace.reads.handout import require_read
from readtrace.reads.models import Read

IdPath = Annotated[str, Path(pattern=ID_PATTERN)]
Offset = Annotated[int, Query(ge=0, le=10_000_000)]
Limit = Annotated[int, Query(ge=1, le=200)]


async def _installation(request: Request) -> Installation:
    installation: Installation = request.app.state.installation
    return installation


Here = Annotated[Installation, Depends(_installation)]


class _LoginCookie(APIKeyCookie):
    async def __call__(self, request: HTTPConnection) -> str | None:
        return get_cookie(request, "login")


_cookie = _LoginCookie(name="readtrace_login", description="Over HTTPS, `__Host-readtrace_login`.")
LoginToken = Annotated[str | None, Depends(_cookie)]
_bearer = HTTPBearer(auto_error=False, description="An API token. It opens the routes under /api/v1 alone.")
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def _user(here: Here, request: Request, cookie: LoginToken, bearer: _Bearer) -> User:
    # A proxy in front may send a bearer of its own along with the cookie.
    if bearer is None or (cookie and not bearer.credentials.startswith(tokens.PREFIX)):
        user = signed_in_user(here, cookie or "")
        # A page names its user, since another tab may have put somebody else's login in the cookie.
        if request.headers.get("readtrace-user", user.id) != user.id:
            raise NotSignedInError("Somebody else has signed in with this browser. Sign in again.")
        return user
    if not request.scope["path"].startswith("/api/v1/"):
        raise ForbiddenError("An API token opens only the routes under /api/v1.")
    with throttle.counting_refusals(here, throttle.WRONG_TOKENS, address_of(request.scope)):
        return tokens.token_owner(here.db, bearer.credentials)


SignedIn = Annotated[User, Depends(_user)]


def _admin(user: SignedIn) -> User:
    if not user.is_admin:
        raise ForbiddenError("Only an admin of this installation may do this.")
    return user


Admin = Annotated[User, Depends(_admin)]


def _project_as(needed: Role) -> Callable[..., str]:
    def project(project_id: IdPath, here: Here, user: SignedIn) -> str:
        with here.db.read() as session:
            require_role(session, user, project_id, needed)
        return project_id

    return project


def _read(*, own: bool) -> Callable[..., Read]:
    def read(read_id: IdPath, here: Here, user: SignedIn) -> Read:
        with here.db.read() as session:
            return require_read(session, user, read_id, own=own)

    return read


MemberProject = Annotated[str, Depends(_project_as(Role.READER))]
ReviewerProject = Annotated[str, Depends(_project_as(Role.REVIEWER))]
LeadProject = Annotated[str, Depends(_project_as(Role.LEAD))]
OwnRead = Annotated[Read, Depends(_read(own=True))]
VisibleRead = Annotated[Read, Depends(_read(own=False))]


def _reviewed_read(read: VisibleRead, here: Here, user: SignedIn) -> Read:
    with here.db.read() as session:
        require_role(session, user, read.project_id, Role.REVIEWER)
    return read


ReviewedRead = Annotated[Read, Depends(_reviewed_read)]
