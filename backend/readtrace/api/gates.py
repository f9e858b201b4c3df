"""What a member must have done before a route shows them a case. Uploads pass no gate."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends

from readtrace.api.access import Here, IdPath, SignedIn
from readtrace.projects.joining import require_joined, require_terms
from readtrace.projects.members import require_role
from readtrace.projects.models import Member, Role
from readtrace.reads.handout import require_read
from readtrace.reads.models import Read
from readtrace.reviews.verify_rules import require_unbiased


def _reading_project(project_id: IdPath, here: Here, user: SignedIn) -> str:
    with here.db.read() as session:
        require_joined(session, user, project_id)
    return project_id


def _shown_read(*, own: bool) -> Callable[..., Read]:
    def shown_read(read_id: IdPath, here: Here, user: SignedIn) -> Read:
        with here.db.read() as session:
            # Every frame comes this way. While these two are held, no check loads them again.
            read = session.get(Read, read_id)
            _member = read and session.get(Member, (read.project_id, user.id))
            read = require_read(session, user, read_id, own=own)
            require_terms(session, user, read.project_id)
            # A lead oversees every read, and in a small project holds every case.
            if (
                read.reader_id != user.id
                and require_role(session, user, read.project_id, Role.READER) != Role.LEAD
            ):
                require_unbiased(session, read, user)
        return read

    return shown_read


ReadingProject = Annotated[str, Depends(_reading_project)]
ShownRead = Annotated[Read, Depends(_shown_read(own=False))]
OwnShownRead = Annotated[Read, Depends(_shown_read(own=True))]
