"""Talking to the OpenID Connect provider. It is first asked when somebody signs in, never at start."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import OAuth2Client
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import BaseModel

from readtrace.accounts.refusals import ProviderRefusal, Reason
from readtrace.core.settings import Settings

CALLBACK_PATH = "/oidc/callback"
TIMEOUT_S = 10
# No "none", and no HMAC, for which a public key could be passed off as the secret.
ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_LEEWAY_S = 60
_METADATA_KEPT_S = 30
_tls = cache(httpx2.create_ssl_context)  # loading the authorities costs more than all the rest


@dataclass(frozen=True)
class Vouched:
    """Whom the provider has signed in."""

    subject: str
    verified_email: str | None


class _Metadata(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


def authorization_url(
    settings: Settings, *, state: str, nonce: str, verifier: str, afresh: bool, email: str | None
) -> str:
    metadata = _metadata(settings)
    wanted = {
        "prompt": "login" if afresh else None,
        "login_hint": email,
        "acr_values": " ".join(value for claim, value in _second_factors(settings) if claim == "acr"),
    }
    with _client(settings, metadata) as client:
        url, _ = client.create_authorization_url(
            metadata.authorization_endpoint,
            state=state,
            nonce=nonce,
            code_verifier=verifier,
            **{name: value for name, value in wanted.items() if value},
        )
    return url


def redeem(settings: Settings, *, code: str, nonce: str, verifier: str) -> Vouched:
    """The keys are fetched each time, so a new one works and a withdrawn one fails at once."""
    metadata = _metadata(settings)
    with _client(settings, metadata) as client:
        with _failing("the token request"):
            tokens = client.fetch_token(metadata.token_endpoint, code=code, code_verifier=verifier)
        with _failing("the keys"):
            reply = client.request("GET", metadata.jwks_uri, withhold_token=True).raise_for_status()
            keys = KeySet.import_key_set(reply.json())
        with _failing("the ID token"):
            claims = _checked(settings, tokens, keys, nonce)
        _require_second_factor(settings, claims)
        email = _verified_email(claims)
        if email is None and "email_verified" not in claims and metadata.userinfo_endpoint:
            with suppress(ProviderRefusal), _failing("the user's details"):  # a bound account needs none
                details = client.get(metadata.userinfo_endpoint).raise_for_status().json()
                email = _verified_email(details) if details["sub"] == claims["sub"] else None
    return Vouched(claims["sub"], email)


def _checked(settings: Settings, tokens: Mapping[str, Any], keys: KeySet, nonce: str) -> CodeIDToken:
    registry = JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
    token = jwt.decode(tokens["id_token"], keys, registry=registry)
    claims = CodeIDToken(
        token.claims,
        token.header,
        {"iss": {"essential": True, "value": str(settings.oidc_issuer)}, "exp": {"essential": True}},
        {"nonce": nonce, "client_id": settings.oidc_client_id, "access_token": tokens.get("access_token")},
    )
    claims.validate(leeway=_LEEWAY_S)
    subject = claims["sub"]
    if not (isinstance(subject, str) and 0 < len(subject) <= 255 and subject.isprintable()):
        raise ProviderRefusal(Reason.FAILED, "the ID token: unusable subject")
    return claims


def _verified_email(claims: Mapping[str, Any]) -> str | None:
    """Entra ID has a claim of its own. Beyond ASCII, lowering the case can turn one address into another."""
    verified, email = claims.get("email_verified", claims.get("xms_edov")), claims.get("email")
    if (verified is True or verified == "true") and isinstance(email, str):
        return email if email.isascii() or email == email.lower() else None
    return None


def _second_factors(settings: Settings) -> list[tuple[str, str]]:
    parts = (part.strip().partition("=") for part in (settings.oidc_second_factor or "").split(",") if part)
    return [(claim, value) for claim, _, value in parts]


def _require_second_factor(settings: Settings, claims: Mapping[str, Any]) -> None:
    made = [("acr", claims.get("acr")), *(("amr", method) for method in claims.get("amr") or [])]
    if (accepted := _second_factors(settings)) and not any(claim in accepted for claim in made):
        raise ProviderRefusal(Reason.SECOND_FACTOR, f"the ID token says {made!r:.200}")


def _client(settings: Settings, metadata: _Metadata) -> OAuth2Client:
    method: Literal["client_secret_basic", "client_secret_post"] = "client_secret_basic"
    if method not in metadata.token_endpoint_auth_methods_supported:
        method = "client_secret_post"
    return OAuth2Client(
        settings.oidc_client_id,
        settings.oidc_client_secret and settings.oidc_client_secret.get_secret_value(),
        token_endpoint_auth_method=method,
        scope="openid email",
        redirect_uri=str(settings.public_url).rstrip("/") + CALLBACK_PATH,
        code_challenge_method="S256",
        timeout=TIMEOUT_S,
        verify=_tls(),
    )


def _metadata(settings: Settings) -> _Metadata:
    return _discover(str(settings.oidc_issuer), int(time.monotonic() / _METADATA_KEPT_S))


@lru_cache(maxsize=1)
def _discover(issuer: str, _period: int) -> _Metadata:
    with _failing("discovery at READTRACE_OIDC_ISSUER", Reason.UNAVAILABLE):
        url = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
        reply = httpx2.get(url, timeout=TIMEOUT_S, verify=_tls())
        found = _Metadata.model_validate_json(reply.raise_for_status().content)
    if found.issuer != issuer:
        raise ProviderRefusal(Reason.UNAVAILABLE, f"READTRACE_OIDC_ISSUER is not {found.issuer!r:.200}")
    urls = (found.authorization_endpoint, found.token_endpoint, found.jwks_uri, found.userinfo_endpoint)
    if not all(url is None or url.startswith(("https://", issuer.partition("/")[0] + "//")) for url in urls):
        raise ProviderRefusal(Reason.UNAVAILABLE, "the provider names an endpoint that is not HTTPS")
    return found


@contextmanager
def _failing(step: str, reason: Reason = Reason.FAILED) -> Iterator[None]:
    """Only a library's fixed words are kept: what else it quotes may be a token."""
    try:
        yield
    except httpx2.HTTPStatusError as error:
        raise ProviderRefusal(Reason.UNAVAILABLE, f"{step}: status {error.response.status_code}") from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ProviderRefusal(Reason.UNAVAILABLE, f"{step}: {type(error).__name__}") from error
    except (AuthlibBaseError, JoseError) as error:
        raise ProviderRefusal(reason, f"{step}: {error.error!s:.50} {getattr(error, 'claim', '')}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:  # a reply of the wrong shape
        raise ProviderRefusal(reason, f"{step}: unreadable") from error
