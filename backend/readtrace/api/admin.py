"""What an installation's admins manage."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from readtrace.accounts import admins, outbox
from readtrace.api import audit
from readtrace.api.access import Admin, Here, IdPath, Limit, Offset
from readtrace.cohort import deactivating, directory, founding
from readtrace.jobs.workers import Worker, list_workers

router = APIRouter(prefix="/admin", tags=["admin"])
router.include_router(audit.router)


class AccountLink(BaseModel):
    url: str = Field(description="Only a path, where the installation has no public address.")


class NewProject(BaseModel):
    name: str
    protocol: str = Field(description="As YAML.")


class MadeProject(BaseModel):
    id: str


@router.get("/accounts")
def list_accounts(
    _: Admin,
    here: Here,
    search: Annotated[str, Query(max_length=100, pattern=r"^[^\x00]*$")] = "",
    kind: directory.AccountKind = "all",
    offset: Offset = 0,
    limit: Limit = 25,
) -> directory.AccountPage:
    with here.db.read() as session:
        return directory.list_accounts(session, search=search, kind=kind, offset=offset, limit=limit)


@router.post("/accounts/{account_id}/link")
def recovery_link(admin: Admin, account_id: IdPath, here: Here) -> AccountLink:
    with here.db.write() as session:
        return _link(here, admins.recovery_link(session, account_id, actor=admin))


@router.put("/accounts/{account_id}/admin")
def make_admin(admin: Admin, account_id: IdPath, here: Here) -> AccountLink:
    with here.db.write() as session:
        return _link(here, admins.make_admin(session, account_id, actor=admin))


@router.delete("/accounts/{account_id}/admin", status_code=204)
def unmake_admin(admin: Admin, account_id: IdPath, here: Here) -> None:
    with here.db.write() as session:
        admins.unmake_admin(session, account_id, actor=admin)


@router.post("/accounts/{account_id}/deactivate", status_code=204)
def deactivate_account(admin: Admin, account_id: IdPath, here: Here) -> None:
    with here.db.write() as session:
        deactivating.deactivate(session, account_id, actor=admin)


@router.post("/accounts/{account_id}/reactivate", status_code=204)
def reactivate_account(admin: Admin, account_id: IdPath, here: Here) -> None:
    with here.db.write() as session:
        admins.reactivate(session, account_id, actor=admin)


@router.delete("/accounts/{account_id}/logins", status_code=204)
def sign_account_out(admin: Admin, account_id: IdPath, here: Here) -> None:
    with here.db.write() as session:
        admins.sign_out_everywhere(session, account_id, actor=admin)


@router.delete("/accounts/{account_id}/identity", status_code=204)
def unbind_account(admin: Admin, account_id: IdPath, here: Here) -> None:
    with here.db.write() as session:
        admins.unbind(session, account_id, actor=admin)


@router.get("/projects")
def all_projects(_: Admin, here: Here) -> list[directory.ProjectCounts]:
    with here.db.read() as session:
        return directory.list_projects(session)


@router.post("/projects", status_code=201)
def found_project(admin: Admin, body: NewProject, here: Here) -> MadeProject:
    document = founding.typed_protocol(body.protocol)
    with here.db.write() as session:
        return MadeProject(id=founding.found_project(session, admin, name=body.name, protocol=document).id)


@router.get("/protocols")
def built_in_protocols(_: Admin) -> list[founding.BuiltInProtocol]:
    return founding.built_in_protocols()


@router.get("/workers")
def workers(_: Admin, here: Here) -> list[Worker]:
    with here.db.read() as session:
        return list_workers(session)


@router.get("/mail")
def describe_outbox(_: Admin, here: Here) -> outbox.Outbox:
    with here.db.read() as session:
        return outbox.describe_outbox(session, here.settings)


@router.post("/mail/test")
def send_test_mail(admin: Admin, here: Here) -> bool:
    """False where no mail server is set."""
    with here.db.write() as session:
        return outbox.send_trial(session, here.settings, admin)


@router.post("/mail/retry", status_code=204)
def resend_failed_mail(admin: Admin, here: Here) -> None:
    with here.db.write() as session:
        outbox.resend_failed(session, admin)


def _link(here: Here, path: str) -> AccountLink:
    return AccountLink(url=(here.settings.public_url or "").rstrip("/") + path)
