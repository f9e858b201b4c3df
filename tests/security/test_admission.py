"""The limits that need no real server: what JSON may hold, how rates are counted, and what can pile up."""

import json
import math
from dataclasses import replace

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readtrace.accounts.mail_models import Mail
from readtrace.api.limits import rates
from readtrace.api.limits.json_body import check_json
from readtrace.api.limits.senders import address_of
from readtrace.client import ClientError, connection
from readtrace.core.errors import InvalidError, TooLargeError
from readtrace.projects import invitation_limits
from tests.support.site import on_one_database

sound = st.none() | st.booleans() | st.integers(1 - 2**63, 2**63 - 1) | st.text('a\\"[{é😀u0', max_size=5)
sound |= st.floats(allow_nan=False, allow_infinity=False)
documents = st.recursive(
    sound, lambda inner: st.lists(inner) | st.dictionaries(st.text("a[\\"), inner), max_leaves=8
)
faults = st.sampled_from([math.nan, -math.inf, 2**63, "a\0", "\udc00", {"\ud800": 1}, {"\0": 1}])


@given(documents, faults, st.sampled_from(["utf-8", "utf-16"]))
def test_json_is_refused_exactly_where_it_holds_what_a_database_cannot(document, fault, encoding):
    check_json(json.dumps(document).encode(encoding))
    with pytest.raises(InvalidError, match=r"^body\.answers\.1: "):
        check_json(json.dumps({"answers": [document, fault]}).encode(encoding))


def test_json_may_be_32_deep_and_hold_100_000_values():
    check_json(b"[" * 32 + b"]" * 32)
    check_json(json.dumps([[0] * 99_999]).encode())
    with pytest.raises(InvalidError, match="32 levels"):
        check_json(b"[" * 33 + b"]" * 33)
    with pytest.raises(TooLargeError, match="100,000 values"):
        check_json(json.dumps([[0] * 100_000]).encode())


def test_a_rate_is_earned_back_in_time_and_remembers_a_bounded_number_of_senders(monkeypatch):
    now = 1000.0
    monkeypatch.setattr(rates, "monotonic", lambda: now)
    monkeypatch.setattr(rates, "MAX_SENDERS", 100)
    rate = rates.Rate(at_once=8, a_second=2)

    def granted():
        return sum(rate.take("eager") for _ in range(50))

    assert granted() == 8
    now += 1.5
    assert granted() == 3  # the refused tries cost nothing
    for other in range(1000):
        assert (rate.take(other), rate.take("eager")) == (True, False)
    assert len(rate._whole_at) == 100
    now += 3600
    assert granted() == 8


def test_a_household_on_ipv6_is_one_address():
    hosts = [
        "2001:db8::1",
        "2001:db8::ffff:2",
        "2001:db8:0:1::1",
        "::ffff:192.0.2.1",
        "192.0.2.1",
        "::ffff:192.0.2.2",
    ]
    found = [address_of({"client": (host, 1)}) for host in hosts]
    assert [found.index(each) for each in found] == [0, 0, 2, 3, 3, 5]


def test_the_client_waits_as_long_as_it_is_told_even_with_a_request_that_must_not_be_made_twice(monkeypatch):
    replies = [(429, "7"), (429, "0"), (200, ""), (429, "3600"), (503, "1")]

    def answer(_transport, _request):
        status, wait = replies.pop(0)
        return httpx2.Response(status, json={"detail": "Wait."}, headers={"retry-after": wait})

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    monkeypatch.setattr(connection.time, "sleep", (waits := []).append)
    client = connection.Connection("http://127.0.0.1", "rt_made-up")
    assert client.call(dict, "POST", "/releases", once=True) == {"detail": "Wait."}
    for _ in range(2):
        with pytest.raises(ClientError, match="Wait"):
            client.call(dict, "POST", "/releases", once=True)
    assert (waits, replies) == ([7, 1], [])


@on_one_database
def test_a_lead_cannot_pile_up_releases_or_mails(site, monkeypatch):
    def post(path, body=None):
        response = site.lead.http.post(f"/api/ui{site.path}/{path}", json=body)
        return response.status_code, response.content and response.json()

    assert {post("releases")[0] for _ in range(20)} == {204}
    assert post("releases") == (
        409,
        {"detail": "A project may have 20 releases waiting. Wait for one, or delete one."},
    )
    site.lead.call("DELETE", f"{site.path}/releases/{site.lead.get(f'{site.path}/releases')[0]['id']}")
    assert post("releases")[0] == 204

    # No job runs, so nothing is sent.
    settings = site.installation.settings.model_copy(update={"smtp_url": "smtp+plain://127.0.0.1:1"})
    site.app.state.installation = replace(site.installation, settings=settings)
    monkeypatch.setattr(invitation_limits, "MAX_MAILS_A_DAY", 11)
    again = f"members/{post('members', {'name': 'One', 'email': 'one@example.org'})[1]['user_id']}/link"
    assert {post(again)[0] for _ in range(9)} == {200}
    assert post(again) == (429, {"detail": "One has been mailed 10 invitations in 24 hours. Try tomorrow."})
    others = {"people": [{"name": name, "email": f"{name}@example.org"} for name in ("two", "three")]}
    assert post("invitations", others) == (429, {"detail": "A project may mail 11 invitations in 24 hours."})
    assert len(site.all(Mail)) == 10
