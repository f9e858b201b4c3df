"""docs/limits.md gives the figures that the code holds."""

import re

import pytest

from readtrace.accounts import tokens
from readtrace.api import intake
from readtrace.api.limits import admission, connection, json_body
from readtrace.assignments import plans
from readtrace.core.json_lines import MAX_DEPTH
from readtrace.projects import invitation_limits as mails
from readtrace.reads import chunk, gaze_input, limits
from readtrace.releases import catalogue
from tests.support.shared import CHECKOUT

UNITS = {"": 1, "KiB": 1024, "MiB": 1024**2, "GiB": 1024**3, "million": 10**6}
FIGURES = {
    "A body": [admission.MAX_BODY_BYTES],
    "A body, when not signed in or signing in": [admission.MAX_STRANGERS_BODY_BYTES],
    "JSON": [MAX_DEPTH, json_body.MAX_VALUES],
    "Values in JSON": [json_body.MAX_INTEGER.bit_length() + 1],
    "An address": [connection.MAX_ADDRESS_BYTES],
    "An address and its headers": [connection.MAX_HEAD_BYTES],
    "A request that is arriving": [connection.MIN_BYTES_IN_PATIENCE, connection.PATIENCE_S],
    "A reply that is not taken": [connection.UNREAD_REPLY_PATIENCES * connection.PATIENCE_S / 60],
    "Open connections": [connection.MAX_CONNECTIONS, connection.MAX_PIPELINED],
    "Requests of a login or token": [admission.MEMBER_AT_ONCE, admission.MEMBER_A_SECOND],
    "Bodies of a login or token": [admission.MAX_HELD_BYTES],
    "Requests of an address, when not signed in": [admission.ADDRESS_AT_ONCE, admission.ADDRESS_A_SECOND],
    "A project's releases": [catalogue.MAX_WAITING],
    "A project's invitation mails": [mails.MAX_MAILS_A_DAY, 24, mails.MAX_MAILS_A_DAY_TO_ONE],
    "An account's API tokens": [tokens.MAX_TOKENS],
    "A chunk": [chunk.MAX_CHUNK_BYTES, chunk.MAX_HEADER_KEYS],
    "A read, over all its takes": [limits.MAX_TAKES, limits.MAX_CHUNKS, limits.MAX_READ_BYTES],
    "A read's views, events and anchors": [limits.MAX_ENTRIES],
    "A read's samples": [gaze_input.MAX_SAMPLES_A_READ],
    "A reader's uploads": [intake.READER_BYTES_AT_ONCE, intake.READER_BYTES_A_SECOND],
    "Chunks that wait for a commit": [intake.MAX_WAITING_CHUNKS, intake.MAX_WAITING_BYTES],
    "Readers a case": [plans.MAX_READERS_A_CASE],
}
ROWS = dict(re.findall(r"^\| (.+?) \| (.+?) \|", (CHECKOUT / "docs/limits.md").read_text(), re.MULTILINE))


@pytest.mark.parametrize("what", FIGURES)
def test_a_row_states_the_figures_of_the_code_in_their_order(what):
    found = re.findall(rf"(\d[\d,]*(?:\.\d)?) ?({'|'.join(filter(None, UNITS))})?", ROWS[what])
    stated = (float(number.replace(",", "")) * UNITS[unit] for number, unit in found)
    assert all(figure in stated for figure in FIGURES[what])


def test_a_read_lasts_two_hours_and_its_largest_chunk_fits_in_a_body():
    assert (ROWS["A read, over all its takes"][:9], chunk.MAX_READ_S) == ("two hours", 7200)
    assert chunk.MAX_CHUNK_BYTES <= admission.MAX_BODY_BYTES
