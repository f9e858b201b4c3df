"""What a lead does with held images, and the record of it. Each change takes the project's lock."""

from collections.abc import Collection, Sequence
from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.cases.holds import ASKED_FOR, DISCARDED, Group, is_waiting
from readtrace.cases.holds_models import DecidedImage, Decision, Mask, Verdict
from readtrace.cases.holds_sheets import GroupMask, device_name, is_open_and_unread, mask_of
from readtrace.cases.models import Case, Image
from readtrace.core.errors import ConflictError, InvalidError, NotFoundError
from readtrace.imaging.masking import Rectangle
from readtrace.jobs.models import JobKind, JobState
from readtrace.jobs.queue import enqueue, open_jobs, retry_failed
from readtrace.projects.projects import lock_project


class RecordedImage(BaseModel):
    id: str
    case_number: int
    source_name: str
    reason: str
    done: bool


class RecordedDecision(BaseModel):
    id: str
    created_at: datetime
    lead: str
    verdict: Verdict
    device: str | None
    width_px: int
    height_px: int
    rectangles: list[Rectangle]
    images: list[RecordedImage]
    problem: str | None  # why its job has given up


class RecordedDecisions(BaseModel):
    items: list[RecordedDecision]
    total: int


def save_mask(
    session: Session, project_id: str, group: Group, rectangles: Sequence[Rectangle], *, replaces: int
) -> GroupMask:
    """No pixel changes yet, so a rectangle can be taken back until images are released with it."""
    _lock_group(session, project_id, group)
    _mask_as_seen(session, project_id, group, replaces)
    if not all(each.fits(group.width_px, group.height_px) for each in rectangles):
        raise InvalidError(
            f"A rectangle reaches outside these images of {group.width_px} x {group.height_px}."
        )
    session.execute(delete(Mask).where(group.rows_of(Mask, project_id)))
    saved = GroupMask(rectangles=list(rectangles), version=replaces + 1)
    session.add(Mask(project_id=project_id, **group._asdict(), **saved.model_dump()))
    return saved


def decide(
    session: Session,
    project_id: str,
    group: Group,
    image_ids: Collection[str],
    *,
    verdict: Verdict,
    mask_version: int,
    user_id: str,
) -> None:
    """Only the images named: one that was imported while the lead looked stays held."""
    _lock_group(session, project_id, group)
    chosen = (Image.id.in_(image_ids), group.rows_of(Image, project_id))
    images = session.execute(select(Image.id, Image.hold, Image.revision).where(*chosen, is_waiting())).all()
    if len(images) != len(set(image_ids)):
        raise ConflictError("Some of these images are no longer waiting. Look at the sheet again.")
    rectangles = []
    if verdict == Verdict.RELEASE:
        rectangles = _mask_as_seen(session, project_id, group, mask_version).rectangles
    else:
        session.execute(update(Image).where(*chosen).values(hold=DISCARDED))
    decision = Decision(
        project_id=project_id,
        user_id=user_id,
        verdict=verdict,
        device=device_name(session, project_id, group),
        width_px=group.width_px,
        height_px=group.height_px,
        rectangles=[each.model_dump() for each in rectangles],
    )
    session.add(decision)
    session.flush()
    session.add_all(
        DecidedImage(decision_id=decision.id, image_id=image_id, reason=reason, revision=revision)
        for image_id, reason, revision in images
    )
    enqueue(session, JobKind.DECIDE, decision.id, project_id=decision.project_id)


def hold_unread(session: Session, project_id: str, group: Group) -> None:
    """Hold the group's open images as well. What a reader may have seen must stay as they saw it."""
    _lock_group(session, project_id, group)
    # Beginning a case writes to its row, so none is begun between the check and the hold.
    unbegun = select(Case.id).where(Case.project_id == project_id, Case.begun_at.is_(None))
    session.execute(unbegun.with_for_update(key_share=True))
    unread = update(Image).where(group.rows_of(Image, project_id), is_open_and_unread())
    session.execute(unread.values(hold=ASKED_FOR).execution_options(synchronize_session=False))


def retry(session: Session, project_id: str, decision_id: str) -> None:
    if not session.scalar(select(Decision.id).filter_by(id=decision_id, project_id=project_id)):
        raise NotFoundError("This project has no such decision.")
    retry_failed(session, [decision_id])


def list_decisions(session: Session, project_id: str, *, offset: int, limit: int) -> RecordedDecisions:
    """Unfinished ones first, so that a failure never sinks out of sight; then the newest."""
    own = Decision.project_id == project_id
    unfinished = select(DecidedImage.decision_id).where(~DecidedImage.done)
    order = (Decision.id.not_in(unfinished), Decision.created_at.desc(), Decision.id)
    page = session.execute(
        select(Decision, User).join(User).where(own).order_by(*order).offset(offset).limit(limit)
    ).all()
    jobs = open_jobs(session, [decision.id for decision, _ in page])
    problems = {job.subject_id: job.problem for job in jobs if job.state == JobState.FAILED}
    items = [
        RecordedDecision(
            id=decision.id,
            created_at=decision.created_at,
            lead=user.email if user.name == user.email else f"{user.name} ({user.email})",
            verdict=decision.verdict,
            device=decision.device,
            width_px=decision.width_px,
            height_px=decision.height_px,
            rectangles=decision.rectangles,
            images=_images_in(session, decision.id),
            problem=problems.get(decision.id),
        )
        for decision, user in page
    ]
    return RecordedDecisions(items=items, total=session.scalars(select(func.count()).where(own)).one())


def _images_in(session: Session, decision_id: str) -> list[RecordedImage]:
    columns = (
        Image.id,
        Case.number.label("case_number"),
        Image.source_name,
        DecidedImage.reason,
        DecidedImage.done,
    )
    images = select(*columns).select_from(DecidedImage).join(Image).join(Case).order_by(Case.number, Image.id)
    rows = session.execute(images.where(DecidedImage.decision_id == decision_id)).mappings()
    return [RecordedImage(**row) for row in rows]


def _lock_group(session: Session, project_id: str, group: Group) -> None:
    lock_project(session, project_id)
    if not session.scalar(select(Image.id).where(group.rows_of(Image, project_id)).limit(1)):
        raise NotFoundError("This project has no image of that device and size.")


def _mask_as_seen(session: Session, project_id: str, group: Group, version: int) -> GroupMask:
    mask = mask_of(session, project_id, group)
    if mask.version != version:
        raise ConflictError("Somebody has changed this mask meanwhile. Look at the images with theirs first.")
    return mask
