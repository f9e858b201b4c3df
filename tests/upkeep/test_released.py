"""What a release stored opens whole in every later one.

Each archive is the backup of a made-up installation, named for its revision, and is never made anew.
It holds a transcribed read with gaze, a release, an analysis, and a read whose chunks wait to be sealed.
"""

import tarfile
import zipfile

import pytest

from readtrace.projects.models import Project
from readtrace.reads.models import Read
from readtrace.releases.building import export
from readtrace.releases.options import ReleaseOptions
from readtrace.upkeep.restoring import restore
from tests.support.people import rows
from tests.support.shared import CHECKOUT
from tests.support.site import Site, on_both_databases
from tests.upkeep.keeping import findings


@on_both_databases
@pytest.mark.parametrize("revision", ["0001"])
def test_a_released_installation_is_restored_and_carries_on(installation, app, tmp_path, revision):
    with tarfile.open(CHECKOUT / "tests" / "fixtures" / "released" / f"{revision}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    restore(installation, tmp_path / "backup")
    app.state.installation = installation
    site = Site(installation, app, name="Later")
    site.run_jobs()
    site.transcribe_as([("Later.", 0.5, 0.9)])
    site.run_jobs()
    assert findings(installation) == {}

    old = next(project.id for project in site.all(Project) if project.name == "Chest")
    admin = site.member(None, admin=True)
    (release,) = admin.get(f"/projects/{old}/releases")
    then = zipfile.Path(admin.download(old, release["id"]))
    assert [row["text"] for row in rows(then, "words")] == ["Clear", "lungs."]

    export(installation, old, tmp_path / "release", ReleaseOptions(audio=True, images=True))
    words = {(row["text"], row["pointer_x"], row["pointer_y"]) for row in rows(tmp_path / "release", "words")}
    assert words == {("Clear", 30, 20), ("lungs.", 30, 20), ("Later.", 12, 34)}
    assert len(rows(tmp_path / "release", "fixations")) == 1
    assert {"fracture": "probably", "comment": "Typed."} in [read.answers for read in site.all(Read)]
