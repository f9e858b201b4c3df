"""Two API processes and two workers, each with an empty folder of its own, on PostgreSQL, Redis and S3."""

import hashlib
import io
import itertools
import zipfile
from types import SimpleNamespace

import httpx2

from tests.cases.importing import begin, offer, png, put_piece, start, zipped
from tests.support.chunks import Take
from tests.support.people import Person, rows
from tests.support.services import free_port
from tests.support.site import site_of


class InTurn(httpx2.HTTPTransport):
    """A load balancer that never sends two requests running to the same process."""

    def __init__(self, ports):
        super().__init__(verify=False)  # no TLS to set up
        self._ports = itertools.cycle(ports)

    def handle_request(self, request):
        request.url = request.url.copy_with(port=next(self._ports))
        return super().handle_request(request)


def test_an_import_a_read_a_release_and_a_withdrawal_need_no_shared_disk(make_stack, s3, app):
    stack = make_stack("scaled", s3=s3)
    with site_of(stack, app) as site:
        ports = stack.port, free_port()
        for _ in range(2):
            stack.start_service("worker")
        stack.start_service("api", port=ports[1])
        stack.start(worker=False)

        def through_both(person):
            http = httpx2.Client(base_url=stack.url, transport=InTurn(ports), timeout=60, trust_env=False)
            http.cookies = {cookie.name: cookie.value for cookie in person.http.cookies.jar}
            return Person(http)

        def stored(folder):
            return list(site.installation.storage.listing(folder))

        def both_answer():
            try:
                return all(lead.http.get("/readyz").is_success for _ in ports)
            except httpx2.TransportError:
                return False

        lead, reader = through_both(site.lead), through_both(site.member())
        stack.wait_for(both_answer, "both servers")

        there = SimpleNamespace(path=site.path, lead=lead)
        path = begin(there)
        files = {
            "a.zip": zipped({"1.png": png(1), "2.png": png(2)}),
            "s.csv": b"file,age\n1.png,61\n2.png,7\n",
        }
        for name, content in files.items():
            file, step = offer(there, path, name, len(content)), len(content) // 3
            for at in range(0, len(content), step):
                put_piece(there, path, file, at, content[at : at + step]).raise_for_status()
        for _ in ports:
            assert lead.get(f"{path}/inputs/{file['id']}/preview")["columns"][1]["samples"] == ["61", "7"]
        start(there, path)
        stack.wait_for(lambda: lead.get(path)["state"] == "done" and not stored("incoming"), "the import")
        assert lead.get(path)["tally"]["imported"] == 2

        lead.call("PUT", f"{site.path}/slots", {"readers": 1, "case_ids": None})
        task = reader.next_task(site.project_id)
        read_id, image_id = task["read_id"], task["images"][0]["id"]
        (frame,) = (file.key for file in stored("images") if image_id[-8:] in file.key)
        for _ in ports:
            shown = reader.http.get(f"/api/ui/reads/{read_id}/images/{image_id}/frames/1").raise_for_status()
            assert shown.content == site.installation.storage.get(frame)
        reader.send_read(read_id, Take())
        stack.wait_for(lambda: lead.get(f"{site.path}/chosen-reads")["reads"], "the seal")

        lead.call("POST", f"{site.path}/releases", {"audio": True, "images": True})
        stack.wait_for(lambda: lead.get(f"{site.path}/releases")[0]["state"] != "building", "the release")
        (release,) = lead.get(f"{site.path}/releases")
        address = f"/api/ui{site.path}/releases/{release['id']}/download"
        first = lead.http.get(address, headers={"range": "bytes=0-9999"})
        rest = lead.http.get(address, headers={"range": "bytes=10000-", "if-range": first.headers["etag"]})
        assert (first.status_code, rest.status_code) == (206, 206)
        assert hashlib.sha256(first.content + rest.content).hexdigest() == release["sha256"]
        archive = zipfile.ZipFile(io.BytesIO(first.content + rest.content))
        assert [row["read_id"] for row in rows(zipfile.Path(archive), "reads")] == [read_id]
        assert {name.rpartition(".")[2] for name in archive.namelist()} >= {"flac", "png"}

        assert (bool(stored("reads")), len(stored("releases"))) == (True, 1)
        reader.call("POST", f"{site.path}/withdrawal")
        stack.wait_for(lambda: not stored("reads") and not stored("releases"), "the erasing")
        assert [lead.http.get(address).status_code for _ in ports] == [409, 409]
        stack.wait_for(lambda: not list(stack.folder.glob("*/building/*")), "the scratch to be erased")
        assert [*stack.folder.glob("*/files"), *stack.folder.glob("*/incoming")] == []
    assert stack.env["READTRACE_S3_SECRET_KEY"] not in stack.log()
