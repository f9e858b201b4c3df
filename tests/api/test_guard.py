import re
from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from opentelemetry import trace
from starlette.testclient import TestClient

import readtrace.api
from readtrace.accounts.hashing import sign_in_key
from readtrace.core.installation import Secret, open_installation
from readtrace.core.settings import Settings
from tests.accounts.test_signing_in import invite, use
from tests.support.site import on_one_database

pytestmark = on_one_database
ASSETS = Path(readtrace.api.__file__).with_name("static") / "assets"


def over_https(site):
    settings = site.installation.settings.model_copy(update={"public_url": "https://reads.example.org"})
    site.app.state.installation = replace(site.installation, settings=settings)
    person = site.visitor()
    person.http.base_url = "https://reads.example.org"
    return person


def test_no_route_of_the_api_answers_another_site(site, app):
    routes = [
        (method.upper(), re.sub(r"{\w+}", "0" * 32, path))
        for path, methods in app.openapi()["paths"].items()
        for method in methods
        if path.startswith("/api/") or method != "get"
    ]
    assert ("POST", "/api/ui/login/password") in routes
    for method, path in routes:
        marks = [{"sec-fetch-site": "same-site"}, {"origin": "http://elsewhere.example"}]
        for headers in marks[: 1 if method == "GET" else 2]:
            reply = site.lead.http.request(method, path, headers=headers)
            assert (reply.status_code, "another site" in reply.text) == (403, True), (method, path)
    assert site.lead.http.get("/projects", headers={"sec-fetch-site": "cross-site"}).status_code == 200


def test_behind_https_cookies_are_the_hosts_alone_and_plain_http_is_another_site(site):
    link, plain = invite(site), site.lead.http.cookies["readtrace_login"]
    person = over_https(site)
    reply = use(person, link)
    assert reply.headers["strict-transport-security"] == "max-age=31536000; includeSubDomains"
    planted = site.visitor().http.get("/api/ui/me", headers={"cookie": f"readtrace_login={plain}"})
    assert (planted.status_code, person.http.get("/api/ui/me").status_code) == (401, 200)

    def sign_out(origin, host):
        return person.http.delete("/api/ui/login", headers={"origin": origin, "host": host})

    assert sign_out("http://reads.example.org", "reads.example.org").status_code == 403
    ended = sign_out("https://reads.example.org", "api:8000")  # a proxy may rewrite the host
    assert ended.headers["clear-site-data"] == '"cache"'
    cookies = [*reply.headers.get_list("set-cookie"), *ended.headers.get_list("set-cookie")]
    assert [cookie.partition("=")[0][17:] for cookie in cookies] == ["login", "known", "login"]
    for cookie in cookies:
        assert cookie.startswith("__Host-")
        assert set(cookie.lower().split("; ")) >= {"secure", "httponly", "samesite=lax", "path=/"}


def test_on_a_laptop_a_name_that_a_stranger_can_point_here_is_refused(site):
    laptop = TestClient(site.app, base_url="http://127.0.0.1:8000")
    laptop.portal = site.lead.http.portal

    def status(host, path="/api/ui/login", **headers):
        return laptop.get(path, headers={"host": host} | headers).status_code

    own = ["127.0.0.1:9000", "localhost:9000", "[::1]:8000", "app.localhost", "api:8000", "192.0.2.1"]
    foreign = ["rebound.example:8000", "localhost.example", "127.0.0.1.example", "notlocalhost.x"]
    assert [status(host) for host in own + foreign] == [200] * len(own) + [403] * len(foreign)
    assert status("rebound.example", **{"x-forwarded-host": "localhost"}) == 403
    assert status("tunnel.example", **{"sec-fetch-site": "same-origin"}) == 200
    assert status("monitor.example", "/healthz") == 200
    over_https(site)
    assert status("upstream.internal") == 200

    @given(st.text(st.characters(min_codepoint=33, max_codepoint=126)))
    def no_origin_is_an_error(origin):
        assert laptop.delete("/api/ui/login", headers={"origin": f"http://[{origin}"}).status_code == 403

    no_origin_is_an_error()


def test_only_the_face_models_worker_may_evaluate_strings_and_each_page_has_its_own_nonce(site):
    first, second = (site.lead.http.get("/") for _ in range(2))
    policy = dict(part.split(" ", 1) for part in first.headers["content-security-policy"].split("; "))
    (nonce,) = re.findall(r'nonce="([\w-]{22})"', first.text)
    assert (policy["script-src"], policy["style-src"]) == ("'self'", f"'self' 'nonce-{nonce}'")
    assert {policy[name] for name in ("default-src", "object-src", "base-uri")} == {"'none'"}
    assert nonce not in second.text
    assert "microphone=(self)" in first.headers["permissions-policy"]
    assert first.headers["cross-origin-opener-policy"] == "same-origin"

    def may_evaluate(name):
        script = next(ASSETS.glob(f"{name}-*.js")).name
        return "'unsafe-" in site.lead.http.head(f"/assets/{script}").headers["content-security-policy"]

    assert [may_evaluate(name) for name in ("index", "decoder.worker", "mesh.worker")] == [False, False, True]


def test_a_monitoring_agent_in_the_process_is_told_of_no_request(site, monkeypatch):
    asked = []

    class Agent(trace.TracerProvider):
        def get_tracer(self, *args, **kwargs):
            asked.append(args)
            return trace.NoOpTracer()

    monkeypatch.setattr(trace, "get_tracer_provider", Agent)
    assert (site.lead.http.get("/api/ui/me").status_code, asked) == (200, [])


def test_two_new_installations_share_no_secret(site, tmp_path):
    site.add_cases(1)  # which makes the key for pseudonyms
    ours = {secret.name: secret.value for secret in site.all(Secret)}
    assert len(ours) >= 2
    with open_installation(Settings(data_dir=tmp_path / "other", database_url=None)) as other:
        with other.db.read() as session:
            assert session.query(Secret).count() == 0  # no migration brings one
        theirs = {name: other.secret(name) for name in ours}
        assert sign_in_key(other) == theirs["sign-in"]
    assert len({*ours.values(), *theirs.values()}) == 2 * len(ours)
    assert {len(value) for value in ours.values()} == {32}
    defaults = {name: field.default for name, field in Settings.model_fields.items()}
    assert {defaults[name] for name in defaults if re.search("secret$|key$|_url$|token$", name)} == {None}
