"""Identity providers on loopback: oidc-provider-mock, and one whose every reply a test can forge."""

import hashlib
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from urllib.parse import parse_qsl, urlencode, urlsplit

import flask
import httpx2
import oidc_provider_mock
import pytest
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from joserfc import jwt
from joserfc.jwk import ECKey, KeySet
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

from readtrace.core.settings import Settings

CLIENT_ID, CLIENT_SECRET = "readtrace", "a-made-up-secret"


@contextmanager
def _serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=(0.05,))
    thread.start()
    try:
        with httpx2.Client(base_url=f"http://127.0.0.1:{server.port}", trust_env=False, timeout=60) as http:
            yield http
    finally:
        server.shutdown()
        thread.join()


class _Provider:
    def __init__(self, http):
        self.http, self.issuer = http, str(http.base_url).rstrip("/")

    def serve(self, site, public_url="http://testserver", **more):
        """Make it the site's provider."""
        own = {"oidc_issuer": self.issuer, "oidc_client_id": CLIENT_ID, "oidc_client_secret": CLIENT_SECRET}
        settings = Settings(
            **site.installation.settings.model_dump() | own | more | {"public_url": public_url}
        )
        site.installation = site.app.state.installation = replace(site.installation, settings=settings)


class RealProvider(_Provider):
    def know(self, subject, **claims):
        self.http.put(f"/users/{subject}", json=claims).raise_for_status()

    def authorize(self, url, subject):
        """Where it sends the browser back to."""
        return self.http.post(url, data={"sub": subject}).headers["location"]


@contextmanager
def real_provider():
    with pytest.MonkeyPatch.context() as patch, _serving(oidc_provider_mock.app(require_nonce=True)) as http:
        # Its last version for Python 3.11 is older than Authlib's server side, where these were renamed.
        for name in ("redirect_uri", "data"):
            patch.setattr(FlaskOAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
        for new, old in {"get_client_claims": "iss", "resolve_client_private_key": "key"}.items():
            patch.setattr(OpenIDCode, new, _from_jwt_config(old))
        yield RealProvider(http)


def _from_jwt_config(name):
    def method(self, _client):
        value = self.get_jwt_config(None)[name]
        return value if name == "key" else {name: value}

    return method


class Forger(_Provider):
    """Honest until it is told otherwise. Unlike oidc-provider-mock, it checks PKCE and the secret."""

    def reset(self):
        self.key = ECKey.generate_key(auto_kid=True)
        self.claims, self.metadata, self.details, self.asked = {}, {}, {}, {}
        self.sign = lambda claims: jwt.encode({"alg": "ES256", "kid": self.key.kid}, claims, self.key)
        self.token_reply = None

    def authorize(self, url, subject):
        self.asked, self._subject = dict(parse_qsl(urlsplit(url).query)), subject
        return f"{self.asked['redirect_uri']}?{urlencode({'code': 'a-code', 'state': self.asked['state']})}"

    def answer(self, path):
        if path == ".well-known/openid-configuration":
            names = ("authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint")
            return {"issuer": self.issuer} | {name: f"{self.issuer}/{name}" for name in names} | self.metadata
        if path == "jwks_uri":
            return KeySet([self.key]).as_dict(private=False)
        return self.details if path == "userinfo_endpoint" else self.token_reply or self._tokens()

    def _tokens(self):
        request, moment = flask.request, int(time.time())
        digest = hashlib.sha256(request.form["code_verifier"].encode()).digest()
        if (request.authorization.username, request.authorization.password) != (CLIENT_ID, CLIENT_SECRET):
            return {"error": "invalid_client"}, 401
        if urlsafe_b64encode(digest).decode().rstrip("=") != self.asked["code_challenge"]:
            return {"error": "invalid_grant"}, 400
        claims = {"iss": self.issuer, "sub": self._subject, "aud": CLIENT_ID, "nonce": self.asked["nonce"]}
        claims |= {"iat": moment, "exp": moment + 600} | self.claims
        token = self.sign({name: value for name, value in claims.items() if value is not ...})
        return {"id_token": token, "access_token": "an-access-token", "token_type": "Bearer"}


@contextmanager
def forger():
    app = flask.Flask("forger")
    app.add_url_rule("/<path:path>", "any", lambda path: made.answer(path), methods=["GET", "POST"])
    with _serving(app) as http:
        made = Forger(http)
        yield made
