"""Gaze from the chunks to the release, through words, corrections, redaction and withdrawal."""

import pytest

from readtrace.assignments.standing import exclude_read
from readtrace.reads import fixations
from readtrace.reads.models import Read
from readtrace.signals import fixations as detector
from tests.support.chunks import Take, silence
from tests.support.people import rows
from tests.support.site import on_one_database
from tests.transcripts.editing import redact, reprocess, segments


def about(value):
    """A detector may leave a few samples at each end to the saccade."""
    return pytest.approx(value, abs=0.06)


def send(site, reader, fill, seconds=1, **options):
    read_id, image_id = site.open_read(reader)
    take = Take(silence(seconds), **options)
    take.show(0, image_id, to_image=(0.1, 0, 0, 0.1, 0, 0))
    fill(take)
    reader.send_read(read_id, take)
    site.run_jobs()
    return read_id, image_id


def searching(take):
    take.calibrate()
    take.point(0, 50, 50)
    take.fixate(0, 2, 100, 100, pupil_mm=3)
    take.fixate(2, 2.2, None, None)
    take.fixate(2.2, 4, 500, 400, pupil_mm=4)
    take.note(4.2, "gaze_lost", cause="tracker_quiet")


@on_one_database
def test_fixations_join_words_beside_the_pointer_in_every_version(site):
    read_id, image_id = send(site, site.lead, searching, seconds=8)
    site.transcribe_as([("Anna", 0.5, 1)], [("looks", 1.2, 1.4)], [("there", 2.5, 3)], [("Gone", 6, 7)])
    release = site.export()

    words, sentences = rows(release, "words"), rows(release, "segments")
    assert [(word["pointer_x"], word["gaze_x"]) for word in words] == [(5, 10), (5, 10), (5, 50), (5, None)]
    assert [words[0][f"gaze_{name}"] for name in ("image_id", "source", "error_px")] == [
        image_id,
        "gazepoint",
        2,
    ]
    spans = [(each["gaze_start"], each["gaze_end"]) for each in sentences]
    assert spans == [(0, 1), (0.5, 1.4), (1.2, 3), (None, None)]
    third = sentences[2]
    assert (third["gaze_fixations"], third["gaze_counted_s"], third["gaze_fixating_s"]) == (
        2,
        1.8,
        about(1.6),
    )
    assert third["gaze_box"] == pytest.approx([10, 10, 50, 40])
    trace = rows(release, "gaze")[third["gaze_row_start"] : third["gaze_row_end"]]
    assert (trace[0]["t"], trace[-1]["t"], trace[-1]["pupil_mm"]) == (about(1.2), about(3), 4)
    (transcript,), (read,), (calibration,) = (
        rows(release, n) for n in ("transcripts", "reads", "calibrations")
    )
    methods = {row["method"] for row in rows(release, "fixations")}
    assert (transcript["gaze_lag"], {transcript["fixation_method"]}) == (1.5, methods)
    measured = [read[f"gaze_{name}"] for name in ("rate_hz", "loss", "longest_gap_s", "error_deg")]
    assert (read["gaze_source"], measured) == ("gazepoint", pytest.approx([100, 4.21 / 8, 4.01, 0.5]))
    assert (calibration["rate_hz"], calibration["precision_deg"], calibration["samples"]) == (60, 0.1, 380)
    assert "lost_gaze" in {flag["kind"] for flag in rows(release, "flags")}

    assert site.lead.correct(read_id, "Anna sees.").is_success
    site.retime()
    assert redact(site.lead, read_id, segments(site.lead, read_id)[0], 0).is_success
    corrected = [(word["text"], word["gaze_x"]) for word in rows(site.export(), "words")[4:]]
    assert corrected == [("[redacted]", 10), ("sees.", 10)]


@on_one_database
def test_fixations_are_kept_for_each_method_end_with_a_take_and_are_erased(site, monkeypatch):
    reader, storage = site.member(), site.installation.storage
    read_id, image_id = site.open_read(reader)
    takes = [Take(), Take(index=1, started_ms=6000), Take(index=2, started_ms=9000)]
    for take, source in zip(takes, ["lsl", "webcam"], strict=False):
        take.show(0, image_id)
        take.calibrate(source=source)
        take.fixate(0, 1, 20, 20)
    reader.send_read(read_id, *takes)
    site.run_jobs()
    site.transcribe_as()
    (read,) = site.all(Read)

    def broken(*_, **__):
        raise ZeroDivisionError

    with monkeypatch.context() as patch:
        patch.setattr(detector, "detect_fixations", broken)
        kept = fixations.fixations_of(storage, read).to_pylist()
        patch.setattr(detector, "METHOD", "next")
        release = site.export()
    assert [(row["fixation"], row["source"], row["start"], row["end"]) for row in kept] == [
        (0, "lsl", about(0), about(1)),
        (1, "webcam", about(1), about(2)),
    ]
    assert (rows(release, "fixations"), len(rows(release, "gaze"))) == ([], 200)
    (row,) = rows(release, "reads")
    assert (row["gaze_source"], row["gaze_loss"]) == ("mixed", about(1 / 3))

    monkeypatch.setattr(detector, "METHOD", "next")
    reprocess(site)
    site.transcribe_as()
    site.run_jobs()
    assert len(list(storage.folder.glob("reads/*/*-fixations.parquet"))) == 1
    assert fixations.fixations_of(storage, read)["method"][0].as_py().startswith("next+")

    reader.call("POST", f"{site.path}/withdrawal")
    site.run_jobs()
    assert list(storage.folder.glob("reads/*")) == []


def test_a_check_between_cases_speaks_of_the_read_before_it_even_from_an_excluded_read(site):
    def under(*entries):
        def fill(take):
            for letter, measured_s, changes in entries:
                take.calibrate(id=letter * 32, age_s=take.started_ms / 1000 - measured_s, **changes)
            take.fixate(0, 1, 100, 100, rate_hz=30)

        return fill

    first, good = ("a", 90, {}), ("b", 110, {"kind": "check"})
    drifted = ("c", 130, {"kind": "check", "passed": False, "accuracy_deg": 3.7})
    entries = {140: [drifted, ("d", 135, {})], 100: [first], 120: [first, good]}  # the last arrives first
    ids = {s: send(site, site.lead, under(*each), started_ms=s * 1000)[0] for s, each in entries.items()}
    with site.db.write() as session:
        exclude_read(session, session.get_one(Read, ids[140]).assignment_id, "Interrupted")

    found = rows(site.export(), "drift_checks")
    assert {(row["read_id"], row["passed"], row["accuracy_deg"], row["after_s"]) for row in found} == {
        (ids[100], True, 0.5, 9),
        (ids[120], False, 3.7, 9),
    }
