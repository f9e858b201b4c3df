"""Whether a project is on track, and what needs its lead. Every figure is worked out when it is asked for."""

from collections import Counter
from datetime import timedelta, tzinfo

from pydantic import BaseModel, Field
from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.assignments.models import Assignment, Skip, SkipReason, Slots
from readtrace.assignments.progress import ProjectProgress, project_progress
from readtrace.cohort.attention import Quality, project_quality
from readtrace.cohort.pace import Pace, project_pace
from readtrace.cohort.reader_list import STANDING, ReaderStanding
from readtrace.core.tables import now
from readtrace.jobs.models import Job, JobState
from readtrace.projects.models import Level, Member, Role
from readtrace.projects.terms_models import TermsVersion

SKIPS_ARE_NEWS_FOR = timedelta(days=7)


class ReaderGroup(BaseModel):
    country: str | None
    level: Level | None
    readers: int


class Overview(BaseModel):
    progress: ProjectProgress
    pace: Pace
    quality: Quality
    standings: dict[ReaderStanding, int] = Field(description="Of the members whose role is reader.")
    groups: list[ReaderGroup] = Field(description="Of those of them who are active.")
    failed_jobs: int
    skips: dict[SkipReason, int]
    pressing_skips: dict[SkipReason, int] = Field(
        description="Of the last week, or of a case that shows who the patient is and is still offered."
    )
    own_terms: bool = Field(description="Whether a lead has replaced the default terms.")


def project_overview(session: Session, project_id: str, *, zone: tzinfo) -> Overview:
    """Days begin at midnight in `zone`."""
    people = select(STANDING, Member.country, Member.level).join_from(Member, User, Member.user_id == User.id)
    readers = session.execute(people.where(Member.project_id == project_id, Member.role == Role.READER)).all()
    groups = Counter((country, level) for standing, country, level in readers if standing == "active")
    failed = select(func.count()).where(Job.project_id == project_id, Job.state == JobState.FAILED)
    published = select(func.count(TermsVersion.published_by_id)).where(TermsVersion.project_id == project_id)
    skips = select(Skip.reason, func.count()).where(Skip.project_id == project_id).group_by(Skip.reason)
    offered = exists().where(
        Assignment.id == Skip.assignment_id, Slots.case_id == Assignment.case_id, Slots.free > 0
    )
    pressing = (Skip.created_at >= now() - SKIPS_ARE_NEWS_FOR) | (
        (Skip.reason == SkipReason.IDENTIFYING) & offered
    )
    progress = project_progress(session, project_id)
    return Overview(
        progress=progress,
        pace=project_pace(session, project_id, progress, now=now(), zone=zone),
        quality=project_quality(session, project_id),
        standings=Counter(standing for standing, *_ in readers),
        groups=[ReaderGroup(country=c, level=level, readers=n) for (c, level), n in groups.most_common()],
        failed_jobs=session.scalars(failed).one(),
        skips=dict(session.execute(skips).all()),
        pressing_skips=dict(session.execute(skips.where(pressing)).all()),
        own_terms=session.scalars(published).one() > 0,
    )
