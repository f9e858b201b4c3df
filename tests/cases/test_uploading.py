"""An import from the browser, through its routes."""

import csv
import io
import shutil
from unittest.mock import Mock

import pytest

from readtrace.cases.imports import batches, incoming, uploads
from readtrace.cases.imports.filing import Filer
from readtrace.cases.imports.job import run_import_job
from readtrace.cases.imports.models import Import, Input
from readtrace.cases.models import Image
from readtrace.jobs.models import IMPORT_QUEUE, Job, Queue
from readtrace.jobs.queue import LeaseLostError, next_due
from readtrace_worker.handlers import Handlers
from readtrace_worker.runner import drain
from tests.cases.importing import begin, offer, png, put_piece, start, stored_files, upload, write, zipped
from tests.support.site import DECODERS, make_past, on_one_database


def status(site, method, path, body=None):
    return site.lead.http.request(method, f"/api/ui{path}", json=body).status_code


def test_pieces_may_be_lost_repeated_or_late_and_an_upload_goes_on_after_a_reload(site):
    path, content = begin(site), png(1)
    file = offer(site, path, "1.png", len(content))
    sent = [(0, 50), (0, 50), (100, 150), (50, 100), (0, 20)]
    answers = [put_piece(site, path, file, first, content[first:last]).json() for first, last in sent]
    assert [answer["received_bytes"] for answer in answers] == [50, 50, 50, 100, 100]
    assert site.lead.get(path)["unfinished_uploads"] == 1

    assert (begin(site), offer(site, path, "1.png", len(content))) == (path, answers[-1])
    assert put_piece(site, path, file, 100, content[100:] + b"!").status_code == 422
    assert put_piece(site, path, file, 100, content[100:]).json()["whole"]
    assert [each.read_bytes() for each in stored_files(site, "incoming")] == [content]


def test_a_dry_run_keeps_the_uploads_and_the_real_run_does_as_it_said_and_erases_them(site):
    path = begin(site)
    files = {"in/1.png": png(1), "in/z.zip": zipped({"2.png": png(2), "3.png": png(1)}), "in/empty": b""}
    *_, sheet_id = upload(site, path, files | {"sheet.csv": b"Bild,Wer\n1.png,P\n2.png,P\n9.png,Q\n"})
    put_piece(site, path, offer(site, path, "in/half.png", 100), 0, bytes(50))
    columns = [{"name": "Bild", "role": "file"}, {"name": "Wer", "role": "study"}]
    site.lead.call("PUT", f"{path}/inputs/{sheet_id}/mapping", {"columns": columns})

    start(site, path, dry_run=True)
    assert site.lead.get(path)["state"] == "waiting"
    assert status(site, "DELETE", f"{path}/inputs/{sheet_id}") == 409
    site.run_import_job()
    predicted = site.lead.get(path)
    assert (predicted["state"], site.all(Image), stored_files(site)) == ("open", [], [])
    assert predicted["tally"].items() >= {"imported": 2, "skipped": 1, "refused": 2, "cases": 1}.items()
    assert "upload did not finish" in predicted["refused"][1]["reason"]

    start(site, path)
    site.run_import_job()
    done = site.lead.get(path)
    assert (done["state"], done["tally"], done["refused"]) == (
        "done",
        predicted["tally"],
        predicted["refused"],
    )
    assert (len(site.all(Image)), stored_files(site, "incoming"), site.all(Input)) == (2, [], [])
    assert begin(site) != path


@on_one_database
def test_the_report_lists_every_refusal_and_unmatched_row_and_holds_no_formula(site):
    path, names = begin(site), ["=1+1", " @SUM(A1)", "-2", 'a,"b";\n=c', "左肺"]
    sheet = "file,age\n" + "".join(f"missing-{n}.png,1\n" for n in range(2500))
    upload(site, path, dict.fromkeys(names, b"No image.") | {"+sheet.csv": sheet.encode()})
    start(site, path)
    site.run_import_job()
    text = site.lead.http.get(f"/api/ui{path}/report").content.decode("utf-8-sig")
    lines = list(csv.DictReader(io.StringIO(text)))
    refused = {line["file"] for line in lines if line["problem"] == "refused file"}
    assert refused == {"'=1+1", "' @SUM(A1)", "'-2", 'a,"b";\ufffd=c', "左肺"}
    assert [(line["file"], int(line["line"])) for line in lines[5:]] == [
        ("'+sheet.csv", n) for n in range(2, 2502)
    ]


def test_cancelling_erases_the_originals_and_a_running_import_stores_nothing_more(site, monkeypatch):
    path = begin(site)
    ids = upload(site, path, {f"{seed}.png": png(seed) for seed in range(4)})
    start(site, path)
    sync = batches.Batch.sync

    def cancel_in_second_batch(batch):
        sync(batch)
        if site.all(Image):
            assert {each.name for each in stored_files(site, "incoming")} == set(ids[2:])
            site.lead.call("POST", f"{path}/cancel")

    monkeypatch.setattr(batches, "MAX_FILES", 2)
    monkeypatch.setattr(batches, "MAX_S", 600)
    monkeypatch.setattr(batches.Batch, "sync", cancel_in_second_batch)
    with pytest.raises(LeaseLostError):
        run_import_job(site.installation, site.take(IMPORT_QUEUE), DECODERS)
    assert (len(site.all(Image)), len(stored_files(site)), stored_files(site, "incoming")) == (2, 2, [])
    assert (site.lead.get(path)["state"], site.lead.get(path)["tally"]["imported"]) == ("cancelled", 2)
    assert put_piece(site, path, {"id": ids[3]}, 0, png(3)).status_code == 404


def test_a_worker_erases_the_uploads_that_were_left_for_a_day_and_no_others(site):
    other, left = site.other_project(), begin(site)
    upload(site, left, {"1.png": png(1)})
    make_past(site.db, Import.erase_at)
    (kept,) = upload(other, begin(other), {"2.png": png(2)})
    write(site.installation.settings.data_dir, {"incoming/of an import that died as it ended/1": png(3)})
    drain(site.installation, [Queue.DEFAULT])
    assert [each.name for each in stored_files(site, "incoming")] == [kept]
    assert site.lead.get(left)["state"] == "expired"


@on_one_database
def test_a_failure_is_told_to_the_lead_and_quoted_in_no_log_and_the_import_goes_on(site, capfd, monkeypatch):
    path = begin(site)
    _, sheet_id = upload(
        site, path, {"MADEUP.png": png(1), "MADEUP.csv": b"file,study date\nMADEUP.png,soon\n"}
    )

    def run():
        start(site, path)
        Handlers(site.installation).run(next_due(site.db, IMPORT_QUEUE))
        return site.lead.get(path)

    failed = run()
    assert (failed["state"], "MADEUP.csv" in failed["problem"]) == ("failed", True)
    site.lead.call("DELETE", f"{path}/inputs/{sheet_id}")
    monkeypatch.setattr(Filer, "file", Mock(side_effect=KeyError("MADEUP.png")))
    assert "unexpected KeyError" in run()["problem"]
    logged = "".join(capfd.readouterr())
    assert ("in _commit" in logged, "MADEUP" in logged) == (True, False)
    monkeypatch.undo()
    make_past(site.db, Job.due_at)
    site.run_import_job()
    assert site.lead.get(path)["tally"]["imported"] == 1


@on_one_database
def test_an_admin_imports_a_folder_on_the_server_which_stays_as_it_was(site, tmp_path):
    folder, path = write(tmp_path / "in", {"1.png": png(1)}), begin(site)
    assert status(site, "POST", f"{path}/server-paths", {"path": str(folder)}) == 403
    assert not site.lead.get(f"{site.path}/imports")["may_name_server_paths"]
    site.lead = site.member(None, admin=True)
    for given, answer in (("in", 422), (f"{folder}\0", 422), (f"{folder}/missing", 404), (str(folder), 204)):
        assert status(site, "POST", f"{path}/server-paths", {"path": given}) == answer
    start(site, path)
    site.run_import_job()
    assert (len(site.all(Image)), (folder / "1.png").read_bytes()) == (1, png(1))


@on_one_database
def test_an_upload_past_a_limit_is_refused_before_any_of_it_is_sent(site, monkeypatch):
    path = begin(site)
    assert status(site, "POST", f"{path}/run", {"dry_run": False, "scan_pixels": False}) == 422
    monkeypatch.setattr(uploads, "MAX_INPUTS", 30)
    monkeypatch.setattr(incoming, "SPARE_DISK_BYTES", shutil.disk_usage(site.folder.parent).free // 2)
    file = {"size_bytes": 1, "modified_ms": 1, "is_sheet": False}
    for count, change in ((31, {}), (21, {"is_sheet": True}), (1000, {"size_bytes": 1 << 40})):
        files = [file | {"name": str(n) if count < 1000 else "one"} | change for n in range(count)]
        assert status(site, "POST", f"{path}/inputs", {"files": files}) == 413
    assert site.all(Input) == []


@on_one_database
def test_an_import_or_an_upload_of_another_project_opens_nothing(site):
    other = site.other_project()
    theirs = begin(other)
    (input_id,) = upload(other, theirs, {"sheet.csv": b"file,age\n1.png,1\n"})
    through_mine = f"{site.path}/imports/{theirs.rpartition('/')[2]}"
    for method, rest, body in [
        ("GET", "", None),
        ("GET", "/report", None),
        ("POST", "/cancel", None),
        ("POST", "/inputs", {"files": []}),
        ("POST", "/run", {"dry_run": True, "scan_pixels": False}),
    ]:
        assert status(site, method, through_mine + rest, body) == 404
    for path in (through_mine, begin(site)):
        file = f"{path}/inputs/{input_id}"
        assert status(site, "GET", f"{file}/preview") == status(site, "DELETE", file) == 404
        assert status(site, "PUT", f"{file}/mapping", {"columns": []}) == 404
        assert put_piece(site, path, {"id": input_id}, 0, b"x").status_code == 404
    assert len(stored_files(site, "incoming")) == 1
