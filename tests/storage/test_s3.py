"""S3 with wrong settings, and across a network that fails."""

import os
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import SecretStr

from readtrace.core import storage_link
from readtrace.core.errors import InvalidError, UnavailableError
from readtrace.core.installation import open_installation
from readtrace.core.settings import Settings, load_settings
from readtrace.core.storage_s3 import AT_ONCE, S3Storage, check_at_start
from tests.support.services import wait_for

SECRET = "made-up-secret"
RIGHT = {"S3_URL": "https://s3.example.org/reads/a", "S3_ACCESS_KEY": "name", "S3_SECRET_KEY": SECRET}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"S3_ACCESS_KEY": ""}, "S3_ACCESS_KEY"),
        ({"S3_SECRET_KEY": ""}, "S3_SECRET_KEY"),
        ({"S3_SECRET_KEY": f"{SECRET}\n"}, "S3_SECRET_KEY"),
        ({"S3_URL": ""}, "S3_ACCESS_KEY"),
        ({"S3_URL": "s3://reads"}, "S3_URL"),
        ({"S3_URL": "https://s3.example.org/"}, "S3_URL"),
        ({"S3_URL": "https://s3.example.org/reads/../other"}, "S3_URL"),
        ({"S3_URL": "https://s3.example.org:99999/reads"}, "S3_URL"),
        ({"S3_URL": f"https://name:{SECRET}@s3.example.org/reads"}, "S3_URL"),
    ],
)
def test_settings_that_cannot_work_are_named_and_no_key_is_shown(monkeypatch, change, named):
    for name, value in RIGHT.items():
        monkeypatch.setenv(f"READTRACE_{name}", value)
    assert SECRET not in repr(load_settings())
    for name, value in change.items():
        monkeypatch.setenv(f"READTRACE_{name}", value)
    with pytest.raises(InvalidError, match=f"^READTRACE_{named}: ") as refusal:
        load_settings()
    assert SECRET not in str(refusal.value)


def test_a_wrong_bucket_or_key_stops_the_start_and_says_which(wired):
    for change, advice in (
        ({"s3_url": wired.s3_url.replace("/readtrace/", "/absent/")}, "Make the bucket"),
        ({"s3_access_key": SecretStr(SECRET)}, "Check READTRACE_S3_ACCESS_KEY"),
        ({"s3_secret_key": SecretStr(SECRET)}, "Check READTRACE_S3_SECRET_KEY"),
    ):
        wrong = wired.model_copy(update=change)
        with pytest.raises(UnavailableError, match=advice) as refusal, open_installation(wrong):
            pass
        assert SECRET not in "".join(traceback.format_exception(refusal.value))
        with pytest.raises(UnavailableError, match=advice):  # and is not taken for a missing file
            S3Storage(wrong).get("a/b")


def test_a_server_that_is_down_does_not_stop_the_start(wired, wire, capfd):
    wire.breaks = lambda _: True
    check_at_start(wired, apart=False)
    assert "cannot be reached" in "".join(capfd.readouterr())


def test_the_variables_of_other_programs_are_ignored_and_left(s3, wired, wire, monkeypatch):
    stray = {
        "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{s3.port}",
        "AWS_SESSION_TOKEN": "of-another-account",
        "AWS_SKIP_SIGNATURE": "true",
    }
    for name, value in stray.items():
        monkeypatch.setenv(name, value)
    S3Storage(wired).put("a/b", b"content")
    (request,) = wire.requests
    assert (wired.s3_access_key.get_secret_value() in request, "of-another" in request) == (True, False)
    assert stray.items() <= os.environ.items()


def test_installations_in_one_bucket_see_only_their_own_prefix(s3):
    bucket = s3.new_bucket()
    short, long = (S3Storage(Settings(**bucket | {"s3_url": bucket["s3_url"] + end})) for end in ("/", "x"))
    long.put("a/b", b"content")
    short.erase_folder("a")
    whole = S3Storage(Settings(**bucket | {"s3_url": bucket["s3_url"].rpartition("/")[0]}))
    assert list(short.listing()) == []
    assert whole.get(f"{bucket['s3_url'].rpartition('/')[2]}x/a/b") == b"content"


def test_many_files_travel_together_but_only_so_many(wired, wire):
    storage, keys, begun = S3Storage(wired), [f"a/{number}" for number in range(3 * AT_ONCE)], []

    def counted():
        for key in keys:
            begun.append(key)
            yield key

    def put_all():
        for key in counted():
            storage.put_unsynced(key, key.encode())
        storage.sync(keys)

    with ThreadPoolExecutor(1) as thread:
        for method, work in (("PUT", put_all), ("GET", lambda: list(storage.get_many(counted())))):
            begun.clear()
            wire.hold(method)
            working = thread.submit(work)
            wait_for(lambda: len(wire.held) >= AT_ONCE, "requests to overlap")
            ahead = len(begun)
            wire.let_go()
            got = working.result()
            assert ahead <= AT_ONCE + 1
    assert got == [key.encode() for key in keys]


def test_a_write_that_is_on_its_way_cannot_outlast_the_erasing_and_one_that_failed_is_told(wired, wire):
    storage = S3Storage(wired)
    wire.hold("PUT")
    storage.put_unsynced("batch/late", b"content")
    wait_for(lambda: wire.held, "the write")
    with ThreadPoolExecutor(1) as thread:
        erasing = thread.submit(storage.erase_folder, "batch")
        with pytest.raises(TimeoutError):
            erasing.result(0.2)
        wire.let_go()
    assert list(storage.listing()) == []

    wire.breaks = lambda request: request.startswith("PUT")
    storage.put_unsynced("batch/lost", b"content")
    with pytest.raises(UnavailableError):
        storage.sync(["batch/lost"])


def test_a_silent_server_is_given_up_and_then_holds_one_thread_until_it_is_back(wired, wire, monkeypatch):
    storage = S3Storage(wired)
    storage.put("a/b", b"content")
    wire.hold("GET", "HEAD", "PUT", "POST")
    with monkeypatch.context() as patch:
        patch.setattr(storage_link, "SILENCE_S", 0.2)
        for ask in (
            lambda hasty: hasty.get("a/b"),
            lambda hasty: hasty.put("a/c", b"small"),
            lambda hasty: hasty.put("a/c", bytes(1 << 20)),
            lambda hasty: hasty.erase_folder("a-2"),
        ):
            with pytest.raises(UnavailableError, match="did not answer in time"):
                ask(S3Storage(wired))

    wire.breaks = lambda _: True
    with pytest.raises(UnavailableError, match="cannot be reached"):
        storage.size("a/b")
    wire.breaks, wire.held = lambda _: False, []
    with ThreadPoolExecutor(8) as threads:
        asking = [threads.submit(storage.get, "a/b") for _ in range(8)]
        wait_for(lambda: wire.held and sum(each.done() for each in asking) >= 7, "the others to give up")
        waiting = len(wire.held)
        wire.let_go()
    assert waiting == 1
    assert [each.result() for each in asking if not each.exception()] == [b"content"]
    assert storage.get("a/b") == b"content"


def test_an_upload_may_take_longer_than_any_answer_and_outlasts_a_broken_connection(wired, wire, monkeypatch):
    monkeypatch.setattr(storage_link, "SILENCE_S", 3)
    storage, content, first = S3Storage(wired), os.urandom(9 << 20), iter([True])
    wire.breaks = lambda request: request.startswith("PUT") and next(first, False)
    wire.hold("PUT")
    with ThreadPoolExecutor(1) as thread:
        sending = thread.submit(storage.put, "a/b", content)
        wait_for(lambda: sending.done() or sum(each[:3] == "GET" for each in wire.requests) > 2, "4.5 s")
        wire.let_go()
        sending.result()
    assert any("partNumber=2" in request for request in wire.requests)

    pieces = storage.stream("a/b", 0, len(content))
    wire.requests.clear()
    begun = next(pieces)
    (request,) = wire.requests
    assert "range: bytes=0-1048575" in request, "a slow reader holds a stretch, and no connection"
    assert begun + b"".join(pieces) == content


def test_a_child_of_a_process_that_has_used_storage_fails_rather_than_hangs(wired, monkeypatch):
    S3Storage(wired).check()
    monkeypatch.setattr(storage_link.os, "getpid", lambda: -1)
    with pytest.raises(RuntimeError, match="before a fork"):
        S3Storage(wired).check()
