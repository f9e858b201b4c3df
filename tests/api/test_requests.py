import pytest

from readtrace.reads.models import StoredChunk
from tests.support.chunks import Take, pack
from tests.support.site import on_one_database

pytestmark = on_one_database
LIMIT = 2 * 1024**2


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site", "origin": "http://testserver:9000"}, 403),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://testserver:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://testserver"}, 204),
        ({"sec-fetch-site": "same-origin", "origin": "https://in-front.example"}, 204),
    ],
)
def test_another_site_cannot_act_through_a_signed_in_browser(site, headers, status):
    response = site.lead.http.post(f"/api/ui{site.path}/releases", headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers
    assert len(site.lead.get(f"{site.path}/releases")) == (status == 204)


def test_no_reply_may_be_framed_or_cached(site):
    for path in ("/api/ui/me", "/api/ui/nothing", "/join"):
        headers = site.lead.http.get(path).headers
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert headers["cache-control"] == "no-store"


@pytest.mark.parametrize("declared", [True, False], ids=["length declared", "streamed"])
def test_a_body_may_be_two_mebibytes_and_no_more(site, declared):
    read_id, _ = site.open_read()
    header, _ = Take().parts()[0]
    header["audio_start"] = 10 * (len(pack(header)) % 2)  # an even length, for whole samples
    largest = pack(header).ljust(LIMIT, b"\0")
    assert site.lead.put_chunk(read_id, "a" * 32, 0, largest).status_code == 204

    over = largest + bytes(2)
    refused = site.lead.put_chunk(read_id, "a" * 32, 1, over if declared else iter([over]))
    assert (refused.status_code, "2,097,152 bytes" in refused.json()["detail"]) == (413, True)
    assert len(site.all(StoredChunk)) == 1


def test_a_chunk_is_taken_whatever_type_it_is_declared_as(site):
    read_id, _ = site.open_read()
    path = f"/api/v1/reads/{read_id}/takes/{'a' * 32}/chunks/0"
    for headers in ({}, {"content-type": "application/x-www-form-urlencoded"}):  # fetch's default, and curl's
        assert site.lead.http.put(path, content=Take().chunks()[0], headers=headers).status_code == 204


def test_byte_ranges_follow_the_http_standard(site):
    path = f"/api/ui/reads/{site.sealed_read()}/audio"
    whole = site.lead.http.get(path).content
    size = len(whole)
    partial = {"0-0": (0, 1), "5-9": (5, 10), "7-": (7, size), "-4": (size - 4, size)}
    for wanted, (start, stop) in (partial | {"3-999999": (3, size), "-999999": (0, size)}).items():
        response = site.lead.http.get(path, headers={"range": f"bytes={wanted}"})
        assert (response.status_code, response.content) == (206, whole[start:stop])
        assert response.headers["content-range"] == f"bytes {start}-{stop - 1}/{size}"
    for wanted in (f"{size}-", "-0"):
        response = site.lead.http.get(path, headers={"range": f"bytes={wanted}"})
        assert (response.status_code, response.headers["content-range"]) == (416, f"bytes */{size}")
    for ignored in ("bytes=-", "bytes=0-1,4-5", "seconds=0-1"):
        assert site.lead.http.get(path, headers={"range": ignored}).content == whole
