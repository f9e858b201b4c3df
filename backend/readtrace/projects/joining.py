"""What a member does before they see an image: profile, terms, the choice about their voice, practice."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts.audit import record
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.core.errors import ConflictError, ForbiddenError, InvalidError
from readtrace.core.tables import now
from readtrace.projects.members import ensure_member, require_not_withdrawn, require_role
from readtrace.projects.models import Member, Project, Role
from readtrace.projects.profile import Profile, ProfileSoFar, profile_so_far
from readtrace.projects.terms import Terms, current_number, current_terms, terms_of
from readtrace.projects.terms_models import Acceptance, VoiceChoice
from readtrace.protocols.schema import Capture
from readtrace.protocols.versions import current_version

Step = Literal["profile", "terms", "practice"]

_TO_DO: dict[Step, str] = {
    "profile": "give your profile",
    "terms": "accept the project's current terms",
    "practice": "do the practice read",
}


class AcceptedTerms(BaseModel):
    terms: Terms
    language: str
    accepted_at: datetime


class Participation(BaseModel):
    project_name: str
    role: Role
    steps_left: list[Step]
    profile: ProfileSoFar
    terms: Terms = Field(description="The current version.")
    accepted: AcceptedTerms | None = Field(description="The latest version that they accepted.")
    voice_released: bool
    voice_chosen: bool
    capture: Capture = Field(description="By the current protocol.")


def steps_left(session: Session, user: User, project_id: str) -> list[Step]:
    """Before they may read. A lead has none: the images and the terms are theirs."""
    member = session.get(Member, (project_id, user.id))
    if require_role(session, user, project_id, Role.READER) == Role.LEAD or member is None:
        return []
    done: dict[Step, bool] = {
        "profile": member.profile_given_at is not None,
        "terms": member.terms_version == current_number(session, project_id),
        "practice": member.practised_at is not None,
    }
    return [step for step in done if not done[step]]


def require_joined(session: Session, user: User, project_id: str) -> None:
    if left := steps_left(session, user, project_id):
        raise ForbiddenError(f"Before you read a case, {' and '.join(_TO_DO[step] for step in left)}.")


def require_terms(session: Session, user: User, project_id: str) -> None:
    if "terms" in steps_left(session, user, project_id):
        raise ForbiddenError(f"Before you see a case, {_TO_DO['terms']}.")


def participation(session: Session, user: User, project_id: str) -> Participation:
    member = session.get(Member, (project_id, user.id))
    own = select(Acceptance).filter_by(project_id=project_id, user_id=user.id)
    last = session.scalar(own.order_by(Acceptance.created_at.desc()).limit(1))
    accepted = None
    if last and member and member.terms_version:
        terms = terms_of(session, project_id, last.version)
        accepted = AcceptedTerms(terms=terms, language=last.language, accepted_at=last.created_at)
    return Participation(
        project_name=session.get_one(Project, project_id).name,
        role=require_role(session, user, project_id, Role.READER),
        steps_left=steps_left(session, user, project_id),
        profile=profile_so_far(session, project_id, user.id),
        terms=current_terms(session, project_id),
        accepted=accepted,
        voice_released=bool(member and member.voice_released),
        voice_chosen=_voice_chosen(session, user, project_id),
        capture=current_version(session, project_id).protocol.capture,
    )


def give_profile(session: Session, user: User, project_id: str, profile: Profile) -> None:
    member = _member(session, user, project_id)
    member.country, member.languages = profile.country, profile.languages
    member.level, member.years, member.profile_given_at = profile.level, profile.years, now()
    _record(session, user, project_id, "Gave their profile")


def accept_terms(session: Session, user: User, project_id: str, *, version: int, language: str) -> None:
    member = _member(session, user, project_id)
    terms = current_terms(session, project_id)
    if version != terms.version:
        raise ConflictError(f"The terms have changed. Read version {terms.version}, and accept that.")
    if language not in (text.language for text in terms.texts):
        raise InvalidError(f"Version {version} of the terms has no text in the language {language!r}.")
    if member.terms_version != version:
        member.terms_version = version
        session.add(Acceptance(project_id=project_id, user_id=user.id, version=version, language=language))
        _record(session, user, project_id, f"Accepted version {version} of the terms ({language})")


def choose_voice(session: Session, user: User, project_id: str, *, released: bool) -> None:
    """A first "no" is kept too, since it is an answer."""
    member = _member(session, user, project_id)
    if released != member.voice_released or not _voice_chosen(session, user, project_id):
        member.voice_released = released
        session.add(VoiceChoice(project_id=project_id, user_id=user.id, released=released))
        _record(session, user, project_id, f"{'Allowed' if released else 'Refused'} release of their voice")


def finish_practice(session: Session, user: User, project_id: str) -> None:
    """The recording stays on the device, so this takes the reader's word for it."""
    member = _member(session, user, project_id)
    if member.practised_at is None:
        member.practised_at = now()
        _record(session, user, project_id, "Did the practice read")


def _voice_chosen(session: Session, user: User, project_id: str) -> bool:
    choices = select(VoiceChoice.id).filter_by(project_id=project_id, user_id=user.id)
    return session.scalar(choices.limit(1)) is not None


def _member(session: Session, user: User, project_id: str) -> Member:
    """Locked, and checked again under the lock, so that nothing is written after a withdrawal."""
    if user.is_admin:
        ensure_member(session, project_id, user, Role.LEAD)
    member = session.get_one(Member, (project_id, user.id), with_for_update={"key_share": True})
    require_not_withdrawn(session, project_id, user.id)
    return member


def _record(session: Session, user: User, project_id: str, summary: str) -> None:
    record(session, user, Action.EDIT, summary, project_id=project_id, subject_id=user.id)
