"""Running one job. The embedded runner and Celery both come through here."""

import io
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import assert_never

import numpy as np
import structlog

from readtrace.accounts.mail import send_mail
from readtrace.analysis.digests import keep_digests
from readtrace.analysis.job import run_analysis
from readtrace.cases.holds_job import carry_out
from readtrace.cases.imports.job import run_import_job
from readtrace.cohort.erasing import erase_recordings
from readtrace.core.errors import InvalidError, ReadtraceError, TooLargeError
from readtrace.core.installation import Installation
from readtrace.core.outages import is_disk_full, outage_in
from readtrace.jobs import queue
from readtrace.jobs.figures import count_transcription
from readtrace.jobs.models import JobKind
from readtrace.quality.scoring import score_read
from readtrace.reads.leftovers import erase_leftovers
from readtrace.reads.sealing import seal
from readtrace.releases import native_digest
from readtrace.releases.building import build_release
from readtrace.reviews.adjudication.queue import compare_after_sealing
from readtrace.reviews.verify_entries import assess_and_queue
from readtrace.transcripts.corrections import retime_read
from readtrace.transcripts.speech import Speech
from readtrace.transcripts.transcribing import transcribe_read
from readtrace.transcripts.translating import translate_transcript
from readtrace.transcripts.versions import Recording
from readtrace_worker import stopping
from readtrace_worker.patience import persist, unless_outage
from readtrace_worker.speech.audio import SAMPLE_RATE, Samples, load_audio
from readtrace_worker.speech.pipeline import Recogniser, with_given_times
from readtrace_worker.translation.engine import Translator

log = structlog.get_logger()


class Handlers:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._db, self._lease_s = installation.db, installation.settings.job_lease_s

    def run(self, job_id: str) -> None:
        """Does nothing if the job is not due, so an id may be delivered any number of times.

        It raises only what an outage raised. The job then waits, with the tries that it had.
        """
        with stopping.taken(self._db, job_id, lease_s=self._lease_s) as lease:
            if lease:
                self._run(lease)

    def _run(self, lease: queue.Lease) -> None:
        lapsed = threading.Event()
        try:
            with self._renewing(lease, lapsed):
                self._handle(lease)
        except Exception as error:
            # Tried for ever, these would take whatever room is made for recordings.
            fills_disk = lease.kind in (JobKind.IMPORT, JobKind.ANALYSE) and is_disk_full(error)
            if (outage := outage_in(error)) and not fills_disk:
                persist("hand a job back", partial(queue.hand_back, self._db, lease, outage=outage))
                raise
            if lapsed.is_set() and isinstance(error, queue.LeaseLostError):
                persist("hand a job back", partial(queue.hand_back, self._db, lease))
            else:
                self._fail(lease, error)

    def _fail(self, lease: queue.Lease, error: Exception) -> None:
        about = {"job": lease.job_id, "kind": lease.kind.value}
        if problem := str(error) if isinstance(error, ReadtraceError) else outage_in(error):
            log.warning("a job failed", **about, cause=error)
        else:
            log.error("a job failed", **about, exc_info=error)
            problem = (
                f"An unexpected {type(error).__name__}. The worker's log has more, under job {lease.job_id}."
            )
        unusable = isinstance(error, InvalidError | TooLargeError)  # and would be on every try
        persist("note a failure", partial(queue.fail, self._db, lease, problem=problem, for_good=unusable))

    def _handle(self, lease: queue.Lease) -> None:
        match lease.kind:
            case JobKind.SEAL:
                self._seal(lease)
            case JobKind.TRANSCRIBE:
                transcribe_read(self._installation, lease, self._recognise)
            case JobKind.RETIME:
                retime_read(self._installation, lease, self._align)
            case JobKind.TRANSLATE:
                translate_transcript(self._db, lease, self._translator.translate)
            case JobKind.RELEASE:
                build_release(self._installation, lease)
            case JobKind.ANALYSE:
                run_analysis(self._installation, lease)
            case JobKind.IMPORT:
                run_import_job(self._installation, lease)
            case JobKind.DECIDE:
                carry_out(self._installation, lease)
            case JobKind.ASSESS:
                compare_after_sealing(self._db, lease.subject_id)  # first, so that a retry repeats it
                assess_and_queue(self._installation, lease)
                keep_digests(self._installation, lease.subject_id, native_digest.PART)
            case JobKind.SCORE:
                score_read(self._installation, lease)
            case JobKind.ERASE:
                erase_recordings(self._installation, lease)
            case JobKind.MAIL:
                send_mail(self._installation, lease)
            case unknown:
                assert_never(unknown)

    def _seal(self, lease: queue.Lease) -> None:
        try:
            seal(self._installation, lease)
        except queue.LeaseLostError:
            erase_leftovers(self._installation, lease.subject_id)
            raise
        if lease.attempt > 1:
            erase_leftovers(self._installation, lease.subject_id)

    @cached_property
    def _recogniser(self) -> Recogniser:
        # Loaded at first use, and so in Celery's child: a model that was loaded before a fork hangs.
        return Recogniser(self._installation.settings)

    @cached_property
    def _translator(self) -> Translator:
        return Translator(self._installation.settings)

    def _recognise(self, recording: Recording) -> Speech:
        language, glossary = recording.language, recording.glossary
        recogniser, samples, began = self._recogniser, _samples(recording), time.monotonic()
        speech = recogniser.transcribe(samples, language=language, glossary=glossary)
        if len(samples):
            work_s = time.monotonic() - began
            with unless_outage("count a transcription"), self._db.write() as session:
                count_transcription(session, audio_s=len(samples) / SAMPLE_RATE, work_s=work_s)
        return speech

    def _align(self, recording: Recording, paragraphs: Sequence[str]) -> Speech:
        language, glossary = recording.language, recording.glossary
        if speech := with_given_times(paragraphs, recording.times, language=language):
            return speech
        return self._recogniser.align(_samples(recording), paragraphs, language=language, glossary=glossary)

    @contextmanager
    def _renewing(self, lease: queue.Lease, lapsed: threading.Event) -> Iterator[None]:
        """`lapsed` is set if an outage was in the way of a renewal."""
        done = threading.Event()

        def renew() -> None:
            while not done.wait(self._lease_s / 4):
                with unless_outage("renew a lease"):
                    queue.renew(self._db, lease, lease_s=self._lease_s)
                    continue
                lapsed.set()

        thread = threading.Thread(target=renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()


def _samples(recording: Recording) -> Samples:
    return np.zeros(0, np.float32) if recording.audio is None else load_audio(io.BytesIO(recording.audio))
