"""`user`: how the operator lets the first person in, anybody back in, and shuts somebody out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from readtrace.cli.output import err, out
from readtrace.cli.serve import DEFAULT_PORT, base_url
from readtrace.core.errors import NotFoundError
from readtrace.core.settings import load_settings

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

user = typer.Typer(help="Make admins and sign-in links, and deactivate accounts.", no_args_is_help=True)


@user.command()
def admin(email: str, name: Annotated[str, typer.Option(help="Shown to other members.")] = "") -> None:
    """Make an admin, who leads every project, and print their sign-in link."""
    from readtrace.accounts.admins import make_admin
    from readtrace.accounts.users import ensure_user

    with _writing() as session:
        path = make_admin(session, ensure_user(session, email=email, name=name or email).id, actor=None)
    _print_link(path)


@user.command()
def link(email: str) -> None:
    """Print a new sign-in link. Whoever opens it can choose a new password."""
    from readtrace.accounts.admins import recovery_link

    with _writing() as session:
        path = recovery_link(session, _id_of(session, email), actor=None)
    _print_link(path)


@user.command()
def demote(email: str) -> None:
    """Take the role of admin away. Their roles in projects stay."""
    from readtrace.accounts.admins import unmake_admin

    with _writing() as session:
        unmake_admin(session, _id_of(session, email), actor=None)
    err.print("That account is not an admin now.")


@user.command()
def deactivate(email: str) -> None:
    """Shut somebody out at once, and give their open cases to others. Their reads stay."""
    from readtrace.cohort import deactivating

    with _writing() as session:
        deactivating.deactivate(session, _id_of(session, email), actor=None)
    err.print("That account is deactivated.")


@user.command()
def reactivate(email: str) -> None:
    """Undo a deactivation. They sign in with the password that they had, or a new link."""
    from readtrace.accounts import admins

    with _writing() as session:
        admins.reactivate(session, _id_of(session, email), actor=None)
    err.print("That account is active.")


@user.command("list")
def list_accounts() -> None:
    """Print every account: its address, its standing and its name, with tabs between."""
    from sqlalchemy import select

    from readtrace.accounts.models import User
    from readtrace.core.installation import open_installation

    with open_installation(load_settings()) as installation, installation.db.read() as session:
        for each in session.scalars(select(User).order_by(User.email)):
            standing = "deactivated" if each.deactivated_at else "admin" if each.is_admin else "active"
            typer.echo(f"{each.email}\t{standing}\t{each.name}")


@contextmanager
def _writing() -> Iterator["Session"]:
    from readtrace.core.installation import open_installation

    with open_installation(load_settings()) as installation, installation.db.write() as session:
        yield session


def _id_of(session: "Session", email: str) -> str:
    from readtrace.accounts.users import find_user

    if (found := find_user(session, email)) is None:
        raise NotFoundError(f"Nobody has the address {email}. A project's lead can add them.")
    return found.id


def _print_link(path: str) -> None:
    err.print("Open this link while `readtrace serve` is running. It works once, within 7 days:")
    out.print(base_url(load_settings(), DEFAULT_PORT) + path)
