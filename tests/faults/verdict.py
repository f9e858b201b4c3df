"""Holding an installation to its readers' ledger. Each problem is a check's name and what it found."""

import hashlib
import io
import json
from collections import Counter
from contextlib import suppress

import av
import numpy as np
import pyarrow.parquet as pq
from sqlalchemy import select

from readtrace.assignments.models import Slots
from readtrace.jobs.models import Job
from readtrace.quality.flag_models import Assessment
from readtrace.reads.models import Read, StoredChunk, Take
from readtrace.reviews.verification_models import VerifyEntry
from readtrace.transcripts.models import Segment, Transcript
from readtrace.upkeep.checking import check
from tests.support.chunks import RATE

READERS_A_CASE = 2


def judge(installation, ledger):
    with installation.db.read() as session:
        for entry in ledger:
            read = session.get(Read, entry.id)
            if not (entry.is_submitted and read and read.state == "sealed"):
                yield "sealed", f"read {entry.id} is {read and read.state}"
                continue
            found = [*_record(session, installation.storage, read, entry), *_text(session, entry)]
            yield from ((name, f"read {entry.id}: {what}") for name, what in found)
        for read_id in session.scalars(select(StoredChunk.read_id).distinct()):
            yield "chunks", f"read {read_id} has chunks outside its record"
        for job in session.scalars(select(Job).where(Job.state != "done")):
            yield "jobs", f"{job.kind} of {job.subject_id} is {job.state}: {job.problem}"
        yield from _slots(session, ledger)


def audit(installation):
    for finding in check(installation).findings:
        if finding.code.partition(".")[0] in ("files", "database", "storage"):
            yield "check", f"{finding.code}: {finding.items[:5]}"


def crashes(log):
    """Tracebacks other than Celery's own, which also show a 500 that nobody waited for."""
    for line in log.splitlines():
        with suppress(ValueError):  # a full disk cuts lines short
            entry = json.loads(line)
            is_celerys = entry.get("library", "").startswith(("celery", "kombu"))
            if "traceback" in entry and ("readtrace" in str(entry["traceback"]) or not is_celerys):
                yield "logs", line
        if line.startswith("Traceback"):
            yield "logs", line


def _record(session, storage, read, entry):
    try:
        audio = _samples(storage.get(read.file_key("audio.flac")))
        pointer = pq.read_table(io.BytesIO(storage.get(read.file_key("pointer.parquet"))))
    except (OSError, ValueError) as error:
        yield "files", repr(error)
        return
    stored = {file.key for file in storage.listing(f"reads/{read.id}")}
    if strays := stored - {file["key"] for file in read.files.values()}:  # `check` spares recent ones
        yield "files", f"{strays} are left over"
    if len(audio) != (length := sum(take.samples for take in entry.takes)):
        yield "audio", f"{len(audio) / RATE} s of {length / RATE}"
    start = 0
    for number, take in enumerate(entry.takes):
        sealed = session.get(Take, (read.id, take.id))
        for seq, checksum in take.acknowledged.items():
            if not sealed or sealed.checksum(seq) != checksum.to_bytes(4):
                yield "chunks", f"chunk {seq} of take {number} was acknowledged, and is not in the record"
        own, start = audio[start : start + take.samples], start + take.samples
        if take.audio_sha256 not in (None, hashlib.sha256(own.tobytes()).hexdigest()):
            yield "audio", f"take {number} has other samples"
        rows = pointer.filter(pointer["take"].to_numpy() == number)
        found = np.column_stack([rows[name].to_numpy() for name in ("event_ms", "screen_x", "screen_y")])
        if not np.array_equal(found, take.pointer):
            yield (
                "pointer",
                f"take {number} has {len(found)} samples that are not the {len(take.pointer)} sent",
            )


def _text(session, entry):
    versions = session.scalars(select(Transcript).filter_by(read_id=entry.id)).all()
    if [version.is_current for version in versions] != [True]:
        yield "transcript", f"{len(versions)} versions, {sum(each.is_current for each in versions)} current"
        return
    text = " ".join(session.scalars(select(Segment.text).filter_by(transcript_id=versions[0].id))).lower()
    if entry.keywords and not any(keyword in text for keyword in entry.keywords):
        yield "words", f"heard {text!r}"
    queued, assessed = session.get(VerifyEntry, entry.id), session.get(Assessment, entry.id)
    if not (queued and assessed and queued.flagged == assessed.flagged):
        yield "review", "it is not in the reviewers' queue as it was assessed"


def _slots(session, ledger):
    for image_id, reads in Counter(entry.image_id for entry in ledger).items():
        if reads > READERS_A_CASE:
            yield "slots", f"image {image_id} was handed out {reads} times"
    claims = Counter(session.scalars(select(Read.case_id)))
    for slots in session.scalars(select(Slots)):
        if slots.free != READERS_A_CASE - claims[slots.case_id]:
            yield (
                "slots",
                f"case {slots.case_id} has {claims[slots.case_id]} reads and {slots.free} free slots",
            )


def _samples(flac):
    with av.open(io.BytesIO(flac)) as container:
        return np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
