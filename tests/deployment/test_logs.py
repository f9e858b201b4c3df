"""Every way by which a value can reach a log. tests/deployment/test_stack.py tries real processes."""

import json
import logging
import sys
import threading
import warnings

import pytest
import structlog
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from readtrace.api import observed
from readtrace.api.limits import rates
from readtrace.core.errors import InvalidError
from readtrace.core.logs import configure_logs
from tests.deployment.running import entries
from tests.support.site import on_one_database

MARK = "MADEUP"
log = structlog.get_logger()


@pytest.fixture
def as_a_service(monkeypatch):
    for owner, name in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(logging.root, "handlers", [])
    with warnings.catch_warnings(action="always"):
        yield configure_logs
    configure_logs(service=False)


def fail():
    try:
        TypeAdapter(int).validate_python(MARK)
    except ValueError as error:
        error.add_note(MARK)
        raise ExceptionGroup(MARK, [FileNotFoundError(2, MARK, MARK), error]) from error


def test_failures_are_told_by_type_and_place_and_never_in_their_own_words(as_a_service, capsys):
    as_a_service()
    try:
        fail()
    except ExceptionGroup as error:
        log.exception("caught")
        log.warning("named", cause=InvalidError(MARK), other=[InvalidError(MARK)])
        logging.getLogger("celery.app.trace").error(
            "Task %(id)s: %(exc)s", {"id": 1, "exc": MARK}, exc_info=True
        )
        logging.getLogger("kombu").error("Cannot reach %s: %r, try %d", MARK, OSError(111, MARK), 2)
        logging.getLogger("uvicorn.error").error(error)
        sys.excepthook(type(error), error, error.__traceback__)
    logging.getLogger("asyncio").error(f"Task failed with {MARK}")
    warnings.warn(MARK, stacklevel=1)
    (thread := threading.Thread(target=fail, name=MARK)).start()
    thread.join()

    written = capsys.readouterr()
    assert (written.out, MARK in written.err) == ("", False)
    caught, named, _, kombu, _, crash, library, warning, in_thread = map(json.loads, written.err.splitlines())
    for entry in (caught, crash, in_thread):
        assert [cause["type"] for cause in entry["traceback"]] == [
            "ExceptionGroup",
            "FileNotFoundError (ENOENT)",
        ]
        assert entry["traceback"][0]["at"][-1].endswith(" in fail")
    assert named["cause"] == "readtrace.core.errors.InvalidError"
    assert kombu["event"] == "Cannot reach _: 'ConnectionRefusedError (ECONNREFUSED)', try 2"
    assert (library["library"], warning["kind"]) == ("asyncio", "UserWarning")


def test_a_terminal_is_spared_all_but_warnings(as_a_service, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    as_a_service()
    log.info("routine")
    log.warning("amiss")
    assert [entry["event"] for entry in entries(capsys.readouterr().err)] == ["amiss"]


@given(st.text(st.sampled_from('\n\r\x85\u2028\x1b\ud800"\\{}a')))
def test_no_value_can_begin_a_line_of_its_own(capsys, value):
    log.warning("tried", client=value)
    (line,) = capsys.readouterr().err.splitlines()
    assert (line.isprintable(), json.loads(line)["client"]) == (True, value)


@on_one_database
def test_a_flood_of_refusals_is_cut_short_and_hides_no_other_kind(site, as_a_service, capsys, monkeypatch):
    monkeypatch.setattr(observed, "_lines", rates.Rate(at_once=2, a_second=2**-20))
    as_a_service()
    http = site.visitor().http
    for path in (*["ui/projects"] * 5, "nothing"):
        http.get(f"/api/{path}")
    assert [entry["status"] for entry in entries(capsys.readouterr().err)] == [401, 401, 404]
