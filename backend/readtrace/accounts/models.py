from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core.tables import Base, CreatedAt, Id


class User(Base):
    __tablename__ = "account"  # "user" is a reserved word in PostgreSQL

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    first_signed_in_at: Mapped[datetime | None]
    is_unproven: Mapped[bool] = mapped_column(default=False)  # opened only by links that leads were shown
    login_epoch: Mapped[int] = mapped_column(default=0)  # how often its logins have been ended
    deactivated_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]

    @property
    def is_imported(self) -> bool:
        """It stands for the speaker of imported reads. With no address, it cannot be invited or mailed."""
        return "@" not in self.email


class Means(StrEnum):
    """How a login began."""

    PASSWORD = "password"
    LINK = "link"
    OPERATOR_LINK = "operator_link"
    PROVIDER = "provider"


class Login(Base):
    """A signed-in browser. Only a hash of its cookie is kept."""

    __tablename__ = "login"

    token_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey(User.id), index=True)
    means: Mapped[Means] = mapped_column(default=Means.LINK)
    browser: Mapped[str] = mapped_column(default="")  # such as "Firefox on Windows"
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime]  # a visit moves it on


class Identity(Base):
    """Who an account's owner is to the identity provider."""

    __tablename__ = "identity"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    user_id: Mapped[str] = mapped_column(ForeignKey(User.id), primary_key=True)
    issuer: Mapped[str]
    subject: Mapped[str]
    created_at: Mapped[CreatedAt]


class Strike(Base):
    """The recent tries of an account, an address or a browser, which are known only by a keyed hash."""

    __tablename__ = "strike"

    key: Mapped[str] = mapped_column(String(64), primary_key=True)
    forgotten_at: Mapped[datetime] = mapped_column(index=True)


class SignInLink(Base):
    """A link that an admin or the operator was shown. One that was mailed is kept with its mail."""

    __tablename__ = "sign_in_link"

    token_hash: Mapped[str] = mapped_column(String(64), primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey(User.id), unique=True)
    reusable: Mapped[bool]
    by_operator: Mapped[bool] = mapped_column(default=False)
    expires_at: Mapped[datetime]


class ProjectLink(Base):
    """An invitation that a project's lead was shown. Once opened, it lets an unproven account in there."""

    __tablename__ = "project_link"

    user_id: Mapped[str] = mapped_column(ForeignKey(User.id), primary_key=True)
    project_id: Mapped[str] = mapped_column(String(32), primary_key=True)
    token_hash: Mapped[str | None] = mapped_column(String(64), unique=True)
    proves_address: Mapped[bool]  # the lead was an admin, who can open every project anyway
    expires_at: Mapped[datetime]
    opened_at: Mapped[datetime | None]


class ApiToken(Base):
    __tablename__ = "api_token"

    id: Mapped[Id]
    token_hash: Mapped[str] = mapped_column(String(64), unique=True)
    user_id: Mapped[str] = mapped_column(ForeignKey(User.id), index=True)
    name: Mapped[str]
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime | None]
    used_at: Mapped[datetime | None]
