from typing import Annotated, Literal

from fastapi import APIRouter, BackgroundTasks, Request, Response
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from readtrace.accounts import browsers, logins, mail, passwords, throttle
from readtrace.accounts.link_preview import LinkPreview, preview_link
from readtrace.accounts.users import clean_email, is_bound
from readtrace.api import tokens
from readtrace.api.access import Here, LoginToken, SignedIn
from readtrace.api.cookies import clear_cookie, set_cookie
from readtrace.api.errors import problem
from readtrace.api.turns import MEMBERS_HASHING, STRANGERS_HASHING
from readtrace.api.visitors import A_YEAR, Visiting, let_in, mark_as_known

router = APIRouter(tags=["accounts"])
router.include_router(tokens.router)

Secret = Annotated[str, Field(max_length=1000)]


class Me(BaseModel):
    id: str
    name: str
    email: str
    has_password: bool
    may_set_password: bool
    can_return: bool = Field(description="Whether they can sign in again without a new link.")
    is_admin: bool


class WaysIn(BaseModel):
    mails_links: bool
    provider: Literal["none", "offered", "only"]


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
    settings = here.settings
    return WaysIn(
        mails_links=settings.smtp_url is not None and not settings.oidc_only,
        provider="only" if settings.oidc_only else "offered" if settings.oidc_issuer else "none",
    )


@router.post("/login/reset", status_code=204)
def ask_for_reset(body: ResetRequest, here: Here, visitor: Visiting, afterwards: BackgroundTasks) -> None:
    """The reply goes first, so that neither it nor its delay says whether the address has an account."""
    logins.require_other_ways(here.settings)
    email = clean_email(body.email)
    throttle.Attempt(here, {throttle.RESETS: visitor.address}).strike()
    afterwards.add_task(mail.ask_for_reset, here, email)


@router.post("/login/link", status_code=204)
def sign_in_with_link(
    body: LinkSignIn, here: Here, visitor: Visiting, request: Request, response: Response
) -> None:
    with throttle.counting_refusals(here, throttle.WRONG_LINKS, visitor.address):
        let_in(request, response, visitor, logins.sign_in_with_link(here, body.token, visitor))


@router.post("/login/link/owner")
def link_owner(body: LinkSignIn, here: Here, visitor: Visiting) -> LinkPreview:
    """Spends nothing."""
    with throttle.counting_refusals(here, throttle.WRONG_LINKS, visitor.address):
        return preview_link(here, body.token, visitor)


@router.post("/login/password", status_code=204)
async def sign_in_with_password(
    body: PasswordSignIn, here: Here, visitor: Visiting, request: Request
) -> Response:
    guess = await run_in_threadpool(passwords.admit, here, body.email, visitor)
    turns, response = MEMBERS_HASHING if guess.from_known_browser else STRANGERS_HASHING, Response(None, 204)
    try:
        await turns.run(
            lambda: let_in(request, response, visitor, passwords.sign_in(here, guess, body.password))
        )
    except passwords.WrongPasswordError as error:
        response = problem(401, str(error))
        # After the reply, whose delay would otherwise say that there is such an account.
        response.background = BackgroundTask(passwords.note_wrong_password, here, error.user)
    return response


@router.delete("/login", status_code=204)
def sign_out(here: Here, token: LoginToken, request: Request, response: Response) -> None:
    logins.sign_out(here.db, token or "")
    clear_cookie(request, response, "login")
    response.headers["clear-site-data"] = '"cache"'  # the images; never "storage", which holds unsent reads
    if here.settings.oidc_issuer:  # the next person must not be let in by this one's session there
        set_cookie(request, response, "afresh", "1", A_YEAR)


@router.get("/me")
def me(user: SignedIn, here: Here, token: LoginToken) -> Me:
    logins.note_visit(here.db, user, token or "")
    has_password, only = user.password_hash is not None, here.settings.oidc_only
    with here.db.read() as session:
        can_return = has_password or only or is_bound(session, here.settings, user)
    return Me(**vars(user), has_password=has_password, may_set_password=not only, can_return=can_return)


@router.put("/me/password", status_code=204)
async def set_password(
    body: NewPassword, here: Here, user: SignedIn, visitor: Visiting, request: Request, response: Response
) -> None:
    def change() -> None:
        changed = passwords.set_password(
            here, user, current=body.current, new=body.new, login_token=visitor.login_token
        )
        mark_as_known(request, response, visitor, changed)

    await MEMBERS_HASHING.run(change)


@router.get("/me/browsers")
def list_browsers(user: SignedIn, here: Here, token: LoginToken) -> list[browsers.SignedInBrowser]:
    with here.db.read() as session:
        return browsers.list_browsers(session, here.settings, user, token or "")


@router.delete("/me/browsers", status_code=204)
def sign_out_other_browsers(
    user: SignedIn, here: Here, visitor: Visiting, request: Request, response: Response
) -> None:
    with here.db.write() as session:
        user = browsers.sign_out_others(session, user, visitor.login_token)
    mark_as_known(request, response, visitor, user)
