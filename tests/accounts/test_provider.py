import json
import time
from base64 import urlsafe_b64encode
from datetime import timedelta
from functools import partial
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey
from structlog.testing import capture_logs

from readtrace.accounts import provider as protocol
from readtrace.accounts import round_trip
from readtrace.accounts.admins import recovery_link
from readtrace.accounts.models import Identity, Login, User
from readtrace.accounts.refusals import ProviderRefusal
from readtrace.core.errors import InvalidError
from readtrace.core.installation import connect
from readtrace.core.settings import load_settings
from readtrace.core.tables import now
from tests.accounts import providers
from tests.accounts.test_signing_in import EMAIL, PASSWORD, invite, is_signed_in, log_in, use, with_password
from tests.support.chunks import Take
from tests.support.services import free_port
from tests.support.site import at_once, on_one_database

VERIFIED = {"email": EMAIL, "email_verified": True}


@pytest.fixture(scope="module")
def servers():
    with providers.real_provider() as real, providers.forger() as forger:
        yield real, forger


@pytest.fixture
def real(servers, site):
    servers[0].serve(site)
    return servers[0]


@pytest.fixture
def forger(servers, site):
    protocol._discover.cache_clear()
    servers[1].reset()
    servers[1].serve(site)
    servers[1].claims |= VERIFIED
    invite(site)
    return servers[1]


def depart(person, link=None, **body):
    return person.call("POST", "/login/provider", body | {"token": link and link.partition("#")[2]})["url"]


def come_back(person, url):
    """The page that they end on, or why they were refused."""
    reply = person.http.get(url, follow_redirects=False)
    assert reply.status_code == 303
    return reply.headers["location"].removeprefix("/sign-in?problem=")


def sign_in(person, provider, subject="ana", **body):
    return come_back(person, provider.authorize(depart(person, **body), subject))


def account_id(site):
    return next(user.id for user in site.all(User) if user.email == EMAIL)


def test_a_verified_address_binds_an_account_and_from_then_on_only_the_subject_counts(site, real):
    squatter, ana = with_password(site), site.visitor()  # a lead can open an account in anybody's name
    real.know("ana", email=EMAIL.upper(), email_verified=True)
    assert sign_in(ana, real, path="/projects/1/read") == "/projects/1/read"
    assert (ana.get("/me")["email"], ana.get("/me")["can_return"]) == (EMAIL, True)
    assert (is_signed_in(squatter), log_in(squatter).status_code) == (False, 401)
    (login,) = (each for each in site.all(Login) if each.user_id == account_id(site))
    assert round((login.expires_at - now()) / timedelta(hours=1)) == 12

    real.know("ana", email=site.lead.email, email_verified=True)
    real.know("successor", **VERIFIED)
    assert (sign_in(ana, real), ana.get("/me")["email"]) == ("/", EMAIL)
    assert sign_in(site.visitor(), real, "successor") == "noAccount"

    admin = site.member(None, admin=True)
    admin.call("POST", f"/admin/accounts/{account_id(site)}/deactivate")
    assert (is_signed_in(ana), sign_in(ana, real)) == (False, "deactivated")
    admin.call("POST", f"/admin/accounts/{account_id(site)}/reactivate")
    assert sign_in(ana, real) == "/"
    assert [each["email"] for each in admin.get("/admin/accounts")["items"] if each["is_bound"]] == [EMAIL]
    admin.call("DELETE", f"/admin/accounts/{account_id(site)}/identity")
    assert (is_signed_in(ana), sign_in(site.visitor(), real, "successor")) == (False, "/")


@on_one_database
def test_being_known_to_the_provider_or_claiming_an_address_opens_nothing(site, forger):
    with site.db.write() as session:
        session.add(User(email="kim@example.org", name="Kim"))
    users, person = len(site.all(User)), site.visitor()
    for claims in (
        {"email": "stranger@example.org"},
        {"email": "\N{KELVIN SIGN}im@example.org"},
        {"email": "not an address"},
        {"email": [EMAIL]},
        *({"email_verified": value} for value in (False, "false", 1, ...)),
    ):
        forger.claims, forger.details = VERIFIED | claims, VERIFIED | {"sub": "somebody else"}
        assert sign_in(person, forger) == "noAccount", claims
    assert (len(site.all(User)), site.all(Identity), is_signed_in(person)) == (users, [], False)

    forger.details = VERIFIED | {"sub": "ana"}  # some providers leave the address out of the token
    assert sign_in(person, forger) == "/"
    forger.claims = {"email": "kim@example.org", "xms_edov": True}
    assert (sign_in(person, forger, "kim"), person.get("/me")["name"]) == ("/", "Kim")


@pytest.mark.parametrize("installation", ["postgres"], indirect=True)  # where writes overlap
def test_a_link_binds_an_account_once_where_the_provider_verifies_no_address(site, real):
    link, people = invite(site), [site.visitor() for _ in range(3)]
    urls = [depart(person, link) for person in people]
    assert "prompt=login" in urls[0]
    returns = [real.authorize(url, f"guest-{n}") for n, url in enumerate(urls)]
    ends = at_once([partial(come_back, *each) for each in zip(people, returns, strict=True)])
    assert sorted(ends) == ["/", "linkSpent", "linkSpent"]
    subject = f"guest-{ends.index('/')}"
    assert sign_in(site.visitor(), real, subject) == "/"

    second = invite(site, "second@example.org")
    assert sign_in(site.visitor(), real, subject, link=second) == "taken"
    assert sign_in(site.visitor(), real, "second", link=second) == "/"


@on_one_database
def test_binding_by_a_leads_link_opens_one_project_unless_the_provider_verifies_the_address(site, forger):
    other, reader, vouched = site.other_project(), site.visitor(), site.visitor()
    first, second = (invite(each, "kim@example.org") for each in (site, other))
    forger.serve(site, oidc_only=True)
    assert (sign_in(reader, forger, "kim", link=first), len(reader.get("/projects"))) == ("/", 1)
    assert sign_in(site.visitor(), forger, "a lead", link=second) == "linkSpent"
    reader.join(second)
    assert (len(reader.get("/projects")), sign_in(site.visitor(), forger, "kim")) == (2, "/")

    forger.serve(site, oidc_only=False)
    assert (sign_in(vouched, forger, link=invite(other)), len(vouched.get("/projects"))) == ("/", 2)


@on_one_database
def test_a_token_that_is_wrong_in_any_way_is_refused_and_logged_without_it(site, forger):
    person, honest, moment = site.visitor(), forger.sign, int(time.time())
    header = {"kid": forger.key.kid}

    def unsigned(claims):
        parts = (json.dumps(part).encode() for part in (header | {"alg": "none"}, claims))
        return "".join(urlsafe_b64encode(part).decode().rstrip("=") + "." for part in parts)

    public_as_secret = OctKey.import_key(forger.key.as_dict()["x"])
    signers = [
        unsigned,
        lambda claims: jwt.encode(header | {"alg": "HS256"}, claims, public_as_secret),
        lambda claims: jwt.encode(header | {"alg": "ES256"}, claims, ECKey.generate_key()),
        lambda _: "no token",
        lambda _: None,
    ]
    wrong = {
        "iss": [forger.issuer + "/", ...],
        "aud": ["another", [providers.CLIENT_ID, "another"], ...],
        "azp": ["another"],
        "exp": [moment - 120, None, ...],
        "iat": [moment + 3600],
        "nonce": ["another", ...],
        "sub": ["", "a\0", 7, ...],
    }
    with capture_logs() as logs:
        for forger.sign in signers:
            assert sign_in(person, forger) == "failed"
        forger.sign = honest
        for forger.claims in (VERIFIED | {name: value} for name in wrong for value in wrong[name]):
            assert sign_in(person, forger) == "failed", forger.claims
    assert (is_signed_in(person), site.all(Identity)) == (False, [])
    assert "the ID token: invalid_claim nonce" in str(logs)
    assert "eyJ" not in str(logs)

    forger.claims = VERIFIED
    assert sign_in(person, forger) == "/"
    withdrawn, forger.key = forger.key, ECKey.generate_key(auto_kid=True)
    assert sign_in(person, forger) == "/"
    forger.sign = lambda claims: jwt.encode(header | {"alg": "ES256"}, claims, withdrawn)
    assert sign_in(person, forger) == "failed"


@on_one_database
def test_a_reply_works_in_any_process_but_only_in_the_browser_that_asked(site, forger, monkeypatch):
    ana, victim = site.visitor(), site.visitor()
    back = forger.authorize(depart(ana), "ana")
    assert come_back(victim, back) == "expired"
    their_state = dict(parse_qsl(urlsplit(depart(victim)).query))["state"]
    assert come_back(victim, back) == "expired"
    assert come_back(victim, back.replace(forger.asked["state"], their_state)) == "failed"  # by PKCE
    assert come_back(ana, back + "&iss=https://another.example") == "failed"
    assert come_back(ana, back + "&error=access_denied") == "denied"
    with monkeypatch.context() as patch:
        patch.setattr(round_trip, "LIFETIME", timedelta(0))
        assert come_back(ana, back) == "expired"

    depart(ana)  # in a second tab
    site.app.state.installation = connect(site.installation.settings)
    assert [come_back(ana, back), come_back(ana, back)] == ["/", "expired"]
    assert (is_signed_in(ana), is_signed_in(victim)) == (True, False)
    site.app.state.installation.db.close()


@on_one_database
def test_signing_in_again_takes_only_the_same_person_and_after_signing_out_the_provider_asks(site, forger):
    person = site.visitor()
    assert sign_in(person, forger, email=site.lead.email) == "somebodyElse&again"
    assert ("prompt" in forger.asked, is_signed_in(person)) == (False, False)
    assert (sign_in(person, forger, email=EMAIL), forger.asked["prompt"]) == ("/", "login")
    assert "prompt" not in depart(person)
    person.call("DELETE", "/login")
    assert "prompt=login" in depart(person)


@on_one_database
def test_a_second_factor_is_asked_for_and_demanded(site, forger):
    forger.serve(site, oidc_second_factor="acr=gold, amr=otp")
    ends = []
    for claims in ({}, {"amr": ["pwd", "gold"], "acr": "otp"}, {"amr": ["pwd", "otp"]}, {"acr": "gold"}):
        forger.claims = VERIFIED | claims
        ends.append(sign_in(site.visitor(), forger))
    assert (ends, forger.asked["acr_values"]) == (["secondFactor", "secondFactor", "/", "/"], "gold")


@on_one_database
def test_as_the_only_way_in_it_is_passed_by_nothing_but_a_link_from_the_command_line(site, real):
    earlier, admin, person = with_password(site), site.member(None, admin=True), site.visitor()
    invitation = invite(site, "second@example.org")
    recovery = admin.call("POST", f"/admin/accounts/{account_id(site)}/link")["url"]
    read_id, _ = site.open_read()
    real.serve(site, oidc_only=True)
    reset = person.http.post("/api/ui/login/reset", json={"email": EMAIL})
    replies = [log_in(person), reset, use(person, invitation), use(person, recovery)]
    assert [reply.status_code for reply in replies] == [403] * 4
    assert not any(map(is_signed_in, (earlier, admin, person)))
    assert site.lead.put_chunk(read_id, "a" * 32, 0, Take().chunks()[0]).status_code == 401

    assert sign_in(person, real, "second", link=invitation) == "/"
    assert person.http.put("/api/ui/me/password", json={"current": "", "new": PASSWORD}).status_code == 403
    with site.db.write() as session:
        link = recovery_link(session, admin.id, actor=None)
    admin.join(link)
    assert "not the identity provider" in str(admin.get("/admin/audit?action=sign_in"))


@on_one_database
def test_a_provider_that_is_down_or_misnamed_is_said_to_be_and_passwords_go_on(site, forger):
    def start():
        protocol._discover.cache_clear()
        reply = site.visitor().http.post("/api/ui/login/provider", json={})
        return reply.status_code, "sign-in service cannot be reached" in reply.text

    ends = []
    for forger.token_reply in (
        ("Bad gateway", 502),
        "<html>",
        ["a list"],
        ({"error": "invalid_client"}, 401),
    ):
        ends.append(sign_in(site.visitor(), forger))
    assert ends == ["unavailable", "failed", "failed", "failed"]
    for forger.metadata in (
        {"issuer": "https://another.example"},
        {"authorization_endpoint": "javascript:1"},
    ):
        assert start() == (503, True)
    forger.serve(site, oidc_issuer=f"http://127.0.0.1:{free_port()}")
    assert start() == (503, True)
    site.lead.call("PUT", "/me/password", {"current": "", "new": PASSWORD})
    assert log_in(site.visitor(), email=site.lead.email).status_code == 204


@given(st.text("/\\:.@a%2f?#\t\n", max_size=12) | st.sampled_from(["//a.example", "https://a.example"]))
def test_no_path_leads_off_the_site(path):
    as_browsers_read_it = round_trip.own_path(path).replace("\\", "/").replace("\t", "").replace("\n", "")
    assert urljoin("https://here.example/x", as_browsers_read_it).startswith("https://here.example/")


@on_one_database
def test_no_made_up_state_is_read(installation):
    @given(st.text() | st.builds("{}.{}".format, st.text(), st.text()), st.text())
    def refused(state, cookie):
        with pytest.raises(ProviderRefusal):
            round_trip.trip_of(installation, state=state, cookie=cookie)

    refused()


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("OIDC_ISSUER", "http://login.example.org", "OIDC_ISSUER: give the provider's issuer"),
        ("OIDC_ISSUER", "", "OIDC_CLIENT_ID: set READTRACE_OIDC_ISSUER too"),
        ("OIDC_CLIENT_SECRET", "", "OIDC_CLIENT_SECRET: READTRACE_OIDC_ISSUER needs it"),
        ("PUBLIC_URL", "", "back to READTRACE_PUBLIC_URL"),
        ("OIDC_SECOND_FACTOR", "true", "like amr=mfa"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value, said):
    good = {"PUBLIC_URL": "https://reads.example.org", "OIDC_ISSUER": "https://login.example.org/realm"}
    for key, text in (good | {"OIDC_CLIENT_ID": "a", "OIDC_CLIENT_SECRET": "b", name: value}).items():
        monkeypatch.setenv(f"READTRACE_{key}", text)
    with pytest.raises(InvalidError, match=said):
        load_settings()
