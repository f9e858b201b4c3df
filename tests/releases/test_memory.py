"""That a release is a job and that its download resumes is in test_lifecycle.py."""

import tracemalloc

import numpy as np

from readtrace.core import parquet
from readtrace.core.lane import Lane
from readtrace.releases import native_pages
from readtrace.releases.native import write_native
from readtrace.releases.options import ReleaseOptions
from tests.support.chunks import Take
from tests.support.site import on_one_database


@on_one_database
def test_what_a_release_holds_in_memory_does_not_grow_with_the_reads_written(site, monkeypatch, tmp_path):
    """Its buffers are made smaller than a read, so that a few reads show what 100,000 would."""
    samples = np.random.default_rng(0).uniform([5000, 0, 0], [6000, 800, 600], (10_000, 3)).tolist()
    for _ in range(5):
        site.sealed_read(Take(pointer=[[*sample, 0, "mouse"] for sample in samples]))
    monkeypatch.setattr(native_pages, "READS_AT_ONCE", 1)
    monkeypatch.setattr(parquet, "_WRITE_BYTES", 1)
    monkeypatch.setattr(Lane, "run", lambda _lane, work: work())
    held = []

    def after_each_read(_done, _total):
        tracemalloc.start()
        held.append(tracemalloc.get_traced_memory()[0])

    try:
        with site.db.read() as session:
            write_native(
                site.installation, session, site.project_id, tmp_path, ReleaseOptions(), after_each_read
            )
    finally:
        tracemalloc.stop()
    a_trace = (tmp_path / "pointer.parquet").stat().st_size / 5
    assert (len(held), a_trace > 250_000) == (5, True)
    assert held[-1] - held[1] < a_trace
