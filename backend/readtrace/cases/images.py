"""A case's images and its priors, and where their pixels are stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sqlalchemy import Select, bindparam, func, select, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.interfaces import ORMOption

from readtrace.cases.models import Case, Image, Series, Study
from readtrace.core.errors import NotFoundError
from readtrace.core.installation import Installation
from readtrace.core.tables import now
from readtrace.imaging.display import Display
from readtrace.imaging.rendering import thumbnail

# Images that were committed together share the start of their ids, and so a folder.
BATCH_ID_LENGTH = 12
_THUMBNAIL_PX = 96
_ITS_PATIENT = select(Study.patient_id).filter_by(id=bindparam("study")).correlate(None).scalar_subquery()
_OF_ITS_PATIENT = select(Study).filter_by(patient_id=_ITS_PATIENT).order_by(Study.id)


@dataclass(frozen=True)
class Prior:
    study_id: str
    days_before: int | None  # None if only the order is known
    images: list[Image]


class PriorIds(NamedTuple):
    study_id: str
    days_before: int | None
    image_ids: list[str]


def batch_folder(batch_id: str) -> str:
    return f"images/{batch_id}"


def frame_key(image_id: str, frame: int, revision: int) -> str:
    """`frame` counts from zero, in the source's order."""
    return f"{batch_folder(image_id[:BATCH_ID_LENGTH])}/{image_id}-{revision}-{frame}.jhc"


def exact_key(image_id: str, revision: int) -> str:
    return f"{batch_folder(image_id[:BATCH_ID_LENGTH])}/{image_id}-{revision}.exact"


def images_of(session: Session, case_id: str) -> list[Image]:
    """In the order in which they are shown, without those that are held."""
    return list(session.scalars(_shown_in_case(), {"case": case_id}))


def images_by_case(
    session: Session, case_ids: Collection[str], *loading: ORMOption
) -> dict[str, list[Image]]:
    """`images_of` for many cases."""
    by_case: dict[str, list[Image]] = {}
    shown = _in_order().where(Image.case_id.in_(case_ids), Image.hold.is_(None))
    for image in session.scalars(shown.options(*loading)):
        by_case.setdefault(image.case_id, []).append(image)
    return by_case


def mark_begun(session: Session, case_id: str) -> None:
    """Call this before a case's images are first listed for a reader. No import changes it afterwards."""
    session.execute(update(Case).where(Case.id == case_id, Case.begun_at.is_(None)).values(begun_at=now()))


def priors_of(session: Session, case: Case, *, with_held: bool = False) -> list[Prior]:
    """The patient's studies that are known to be earlier, newest first."""
    priors, (current, earlier) = [], _study_and_earlier(session, case)
    for study in earlier:
        if images := list(session.scalars(_prior_images(case, [study], with_held=with_held))):
            priors.append(Prior(study.id, _days(study, current), images))
    return priors


def prior_ids_by_case(session: Session, case_ids: Collection[str]) -> dict[str, list[PriorIds]]:
    """`priors_of` for many cases, without their images' rows. A case that has none may be left out."""
    cases = session.execute(select(Case.id, Case.study_id, Case.begun_at).where(Case.id.in_(case_ids))).all()
    patients = select(Study.patient_id).where(Study.id.in_({case.study_id for case in cases}))
    returning = select(Study.patient_id).where(Study.patient_id.in_(patients)).group_by(Study.patient_id)
    theirs = Study.patient_id.in_(returning.having(func.count() > 1))
    studies, of_patient, images = {}, defaultdict(list), defaultdict(list)
    for study in session.scalars(select(Study).where(theirs).order_by(Study.id)):
        studies[study.id] = study
        of_patient[study.patient_id].append(study)
    shown = _in_order().join(Study).where(theirs, Image.hold.is_(None))
    for study_id, image_id, at in session.execute(
        shown.with_only_columns(Study.id, Image.id, Image.created_at)
    ):
        images[study_id].append((image_id, at))

    found: dict[str, list[PriorIds]] = {}
    for case_id, study_id, begun_at in cases:
        if current := studies.get(study_id):
            for study in _earlier(of_patient[current.patient_id], current):
                if ids := [each for each, at in images[study.id] if not begun_at or at <= begun_at]:
                    found.setdefault(case_id, []).append(PriorIds(study.id, _days(study, current), ids))
    return found


def _days(earlier: Study, later: Study) -> int | None:
    return (later.day - earlier.day).days if later.day and earlier.day else None


def image_in_case(session: Session, *, case_id: str, image_id: str) -> Image:
    """One of the case's own images or of its priors', unless it is held."""
    image = session.get(Image, image_id)
    if image and image.case_id != case_id:
        case = session.get_one(Case, case_id)
        _, earlier = _study_and_earlier(session, case)
        image = session.scalar(_prior_images(case, earlier, with_held=False).where(Image.id == image_id))
    if image is None or image.hold is not None:
        raise NotFoundError("This case has no such image.")
    return image


def frame_key_in_case(session: Session, *, case_id: str, image_id: str, frame: int) -> str:
    image = image_in_case(session, case_id=case_id, image_id=image_id)
    if not 0 <= frame < image.frames:
        raise NotFoundError("This image has no such frame.")
    return frame_key(image.id, frame, image.revision)


def case_thumbnail(installation: Installation, project_id: str, case_id: str) -> bytes:
    """A PNG of the middle of the case's first series, for leads. Held images are left out."""
    with installation.db.read() as session:
        shown = _in_order().where(
            Image.project_id == project_id, Image.case_id == case_id, Image.hold.is_(None)
        )
        ids = session.execute(shown.with_only_columns(Image.id, Image.series_id)).all()
        if not ids:
            raise NotFoundError("This project has no such case, or all of its images are held.")
        first_series = [image_id for image_id, series_id in ids if series_id == ids[0].series_id]
        image = session.get_one(Image, first_series[(len(first_series) - 1) // 2])
    frame = image.frame_order[image.frames // 2]
    stored = installation.storage.get(frame_key(image.id, frame, image.revision))
    return thumbnail(stored, Display.model_validate(image.display), frame, longest_side_px=_THUMBNAIL_PX)


def _in_order() -> Select[Image]:
    order = (Series.number, Series.source_key, Image.position, Image.instance_number, Image.source_path)
    return select(Image).join(Series).order_by(*order, Image.id)


@cache
def _shown_in_case() -> Select[Image]:
    return _in_order().where(Image.case_id == bindparam("case"), Image.hold.is_(None))


def _prior_images(case: Case, studies: list[Study], *, with_held: bool) -> Select[Image]:
    images = _in_order().where(Series.study_id.in_([study.id for study in studies]))
    if case.begun_at:
        images = images.where(Image.created_at <= case.begun_at)
    return images if with_held else images.where(Image.hold.is_(None))


def _study_and_earlier(session: Session, case: Case) -> tuple[Study, list[Study]]:
    studies = {study.id: study for study in session.scalars(_OF_ITS_PATIENT, {"study": case.study_id})}
    return studies[case.study_id], _earlier(studies.values(), studies[case.study_id])


def _earlier(studies: Iterable[Study], current: Study) -> list[Study]:
    earlier = [study for study in studies if _is_before(study, current)]
    # Some pairs may have no known order, so each study is placed by how many are known to follow it.
    return sorted(earlier, key=lambda study: sum(_is_before(study, other) for other in earlier))


def _is_before(one: Study, other: Study) -> bool:
    """False where the order is unknown, as for two studies on one day of which one has no time."""
    if one.day and other.day:
        if one.day != other.day:
            return one.day < other.day
        first, second = one.time_of_day_s, other.time_of_day_s
        if first is not None and second is not None and first != second:
            return first < second
    return one.rank is not None and other.rank is not None and one.rank < other.rank
