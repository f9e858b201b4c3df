"""What every caller may count on, of a folder and of S3 alike."""

import random
import resource
from datetime import timedelta

import pytest

from readtrace.core.errors import UnavailableError
from readtrace.core.settings import Settings
from readtrace.core.storage import PIECE_BYTES
from readtrace.core.storage_folder import FolderStorage
from readtrace.core.storage_s3 import S3Storage
from readtrace.core.tables import now


@pytest.fixture(params=["folder", "s3"])
def storage(request, tmp_path):
    if request.param == "folder":
        return FolderStorage(tmp_path / "files")
    return S3Storage(Settings(**request.getfixturevalue("s3").new_bucket()))


def keys(storage, folder=None):
    return sorted(file.key for file in storage.listing(folder))


def test_a_file_comes_back_whole_and_in_any_stretch_and_can_be_replaced(storage, tmp_path):
    large = random.Random(1).randbytes((9 << 20) + 1)  # two parts on S3
    (tmp_path / "large").write_bytes(large)
    storage.put("a/large", tmp_path / "large")
    for content in (large[:300_000], b"small", b""):
        storage.put("a/other", content)
        assert (storage.get("a/other"), storage.size("a/other")) == (content, len(content))

    assert storage.get("a/large") == large
    for start, stop in ((0, 0), (0, 1), (5, (2 << 20) + 6), (len(large) - 3, len(large))):
        pieces = list(storage.stream("a/large", start, stop))
        assert b"".join(pieces) == large[start:stop]
        assert all(0 < len(piece) <= PIECE_BYTES for piece in pieces)
    assert list(storage.stream("a/other", 0, 0)) == []
    listed = {file.key: file for file in storage.listing()}
    assert {key: file.size_bytes for key, file in listed.items()} == {"a/large": len(large), "a/other": 0}
    assert abs(listed["a/large"].stored_at - now()) < timedelta(minutes=10)


def test_a_missing_file_is_not_found_and_erasing_it_is_harmless(storage):
    storage.put("a/there", b"1")
    many = storage.get_many(["a/there", "a/gone"])
    assert next(many) == b"1"
    for ask in (storage.get, storage.size, lambda key: list(storage.stream(key, 0, 1)), lambda _: next(many)):
        with pytest.raises(FileNotFoundError):
            ask("a/gone")
    storage.erase(["a/gone", "b/gone"])
    storage.erase([])
    storage.erase_folder("b")
    assert (keys(storage), keys(storage, "b"), storage.folders("b")) == (["a/there"], [], [])


def test_erasing_takes_what_is_named_and_nothing_whose_name_begins_alike(storage):
    for key in ("reads/1/a", "reads/1/deeper/b", "reads/12/a", "reads/12/ab", "reads/1.txt", "other/1/a"):
        storage.put(key, b"content")
    assert sorted(storage.folders("reads")) == ["1", "12"]
    assert keys(storage, "reads/1") == ["reads/1/a", "reads/1/deeper/b"]
    storage.erase_folder("reads/1")
    storage.erase(["reads/12/a"])
    assert keys(storage) == ["other/1/a", "reads/1.txt", "reads/12/ab"]


def test_more_files_than_a_page_are_stored_listed_read_in_order_and_erased(storage):
    many = [f"batch/{number}" for number in range(1010)]
    for key in many:
        storage.put_unsynced(key, key.encode() if key.endswith("0") else b"")
    storage.sync(many[-20:] if isinstance(storage, FolderStorage) else many)  # a disk's syncs are slow
    assert keys(storage, "batch") == sorted(many)
    assert list(storage.get_many(many[::10])) == [key.encode() for key in many[::10]]
    storage.erase_folder("batch")
    assert keys(storage) == []


def test_a_disk_with_no_room_leaves_the_old_file_and_no_part_of_the_new(tmp_path):
    storage = FolderStorage(tmp_path)
    storage.put("a/kept", b"old")
    limits, refusals = resource.getrlimit(resource.RLIMIT_FSIZE), []
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, limits[1]))
    try:
        for put, key in ((storage.put, "a/kept"), (storage.put, "a/new"), (storage.put_unsynced, "a/new")):
            with pytest.raises(UnavailableError) as refusal:
                put(key, bytes(1 << 23))
            refusals.append(str(refusal.value))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert all("disk has no room" in each for each in refusals)
    assert (keys(storage), storage.get("a/kept")) == (["a/kept"], b"old")
