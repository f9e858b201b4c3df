"""A project's consent and data-use terms, version by version."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from readtrace.accounts.audit import record
from readtrace.accounts.audit_models import Action
from readtrace.accounts.models import User
from readtrace.core.database import insert_unless_present
from readtrace.core.errors import ConflictError, InvalidError
from readtrace.projects import terms_default
from readtrace.projects.models import Member, Role
from readtrace.projects.terms_models import Acceptance, TermsVersion

MAX_TEXT_LENGTH = 20_000
MAX_LANGUAGES = 30

_LATEST = select(func.max(TermsVersion.version)).filter_by(project_id=bindparam("project"))


def _plain(text: str) -> str:
    text = "\n".join(text.splitlines())
    if any(c < " " and c not in "\n\t" for c in text):
        raise ValueError("holds a control character; paste it as plain text")
    return text


Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]
Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_LENGTH),
    AfterValidator(_plain),
]


class TermsText(BaseModel):
    model_config = ConfigDict(extra="forbid")

    language: Language
    consent: Text
    data_use: Text


class Terms(BaseModel):
    version: int
    texts: list[TermsText]
    published_at: datetime


class PublishedTerms(Terms):
    published_by: str | None = Field(description="Null for the default terms of a new project.")
    accepted: int


class TermsHistory(BaseModel):
    versions: list[PublishedTerms] = Field(description="The current one first.")
    asked: int = Field(description="Readers and reviewers who belong to the project now.")
    up_to_date: int = Field(description="Those of them who have accepted the current version.")


def publish_default_terms(session: Session, project_id: str) -> None:
    text = TermsText(language="en", consent=terms_default.CONSENT, data_use=terms_default.DATA_USE)
    session.add(TermsVersion(project_id=project_id, version=1, texts=[text.model_dump()]))
    session.flush()


def publish_terms(
    session: Session, project_id: str, lead: User, *, texts: list[TermsText], replaces: int
) -> int:
    """The new version's number. `replaces` is the one that the lead saw, lest they undo another's work."""
    if not 1 <= len(texts) <= MAX_LANGUAGES:
        raise InvalidError(f"Terms need a text in 1 to {MAX_LANGUAGES} languages.")
    languages = [text.language for text in texts]
    if twice := next((each for each in languages if languages.count(each) > 1), None):
        raise InvalidError(f"There are two texts in the language {twice!r}. Keep one.")
    current = current_terms(session, project_id)
    if current.version == replaces and current.texts == texts:
        raise InvalidError(f"These are the words of version {replaces}, so there is nothing to publish.")
    if current.version != replaces or not insert_unless_present(
        session,
        TermsVersion,
        project_id=project_id,
        version=replaces + 1,
        texts=[text.model_dump() for text in texts],
        published_by_id=lead.id,
    ):
        raise ConflictError(f"Version {replaces} is not the current one. Read the latest before you publish.")
    record(
        session, lead, Action.EDIT, f"Published version {replaces + 1} of the terms", project_id=project_id
    )
    return replaces + 1


def current_number(session: Session, project_id: str) -> int:
    return session.scalars(_LATEST, {"project": project_id}).one()


def current_terms(session: Session, project_id: str) -> Terms:
    return terms_of(session, project_id, current_number(session, project_id))


def terms_of(session: Session, project_id: str, version: int) -> Terms:
    return _described(session.get_one(TermsVersion, (project_id, version)))


def terms_history(session: Session, project_id: str) -> TermsHistory:
    counts = select(Acceptance.version, func.count(Acceptance.user_id.distinct()))
    counts = counts.where(Acceptance.project_id == project_id).group_by(Acceptance.version)
    accepted = dict(session.execute(counts).all())
    rows = select(TermsVersion, User.name).outerjoin(User).where(TermsVersion.project_id == project_id)
    versions = [
        PublishedTerms(**vars(_described(row)), published_by=name, accepted=accepted.get(row.version, 0))
        for row, name in session.execute(rows.order_by(TermsVersion.version.desc()))
    ]
    asked = select(func.count()).where(
        Member.project_id == project_id,
        Member.role != Role.LEAD,
        Member.withdrawn_at.is_(None),
        Member.removed_at.is_(None),
    )
    return TermsHistory(
        versions=versions,
        asked=session.scalars(asked).one(),
        up_to_date=session.scalars(asked.where(Member.terms_version == versions[0].version)).one(),
    )


def _described(row: TermsVersion) -> Terms:
    texts = [TermsText.model_construct(**text) for text in row.texts]
    return Terms(version=row.version, texts=texts, published_at=row.created_at)
