import gc
import os
import shutil
import signal
import zlib
from contextlib import ExitStack, closing

import pytest
from hypothesis import HealthCheck, settings
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher
from sqlalchemy import Engine
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.util import LRUCache

from readtrace.accounts import passwords
from readtrace.api.app import create_app
from readtrace.core.installation import connect, open_installation
from readtrace.core.settings import Settings
from tests.support.s3 import run_s3
from tests.support.services import run_postgres, run_redis
from tests.support.site import DATABASES, Site
from tests.support.stack import Stack

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

# A run begun in the background ignores Ctrl+C, and so would every command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Whisper's threads spin while they wait for each other, which is wasteful beside another test process.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")


# A group runs in one process. These record in real time, so they have right of way and run two at a time.
RECORDING = {
    "recording-1": {"main_job", "saving", "delivery", "frames", "obstacles"},
    "recording-2": {"installs", "protocols", "marks", "places", "viewer", "tracker", "calibration", "webcam"},
}
# By folder. A module that has its own fixtures is a group too.
SHARING_FIXTURES = ["speech", "faults", "storage", "models"]


def pytest_addoption(parser):
    parser.addoption("--deep", type=int, default=1, help="Multiplies and seeds what is fuzzed.")
    parser.addoption("--both-databases", action="store_true", help="Run on SQLite and on PostgreSQL alike.")


def pytest_generate_tests(metafunc):
    """A test that names no database runs on one, settled by its name. Most statements are in many tests."""
    test = metafunc.definition
    named = any("installation" in mark.args[0] for mark in test.iter_markers("parametrize"))
    if "installation" in metafunc.fixturenames and not named:
        on_both = metafunc.config.getoption("both_databases") or test.path.parent.name in ("core", "jobs")
        own = [DATABASES[zlib.crc32(test.name.encode()) % 2]]
        metafunc.parametrize("installation", DATABASES if on_both else own, indirect=True)


def _group(item):
    folder = item.path.parent.name
    if folder in ("browser", "packaging"):
        name = item.path.stem.removeprefix("test_")
        return next((group for group, names in RECORDING.items() if name in names), None)
    if folder in SHARING_FIXTURES:
        return folder
    fixtures = item._fixtureinfo.name2fixturedefs.values()
    return f"{folder}-{item.path.stem}" if any(own[-1].scope == "module" for own in fixtures) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The longest groups begin first, so that no process is left with one at the end."""
    first = [*RECORDING, *SHARING_FIXTURES]
    items.sort(key=lambda item: first.index(_group(item)) if _group(item) in first else len(first))
    for item in items:
        if group := _group(item):
            item.add_marker(pytest.mark.xdist_group(group))


def pytest_runtest_setup(item):
    if "PYTEST_XDIST_WORKER" in os.environ and _group(item) not in RECORDING:
        os.nice(max(10 - os.nice(0), 0))


def pytest_collection_finish():
    """Or every full garbage collection walks through all that has been imported."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"CI may skip nothing. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def cheap_hashing(monkeypatch):
    """In this process alone. The real cost is nearly half a second a password."""
    monkeypatch.setattr(
        passwords, "_passwords", PasswordHash([Argon2Hasher(time_cost=1, memory_cost=64, parallelism=1)])
    )


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    """Each test has new engines, which would compile every statement again, for a quarter of its time."""
    compiled = LRUCache(5000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Engine, "_compiled_cache", property(lambda _: compiled, lambda *_: None), raising=False)
        patch.setattr(DefaultDialect, "__eq__", lambda one, other: type(one) is type(other), raising=False)
        patch.setattr(DefaultDialect, "__hash__", lambda dialect: hash(type(dialect)), raising=False)
        yield


@pytest.fixture(scope="session")
def postgres():
    with run_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with run_redis() as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    with run_s3() as server:
        yield server


@pytest.fixture
def make_stack(request):
    with ExitStack() as stacks:

        def make(size, **options):
            if size == "scaled":
                options |= {name: request.getfixturevalue(name) for name in ("postgres", "redis")}
            stack = stacks.enter_context(Stack(size, **options))
            stacks.callback(lambda: print(stack.log()))  # pytest shows it if the test failed
            return stack

        yield make


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    with open_installation(Settings(data_dir=tmp_path_factory.mktemp("migrated"), database_url=None)) as made:
        return made.settings.data_dir


@pytest.fixture(scope="session")
def migrated_postgres(postgres, tmp_path_factory):
    url = postgres.new_database()
    with open_installation(Settings(data_dir=tmp_path_factory.mktemp("migrated"), database_url=url)):
        return url


@pytest.fixture
def installation(request, tmp_path):
    """Empty, on a copy of a database that the real migrations built."""
    with ExitStack() as cleanup:
        url = None
        if request.param == "sqlite":
            shutil.copytree(request.getfixturevalue("migrated_sqlite"), tmp_path / "data")
        else:
            server = request.getfixturevalue("postgres")
            url = server.new_database(like=request.getfixturevalue("migrated_postgres"))
            cleanup.callback(server.drop_database, url)
        made = connect(Settings(data_dir=tmp_path / "data", database_url=url, public_url=None))
        cleanup.enter_context(closing(made.db))
        yield made


@pytest.fixture(scope="session")
def depth(request):
    return request.config.getoption("deep")


@pytest.fixture(scope="session")
def app():
    return create_app(None)


@pytest.fixture
def site(app, installation):
    app.state.installation = installation
    return Site(installation, app)
