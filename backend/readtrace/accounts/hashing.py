"""Cookies, links and API tokens are random, so a quick hash is all that the database needs to hold."""

import hashlib
import hmac
import json
from secrets import token_urlsafe

from readtrace.core.installation import Installation


def new_token() -> str:
    return token_urlsafe(32)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def sign_in_key(installation: Installation) -> bytes:
    return installation.secret("sign-in")


def keyed_hash(key: bytes, purpose: str, *parts: str) -> str:
    return hmac.digest(key, json.dumps([purpose, *parts]).encode(), "sha256").hex()
