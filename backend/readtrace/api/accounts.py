from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Request, Response
from pydantic import BaseModel, Field

from readtrace.accounts import logins, mail
from readtrace.accounts.users import clean_email
from readtrace.api import tokens
from readtrace.api.access import Here, LoginToken, SignedIn
from readtrace.api.cookies import clear_cookie, set_cookie

router = APIRouter(tags=["accounts"])
router.include_router(tokens.router)

Secret = Annotated[str, Field(max_length=1000)]


class Me(BaseModel):
    id: str
    name: str
    email: str
    has_password: bool
    is_admin: bool


class WaysIn(BaseModel):
    mails_links: bool


class ResetRequest(BaseModel):
    email: str


class LinkSignIn(BaseModel):
    token: Secret


class PasswordSignIn(BaseModel):
    email: str
    password: Secret


class NewPassword(BaseModel):
    current: Secret
    new: Secret


@router.get("/login")
def ways_in(here: Here) -> WaysIn:
    return WaysIn(mails_links=here.settings.smtp_url is not None)


@router.post("/login/reset", status_code=204)
def ask_for_reset(body: ResetRequest, here: Here, afterwards: BackgroundTasks) -> None:
    """The reply goes first, so that neither it nor its delay says whether the address has an account."""
    afterwards.add_task(mail.ask_for_reset, here, clean_email(body.email))


@router.post("/login/link", status_code=204)
def sign_in_with_link(body: LinkSignIn, here: Here, request: Request, response: Response) -> None:
    _remember(logins.sign_in_with_link(here.db, body.token), here, request, response)


@router.post("/login/password", status_code=204)
def sign_in_with_password(body: PasswordSignIn, here: Here, request: Request, response: Response) -> None:
    token = logins.sign_in_with_password(here.db, email=body.email, password=body.password)
    _remember(token, here, request, response)


@router.delete("/login", status_code=204)
def sign_out(here: Here, token: LoginToken, request: Request, response: Response) -> None:
    logins.sign_out(here.db, token or "")
    clear_cookie(request, response, "login")


@router.get("/me")
def me(user: SignedIn, here: Here, token: LoginToken, request: Request, response: Response) -> Me:
    if token and logins.prolong_login(here.db, user, token):
        _remember(token, here, request, response)
    return Me(**vars(user), has_password=user.password_hash is not None)


@router.put("/me/password", status_code=204)
def set_password(body: NewPassword, here: Here, user: SignedIn, token: LoginToken) -> None:
    logins.set_password(here.db, user, current=body.current, new=body.new, login_token=token or "")


def _remember(token: str, here: Here, request: Request, response: Response) -> None:
    set_cookie(request, response, "login", token, logins.LOGIN_LIFETIME)
