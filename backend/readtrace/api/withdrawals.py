"""Withdrawing from a project, and the notices that follow."""

from fastapi import APIRouter

from readtrace.api.access import Here, IdPath, LeadProject, SignedIn
from readtrace.cohort import withdrawal_notices as notices
from readtrace.cohort.withdrawing import withdraw
from readtrace.projects.members import require_admitted
from readtrace.reviews.adjudication.queue import compare_cases_of

router = APIRouter(tags=["withdrawals"])


@router.post("/projects/{project_id}/withdrawal", status_code=204)
def withdraw_myself(project_id: IdPath, here: Here, user: SignedIn) -> None:
    """Open to anybody who ever was a member: being removed does not end the right to withdraw."""
    with here.db.write() as session:
        require_admitted(session, user, project_id)
        withdraw(session, here.settings, project_id, user.id, actor=user)
        compare_cases_of(session, project_id, user.id)


@router.get("/me/departures")
def my_departures(here: Here, user: SignedIn) -> list[notices.Departure]:
    with here.db.read() as session:
        return notices.departures_of(session, user)


@router.post("/projects/{project_id}/members/{user_id}/withdrawal", status_code=204)
def withdraw_member(project_id: LeadProject, user_id: IdPath, here: Here, lead: SignedIn) -> None:
    """On their written request."""
    with here.db.write() as session:
        withdraw(session, here.settings, project_id, user_id, actor=lead)
        compare_cases_of(session, project_id, user_id)


@router.get("/projects/{project_id}/members/{user_id}/withdrawal")
def withdrawal_notice(project_id: LeadProject, user_id: IdPath, here: Here) -> notices.WithdrawalNotice:
    with here.db.read() as session:
        return notices.notice_about(session, project_id, user_id)


@router.get("/projects/{project_id}/withdrawals")
def withdrawal_notices(project_id: LeadProject, here: Here) -> list[notices.WithdrawalNotice]:
    with here.db.read() as session:
        return notices.open_notices(session, project_id)


@router.post("/projects/{project_id}/withdrawals/{withdrawal_id}/acknowledgement", status_code=204)
def acknowledge_withdrawal(
    project_id: LeadProject, withdrawal_id: IdPath, here: Here, lead: SignedIn
) -> None:
    with here.db.write() as session:
        notices.acknowledge(session, project_id, withdrawal_id, actor=lead)
