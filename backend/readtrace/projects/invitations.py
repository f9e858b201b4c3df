"""Adding people to a project, and getting a sign-in link to them."""

import csv
import io
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts import audit, mail, project_links
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.accounts.users import clean_email
from readtrace.core.csv_cells import safe_cell
from readtrace.core.database import insert_missing
from readtrace.core.errors import ConflictError, ForbiddenError, InvalidError, TooLargeError
from readtrace.core.settings import Settings
from readtrace.core.text import clean_name
from readtrace.projects.invitation_limits import require_mail_allowance
from readtrace.projects.members import TAKES_PART, member_to_change
from readtrace.projects.models import Member, Project
from readtrace.projects.profile import COUNTRIES
from readtrace.projects.projects import lock_project
from readtrace.projects.roster import MAX_PEOPLE, Invitee

Outcome = Literal["invited", "member", "removed", "withdrawn", "deactivated"]


class Welcome(BaseModel):
    user_id: str
    email: str
    name: str
    outcome: Outcome = Field(description="`member`, `removed` and `withdrawn` mean that nothing changed.")
    path: str | None = Field(
        None, description="Their link to this project, unless they will find it in their account."
    )
    needs_account: bool = Field(False, description="Whether the link works only once they are signed in.")
    mailed: bool = False


def known_to(session: Session, project_id: str) -> dict[str, Outcome]:
    """By address, those for whom an invitation would change nothing."""
    members = select(User.email, Member.withdrawn_at, Member.removed_at).join(Member)
    return {
        email: "withdrawn" if withdrawn else "removed" if removed else "member"
        for email, withdrawn, removed in session.execute(members.where(Member.project_id == project_id))
    }


def invite(
    session: Session, settings: Settings, project_id: str, people: Sequence[Invitee], *, actor: User
) -> list[Welcome]:
    """One for each address. Whoever is or was a member keeps their role, their standing and their link."""
    if len(people) > MAX_PEOPLE:
        raise TooLargeError(f"At most {MAX_PEOPLE:,} people can be invited at once.")
    wanted: dict[str, Invitee] = {}
    for person in people:
        if person.country not in (None, *COUNTRIES):
            raise InvalidError("A country is given by its two-letter ISO code, such as KE.")
        wanted.setdefault(clean_email(person.email), person)
    names = {email: clean_name(person.name, what="A person's name") for email, person in wanted.items()}

    lock_project(session, project_id)
    known = known_to(session, project_id)
    insert_missing(session, User, [{"email": email, "name": names[email]} for email in sorted(names)])
    users = {user.email: user for user in _locked(session, list(wanted))}
    new = [users[email] for email in wanted if email not in known]
    for user in new:
        person = wanted[user.email]
        session.add(
            Member(project_id=project_id, user_id=user.id, **person.model_dump(exclude={"email", "name"}))
        )
        summary = f"Invited {user.email} as a {person.role}"
        audit.record(session, actor, Action.ROLE, summary, project_id=project_id, subject_id=user.id)

    sent = {each.email: each for each in _send(session, settings, project_id, new, actor)}
    return [sent.get(email) or _invitation(users[email], known[email]) for email in wanted]


def renew_link(
    session: Session, settings: Settings, project_id: str, user_id: str, *, actor: User
) -> Welcome:
    member, user = member_to_change(session, project_id, user_id)
    if member.removed_at or member.withdrawn_at or user.deactivated_at:
        raise ConflictError(f"{user.name} no longer takes part in this project.")
    waiting = _waiting(session, project_id, [user.email])
    for invitation in _renew(session, settings, project_id, waiting, actor):
        if invitation.path or invitation.mailed:
            return invitation
    raise ForbiddenError(f"{user.name} has a way into this project, so only an admin can make them a link.")


def renew_links(session: Session, settings: Settings, project_id: str, *, actor: User) -> list[Welcome]:
    """For all who have not come in yet."""
    waiting = select(User.email).join(Member).where(Member.project_id == project_id, TAKES_PART)
    emails = session.scalars(
        waiting.where(~project_links.has_entered(project_id), User.deactivated_at.is_(None))
    )
    return _renew(session, settings, project_id, _waiting(session, project_id, emails.all()), actor)


def link_sheet(invitations: Sequence[Welcome], site_url: str) -> str:
    """CSV for a mail merge. Only a link's hash is stored, so this cannot be made later."""
    text = io.StringIO()
    text.write("\ufeff")  # or Excel misreads every accent
    writer = csv.writer(text)
    writer.writerow(["name", "email", "link"])
    for each in invitations:
        if each.outcome == "invited":
            writer.writerow(
                map(safe_cell, (each.name, each.email, site_url.rstrip("/") + (each.path or "/")))
            )
    return text.getvalue()


def _locked(session: Session, emails: Sequence[str]) -> Sequence[User]:
    """In one order, since another project may be inviting the same people."""
    users = select(User).where(User.email.in_(emails)).order_by(User.email).with_for_update(key_share=True)
    return session.scalars(users.execution_options(populate_existing=True)).all()


def _waiting(session: Session, project_id: str, emails: Sequence[str]) -> list[User]:
    users = _locked(session, emails)
    inside = select(User.id).where(User.email.in_(emails), project_links.has_entered(project_id))
    entered = set(session.scalars(inside))
    return [user for user in users if user.id not in entered]


def _renew(
    session: Session, settings: Settings, project_id: str, users: Sequence[User], actor: User
) -> list[Welcome]:
    for user in users:
        summary = f"Invited {user.email} again"
        audit.record(session, actor, Action.EDIT, summary, project_id=project_id, subject_id=user.id)
    return _send(session, settings, project_id, users, actor)


def _send(
    session: Session, settings: Settings, project_id: str, users: Sequence[User], actor: User
) -> list[Welcome]:
    """Whoever has proven their address needs no link, and an admin's account is no lead's to open."""
    if settings.smtp_url:
        require_mail_allowance(session, project_id, users)
    project_name = session.get_one(Project, project_id).name
    unproven = (user for user in users if user.is_unproven or user.first_signed_in_at is None)
    linked = [user for user in unproven if not (user.is_admin or user.deactivated_at)]
    paths = project_links.issue(session, linked, project_id, actor=actor)
    invitations = []
    with session.no_autoflush:  # the new rows then go in together
        for user in users:
            invitation = _invitation(user, "deactivated" if user.deactivated_at else "invited")
            invitation.path = paths.get(user.id)
            invitation.needs_account = user.id in paths and user.is_unproven
            invitation.mailed = mail.invite(
                session, settings, user, project_id=project_id, project_name=project_name, inviter=actor
            )
            invitations.append(invitation)
    if links := len(paths):
        audit.record(
            session, actor, Action.DOWNLOAD, f"Was given sign-in links: {links}", project_id=project_id
        )
    return invitations


def _invitation(user: User, outcome: Outcome) -> Welcome:
    return Welcome(user_id=user.id, email=user.email, name=user.name, outcome=outcome)
