"""Every account and project of the installation, for its admins."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, func, or_, select, true
from sqlalchemy.orm import Session

from readtrace.accounts.models import Identity, User
from readtrace.cases.models import Case
from readtrace.projects.models import Member, Project, Role
from readtrace.reads.models import Read

AccountKind = Literal["all", "admins", "deactivated", "never_signed_in"]

_KINDS: dict[AccountKind, ColumnElement[bool]] = {
    "all": true(),
    "admins": User.is_admin.is_(True),
    "deactivated": User.deactivated_at.is_not(None),
    "never_signed_in": User.first_signed_in_at.is_(None),
}
_BELONGS = (Member.removed_at.is_(None), Member.withdrawn_at.is_(None))


class AccountRole(BaseModel):
    project_id: str
    project_name: str
    role: Role


class Account(BaseModel):
    id: str
    name: str
    email: str
    is_admin: bool
    is_bound: bool
    first_signed_in_at: datetime | None
    deactivated_at: datetime | None
    roles: list[AccountRole]


class AccountPage(BaseModel):
    total: int
    items: list[Account]


class ProjectCounts(BaseModel):
    id: str
    name: str
    created_at: datetime
    members: int
    cases: int
    reads: int


def list_accounts(
    session: Session, *, search: str, kind: AccountKind, offset: int, limit: int
) -> AccountPage:
    chosen = [_KINDS[kind], *map(_has_word, search.split())]
    users = session.scalars(
        select(User).where(*chosen).order_by(func.lower(User.name), User.email).offset(offset).limit(limit)
    ).all()
    roles: dict[str, list[AccountRole]] = {user.id: [] for user in users}
    rows = select(Member.user_id, Project, Member.role).join(Project, Project.id == Member.project_id)
    for user_id, project, role in session.execute(
        rows.where(Member.user_id.in_(roles), *_BELONGS).order_by(Project.name_key)
    ):
        roles[user_id].append(AccountRole(project_id=project.id, project_name=project.name, role=role))
    bound = set(session.scalars(select(Identity.user_id).where(Identity.user_id.in_(roles))))
    return AccountPage(
        total=session.execute(select(func.count(User.id)).where(*chosen)).scalar_one(),
        items=[Account(**vars(user), is_bound=user.id in bound, roles=roles[user.id]) for user in users],
    )


def list_projects(session: Session) -> list[ProjectCounts]:
    def count(table: type[Member | Case | Read], *conditions: ColumnElement[bool]) -> ColumnElement[int]:
        return select(func.count()).where(table.project_id == Project.id, *conditions).scalar_subquery()

    rows = select(Project, count(Member, *_BELONGS), count(Case), count(Read, Read.submitted_at.is_not(None)))
    return [
        ProjectCounts(**vars(project), members=members, cases=cases, reads=reads)
        for project, members, cases, reads in session.execute(rows.order_by(Project.name_key))
    ]


def _has_word(word: str) -> ColumnElement[bool]:
    # SQLite folds the case of ASCII alone, so the usual spellings are tried.
    spellings = dict.fromkeys((word, word.lower(), word.title(), word.upper()))
    return or_(
        User.email.contains(word.lower(), autoescape=True),
        *(User.name.icontains(spelling, autoescape=True) for spelling in spellings),
    )
