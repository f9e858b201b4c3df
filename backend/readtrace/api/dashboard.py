"""A project's figures, for its lead."""

from datetime import timedelta, timezone
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from readtrace.accounts.audit import record
from readtrace.accounts.audit_models import Action
from readtrace.api.access import Here, IdPath, LeadProject, SignedIn
from readtrace.assignments.progress import ProjectProgress, project_progress
from readtrace.cases.images import case_thumbnail
from readtrace.cohort.contributions import Period, contribution_sheet
from readtrace.cohort.overview import Overview, project_overview

router = APIRouter(prefix="/projects/{project_id}", tags=["dashboard"])


class Clock(BaseModel):
    utc_offset_minutes: int = Field(0, ge=-900, le=900, description="Of the clock by which days begin.")

    @property
    def zone(self) -> timezone:
        return timezone(timedelta(minutes=self.utc_offset_minutes))


class SheetQuery(Period, Clock):
    pass


@router.get("/progress")
def progress(project_id: LeadProject, here: Here) -> ProjectProgress:
    with here.db.read() as session:
        return project_progress(session, project_id)


@router.get("/overview")
def overview(project_id: LeadProject, here: Here, clock: Annotated[Clock, Query()]) -> Overview:
    with here.db.read() as session:
        return project_overview(session, project_id, zone=clock.zone)


@router.get("/contributions", response_class=Response)
def contributions(
    project_id: LeadProject, here: Here, user: SignedIn, query: Annotated[SheetQuery, Query()]
) -> Response:
    with here.db.read() as session:
        sheet = contribution_sheet(session, project_id, query, zone=query.zone)
    days = "".join(
        f" {word} {day}" for word, day in (("from", query.first_day), ("to", query.last_day)) if day
    )
    with here.db.write() as session:
        record(
            session, user, Action.DOWNLOAD, f"Downloaded the contribution sheet{days}", project_id=project_id
        )
    save_as = f'attachment; filename="contributions{days.replace(" ", "-")}.csv"'
    return Response(sheet, media_type="text/csv; charset=utf-8", headers={"content-disposition": save_as})


@router.get("/cases/{case_id}/thumbnail", response_class=Response)
def thumbnail_of_case(project_id: LeadProject, case_id: IdPath, here: Here) -> Response:
    picture = case_thumbnail(here, project_id, case_id)
    for_this_login = {"cache-control": "private, max-age=3600", "vary": "cookie"}
    return Response(picture, media_type="image/png", headers=for_this_login)
