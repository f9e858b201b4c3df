"""Signing in through the OpenID Connect provider."""

import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from readtrace.accounts import identities, logins, round_trip, throttle
from readtrace.accounts.hashing import new_token, token_hash
from readtrace.accounts.provider import CALLBACK_PATH
from readtrace.accounts.refusals import ProviderRefusal, Reason
from readtrace.accounts.users import clean_email
from readtrace.accounts.visitor import Visitor
from readtrace.api.access import Here
from readtrace.api.cookies import clear_cookie, get_cookie, set_cookie
from readtrace.api.turns import PROVIDER_CALLS
from readtrace.api.visitors import A_YEAR, Visiting, let_in
from readtrace.core.errors import NotSignedInError, UnavailableError
from readtrace.core.installation import Installation

router = APIRouter(tags=["accounts"])


class ProviderSignIn(BaseModel):
    path: str = Field("/", description="The page to end on.")
    token: str | None = Field(None, max_length=1000, description="A sign-in link's, to bind its account.")
    email: str | None = Field(None, description="Only this account may sign in.")


class ProviderAddress(BaseModel):
    url: str


@router.post("/api/ui/login/provider")
async def go_to_provider(
    body: ProviderSignIn, here: Here, visitor: Visiting, request: Request, response: Response
) -> ProviderAddress:
    if not here.settings.oidc_issuer:
        raise NotSignedInError("This site has no identity provider.")
    trip = round_trip.Trip(
        path=round_trip.own_path(body.path),
        link_hash=None if body.token is None else token_hash(body.token),
        email=None if body.email is None else clean_email(body.email),
    )
    held = get_cookie(request, "attempt") or ""  # another tab may be on its way
    cookie = held if re.fullmatch(r"[\w-]{43}", held, re.ASCII) else new_token()
    # On a shared computer, the provider may still know the browser as the last person's.
    afresh = bool(trip.link_hash or get_cookie(request, "afresh"))

    def depart() -> str:
        if trip.link_hash:
            with (
                throttle.counting_refusals(here, throttle.WRONG_LINKS, visitor.address),
                here.db.read() as db,
            ):
                logins.link_owner(db, trip.link_hash)
        return round_trip.depart(here, trip, cookie=cookie, afresh=afresh)

    try:
        url = await PROVIDER_CALLS.run(depart)
    except ProviderRefusal as refusal:
        _log(refusal, visitor)
        raise UnavailableError(
            "Your organisation's sign-in service cannot be reached. Try again shortly, or tell an admin."
        ) from None
    set_cookie(request, response, "attempt", cookie, round_trip.LIFETIME)
    return ProviderAddress(url=url)


@router.get(CALLBACK_PATH, include_in_schema=False)
async def back_from_provider(here: Here, visitor: Visiting, request: Request) -> RedirectResponse:
    return await PROVIDER_CALLS.run(lambda: _receive(here, visitor, request))


def _receive(here: Installation, visitor: Visitor, request: Request) -> RedirectResponse:
    query, trip = request.query_params, None
    state, cookie = query.get("state", ""), get_cookie(request, "attempt") or ""
    try:
        trip = round_trip.trip_of(here, state=state, cookie=cookie)
        if query.get("iss") not in (None, here.settings.oidc_issuer):
            raise ProviderRefusal(Reason.FAILED, "the reply names another issuer")
        if "error" in query or not query.get("code"):
            raise ProviderRefusal(Reason.DENIED, re.sub(r"[^a-z_]", "", query.get("error", "")[:40]))
        vouched = round_trip.arrive(here, state=state, cookie=cookie, code=query["code"])
        login = identities.sign_in(here, vouched, trip, visitor)
    except ProviderRefusal as refusal:
        _log(refusal, visitor)
        is_again = trip and trip.email
        response = RedirectResponse(f"/sign-in?problem={refusal.reason}{'&again' if is_again else ''}", 303)
        if trip:  # or the provider would send the same person back at once
            set_cookie(request, response, "afresh", "1", A_YEAR)
        return response
    response = RedirectResponse(trip.path, 303)
    let_in(request, response, visitor, login)
    clear_cookie(request, response, "attempt")
    clear_cookie(request, response, "afresh")
    return response


def _log(refusal: ProviderRefusal, visitor: Visitor) -> None:
    throttle.log_refusal(
        f"provider: {refusal.reason}", visitor.address, detail=refusal.detail, account=refusal.user_id
    )
