"""What opening a link would do in this browser. Any site can send a browser to one, so the page asks."""

from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select

from readtrace.accounts import logins
from readtrace.accounts.hashing import token_hash
from readtrace.accounts.models import Login, User
from readtrace.accounts.visitor import Visitor
from readtrace.core.installation import Installation


class AccountName(BaseModel):
    name: str
    email: str


class LinkPreview(BaseModel):
    owner: AccountName
    displaces: AccountName | None = Field(description="Somebody else, who is signed in in this browser.")
    step: Literal["sign_in", "accept", "sign_in_first"] = Field(
        description="A link that only adds a project is accepted by its owner, who must be signed in."
    )


def preview_link(installation: Installation, token: str, visitor: Visitor) -> LinkPreview:
    hashed = token_hash(token)
    with installation.db.read() as session:
        owner = session.get_one(User, logins.link_owner(session, hashed))
        live = logins.login_of(visitor.login_token, installation.settings)
        present = session.scalar(select(User).join(Login).where(live))
        only_adds = logins.only_adds_a_project(session, owner, hashed)
    other = None if present is owner else present
    return LinkPreview(
        owner=AccountName(name=owner.name, email=owner.email),
        displaces=AccountName(name=other.name, email=other.email) if other else None,
        step="sign_in" if not only_adds else "accept" if present is owner else "sign_in_first",
    )
