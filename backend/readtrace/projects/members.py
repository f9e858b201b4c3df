"""Who belongs to a project, and in which role."""

from collections.abc import Iterable

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from readtrace.accounts import audit
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.accounts.project_links import has_entered, open_to
from readtrace.accounts.users import clean_email
from readtrace.core.database import insert_unless_present
from readtrace.core.errors import ConflictError, ForbiddenError, NotFoundError
from readtrace.projects.models import Member, Project, Role
from readtrace.projects.projects import lock_project

TAKES_PART = and_(Member.removed_at.is_(None), Member.withdrawn_at.is_(None))

_OUTSIDER = "There is no such project, or you are not a member of it."


def require_admitted(session: Session, user: User, project_id: str) -> None:
    """Until it has opened the project's link, an unproven account may be another project's lead's."""
    if user.is_unproven and not session.scalar(select(open_to(user, project_id))):
        raise NotFoundError(_OUTSIDER)


def require_role(session: Session, user: User, project_id: str, needed: Role) -> Role:
    """The user's role, if it is enough. An outsider is not told that the project exists."""
    member = session.get(Member, (project_id, user.id))
    if user.is_admin and session.get(Project, project_id) is not None:
        return Role.LEAD
    if member is None:
        raise NotFoundError(_OUTSIDER)
    require_admitted(session, user, project_id)
    if member.withdrawn_at:
        raise ForbiddenError("You have withdrawn from this project.")
    if member.removed_at:
        raise ForbiddenError("A lead has removed you from this project.")
    if not member.role.includes(needed):
        raise ForbiddenError(f"This needs the role of {needed} in the project.")
    return member.role


def projects_of(session: Session, user: User) -> list[tuple[Project, Role]]:
    membership = and_(
        Member.project_id == Project.id,
        Member.user_id == user.id,
        TAKES_PART,
        open_to(user, Member.project_id),
    )
    rows = select(Project, Member.role).join(Member, membership, isouter=user.is_admin)
    return [
        (project, Role.LEAD if user.is_admin else role)
        for project, role in session.execute(rows.order_by(Project.name_key))
    ]


def leads_of(session: Session, project_id: str) -> list[User]:
    """Those who can act as one today."""
    leads = select(User).join(Member).where(Member.project_id == project_id, Member.role == Role.LEAD)
    admitted = ~User.is_unproven | has_entered(project_id)
    return list(session.scalars(leads.where(TAKES_PART, User.deactivated_at.is_(None), admitted)))


def ids_by_email(session: Session, project_id: str, emails: Iterable[str]) -> list[str]:
    wanted = [clean_email(email) for email in emails]
    members = select(User.email, User.id).join(Member).where(Member.project_id == project_id)
    found = dict(session.execute(members.where(User.email.in_(wanted))).all())
    if missing := [email for email in wanted if email not in found]:
        raise NotFoundError(f"{missing[0]} is not a member of this project.")
    return list(found.values())


def member_to_change(session: Session, project_id: str, user_id: str) -> tuple[Member, User]:
    """Changes to a project's members take turns, or two leads could each remove the other."""
    member = session.get(Member, (project_id, user_id))
    if member is None:
        raise NotFoundError("There is no such project, or no such member in it.")
    lock_project(session, project_id)
    session.refresh(member)
    return member, session.get_one(User, user_id)


def require_not_withdrawn(session: Session, project_id: str, user_id: str) -> None:
    member = session.get(Member, (project_id, user_id))
    if member and member.withdrawn_at:
        raise ForbiddenError("This reader has withdrawn from the project, so nothing more is kept.")


def require_another_lead(session: Session, project_id: str, leaving: User) -> None:
    """An admin leads every project, whatever their membership says."""
    if not leaving.is_admin and [lead.id for lead in leads_of(session, project_id)] == [leaving.id]:
        raise ConflictError(f"{leaving.name} is this project's only lead. Make somebody else a lead first.")


def change_role(session: Session, project_id: str, user_id: str, role: Role, *, actor: User) -> None:
    member, user = member_to_change(session, project_id, user_id)
    if member.role != role:
        require_another_lead(session, project_id, user)
        summary = f"Changed the role of {user.email} from {member.role} to {role}"
        audit.record(session, actor, Action.ROLE, summary, project_id=project_id, subject_id=user_id)
        member.role = role


def ensure_member(session: Session, project_id: str, user: User, role: Role) -> bool:
    """Add the user unless they belong already; say whether they were added."""
    return insert_unless_present(session, Member, project_id=project_id, user_id=user.id, role=role)
