"""Carrying out a lead's decision. An image stays held until the last of its old files is gone.

Every step can be repeated: an image is in one unfinished decision at most, and that fixes which files
are read, written and erased. So a later attempt, or an earlier one that wakes up, writes the same bytes.
"""

import hashlib
from collections.abc import Sequence

import numpy as np
from sqlalchemy import select, update

from readtrace.cases.holds_models import DecidedImage, Decision, Verdict
from readtrace.cases.images import exact_key, frame_key
from readtrace.cases.models import Image
from readtrace.core.installation import Installation
from readtrace.core.storage import Storage
from readtrace.core.tables import now
from readtrace.imaging.codecs import decode_exact, decode_stored_frame, encode_exact, encode_frame
from readtrace.imaging.display import Display
from readtrace.imaging.masking import Rectangle, black_of, cover
from readtrace.jobs.queue import Lease, finishing


def carry_out(installation: Installation, lease: Lease) -> None:
    db, storage = installation.db, installation.storage
    unfinished = (DecidedImage.decision_id == lease.subject_id, ~DecidedImage.done)
    with db.read() as session:
        decision = session.get_one(Decision, lease.subject_id)
        work = session.execute(
            select(Image, DecidedImage.revision).join(DecidedImage).where(*unfinished)
        ).all()
    rectangles = [Rectangle.model_validate(each) for each in decision.rectangles]

    for image, seen in work:
        this_image = update(Image).where(Image.id == image.id)
        if rectangles and image.revision == seen:
            masked = {"revision": seen + 1, "checksums": _write_masked(storage, image, rectangles)}
            with db.write() as session:
                session.execute(this_image.where(Image.revision == seen).values(masked))
        if rectangles or decision.verdict == Verdict.DISCARD:
            frames = (frame_key(image.id, number, seen) for number in range(image.frames))
            storage.erase([*frames, exact_key(image.id, seen)])
        with db.write() as session:
            done = (
                update(DecidedImage).where(*unfinished, DecidedImage.image_id == image.id).values(done=True)
            )
            if session.scalar(done.returning(DecidedImage.image_id)) and decision.verdict == Verdict.RELEASE:
                # It is new to readers, and so no prior of a case that they have already begun.
                session.execute(this_image.values(hold=None, created_at=now()))
    with finishing(db, lease):
        pass


def _write_masked(storage: Storage, image: Image, rectangles: Sequence[Rectangle]) -> bytes:
    """The new `Image.checksums`."""
    checksums = []

    def put(key: str, content: bytes) -> None:
        storage.put(key, content)
        checksums.append(hashlib.sha256(content).digest())

    old, new = image.revision, image.revision + 1
    first = decode_stored_frame(storage.get(frame_key(image.id, 0, old)))
    black = black_of(first, Display.model_validate(image.display), 0)
    for number in range(image.frames):
        frame = decode_stored_frame(storage.get(frame_key(image.id, number, old)))
        (covered,) = cover(frame[np.newaxis], rectangles, black)
        put(frame_key(image.id, number, new), encode_frame(covered))
    if image.has_exact:
        values = decode_exact(storage.get(exact_key(image.id, old)))
        put(exact_key(image.id, new), encode_exact(cover(values, rectangles, 0)))
    return b"".join(checksums)
