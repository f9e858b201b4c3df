"""A project's members, and how far each has come."""

import unicodedata
from collections import Counter
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Label, case, select
from sqlalchemy.orm import Session

from readtrace.accounts.mail_models import Mail
from readtrace.accounts.models import ProjectLink, SignInLink, User
from readtrace.accounts.project_links import has_entered
from readtrace.core.tables import now
from readtrace.projects.models import Member, Role
from readtrace.projects.terms import current_number

Stage = Literal["invited", "signed_in", "accepted", "practised", "withdrawn", "removed", "deactivated"]


class MemberRow(BaseModel):
    user_id: str
    name: str
    email: str
    role: Role
    stage: Stage = Field(description="`accepted` and `practised` need the current version of the terms.")
    terms_version: int | None
    has_link: bool = Field(description="Whether a sign-in link, shown or mailed, still works.")


class MemberPage(BaseModel):
    members: list[MemberRow]
    total: int = Field(description="How many match.")
    stages: dict[str, int] = Field(description="How many of all the members are at each stage.")


def list_members(
    session: Session,
    project_id: str,
    *,
    search: str = "",
    stage: Stage | None = None,
    offset: int,
    limit: int,
) -> MemberPage:
    """Searched and sorted here, since SQLite knows the case of no letter beyond ASCII."""
    terms = current_number(session, project_id)
    rows = select(User.id, User.name, User.email, Member.role, Member.terms_version, _stage(terms))
    everybody = session.execute(rows.join(Member).where(Member.project_id == project_id)).all()
    words = _plain(search).split()
    found = [row for row in everybody if stage in (None, row[-1])]
    for word in words:
        found = [row for row in found if word in _plain(f"{row[1]} {row[2]}")]
    page = sorted(found, key=lambda row: (_plain(row[1]), row[2]))[offset : offset + limit]
    linked = _with_link(session, project_id, [row.id for row in page])
    members = [MemberRow(**row._mapping, user_id=row.id, has_link=row.id in linked) for row in page]
    return MemberPage(members=members, total=len(found), stages=Counter(row[-1] for row in everybody))


def _stage(terms: int) -> Label[str]:
    has_accepted = Member.terms_version == terms
    return case(
        (Member.withdrawn_at.is_not(None), "withdrawn"),
        (Member.removed_at.is_not(None), "removed"),
        (User.deactivated_at.is_not(None), "deactivated"),
        (has_accepted & Member.practised_at.is_not(None), "practised"),
        (has_accepted, "accepted"),
        (has_entered(Member.project_id), "signed_in"),
        else_="invited",
    ).label("stage")


def _with_link(session: Session, project_id: str, user_ids: list[str]) -> set[str]:
    shown = select(SignInLink.user_id).where(SignInLink.user_id.in_(user_ids), SignInLink.expires_at > now())
    mailed = select(Mail.user_id).where(Mail.user_id.in_(user_ids), Mail.link_expires_at > now())
    led = select(ProjectLink.user_id).filter_by(project_id=project_id)
    led = led.where(ProjectLink.token_hash.is_not(None), ProjectLink.expires_at > now())
    return set(session.scalars(shown.union(mailed, led)))


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
