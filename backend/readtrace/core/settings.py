import os
import re
from ipaddress import ip_network
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from platformdirs import user_cache_path, user_data_path
from pydantic import DirectoryPath, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from readtrace.core.errors import InvalidError


class Settings(BaseSettings):
    """Each field is the variable READTRACE_<NAME>; docs/reference.md describes them."""

    model_config = SettingsConfigDict(env_prefix="READTRACE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("readtrace", appauthor=False))
    database_url: str | None = Field(default=None, pattern=r"^postgres(ql)?(\+psycopg)?://")
    broker_url: str | None = Field(default=None, pattern=r"^rediss?://")
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/]+/?$")
    job_lease_s: float = Field(default=60, ge=1, le=86_400)
    trusted_proxies: str = "127.0.0.1,::1"
    heartbeat_file: Path | None = None
    secrets_dir: DirectoryPath | None = None

    s3_url: str | None = None
    s3_access_key: SecretStr | None = Field(default=None, validate_default=True)
    s3_secret_key: SecretStr | None = Field(default=None, validate_default=True)
    s3_region: str = Field(default="us-east-1", pattern=r"^[A-Za-z0-9_-]{1,64}$")

    oidc_issuer: str | None = None
    oidc_client_id: str | None = Field(default=None, validate_default=True)
    oidc_client_secret: SecretStr | None = Field(default=None, validate_default=True)
    oidc_only: bool = False
    oidc_second_factor: str | None = None

    mail_from: str | None = None
    smtp_url: str | None = Field(default=None, pattern=r"^smtp(s|\+plain)?://[^/]+/?$")

    model_dir: Path = Field(default_factory=lambda: user_cache_path("readtrace", appauthor=False) / "models")
    speech_model: str | None = None
    aligners: str | None = None
    speech_device: Literal["auto", "cpu", "cuda"] = "auto"

    @property
    def is_https(self) -> bool:
        return (self.public_url or "").startswith("https:")

    @field_validator("database_url", "broker_url", "public_url", "smtp_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        try:
            _ = urlsplit(url or "").port
        except ValueError:  # its own message may quote a part of the password
            raise ValueError(
                "the host or port cannot be read; percent-encode any / @ # in a password"
            ) from None
        return url

    @field_validator("broker_url")
    @classmethod
    def _has_postgres(cls, url: str | None, info: ValidationInfo) -> str | None:
        if url and not info.data.get("database_url"):
            raise ValueError("Celery workers need PostgreSQL, so set READTRACE_DATABASE_URL too")
        return url

    @field_validator("s3_url")
    @classmethod
    def _names_a_bucket(cls, url: str | None) -> str | None:
        host, name = r"(\w[\w.-]*|\[[0-9a-fA-F:]+\])(:\d{1,5})?", r"/\w[\w.-]*"
        if url and not re.fullmatch(rf"https?://{host}({name})+/?", url, re.ASCII):
            raise ValueError("give https://HOST/BUCKET or https://HOST/BUCKET/PREFIX, with no key in it")
        return cls._is_an_address(url)

    @field_validator("s3_access_key", "s3_secret_key")
    @classmethod
    def _goes_with_a_bucket(cls, key: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if "s3_url" in info.data and bool(key) != bool(info.data["s3_url"]):
            raise ValueError("set READTRACE_S3_URL too" if key else "READTRACE_S3_URL needs it")
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("it must be ASCII, with no space or line break")
        return key

    @field_validator("oidc_issuer")
    @classmethod
    def _is_an_issuer(cls, url: str | None, info: ValidationInfo) -> str | None:
        start = r"https://[\w.-]+|http://(localhost|127\.0\.0\.1)"
        if url and not re.fullmatch(rf"({start})(:\d{{1,5}})?(/[\w.~%/-]*)?", url, re.ASCII):
            raise ValueError("give the provider's issuer, like https://login.example.org/realms/hospital")
        if url and not info.data.get("public_url", True):
            raise ValueError("the provider sends people back to READTRACE_PUBLIC_URL, so set that too")
        return cls._is_an_address(url)

    @field_validator("oidc_client_id", "oidc_client_secret", "oidc_only", "oidc_second_factor")
    @classmethod
    def _goes_with_an_issuer(cls, value: object, info: ValidationInfo) -> object:
        if value and not info.data.get("oidc_issuer", True):
            raise ValueError("set READTRACE_OIDC_ISSUER too")
        if not value and info.data.get("oidc_issuer") and "client" in str(info.field_name):
            raise ValueError("READTRACE_OIDC_ISSUER needs it")
        return value

    @field_validator("oidc_second_factor")
    @classmethod
    def _names_claims(cls, text: str | None) -> str | None:
        if text and not all(re.fullmatch(r"\s*(acr|amr)=\S+\s*", part) for part in text.split(",")):
            raise ValueError("give the claims that show one, like amr=mfa or acr=gold, amr=otp")
        return text

    @field_validator("trusted_proxies")
    @classmethod
    def _are_networks(cls, text: str) -> str:
        try:
            return ",".join(str(ip_network(part.strip())) for part in text.split(","))
        except ValueError:
            raise ValueError("give addresses or networks, like 10.0.0.5, 172.16.0.0/12") from None

    @field_validator("mail_from")
    @classmethod
    def _is_a_sender(cls, sender: str | None) -> str | None:
        address = r"[\w.+-]+@[\w.-]+"
        if sender and not re.fullmatch(rf"{address}|[^<>@,;\r\n]*<{address}>", sender):
            raise ValueError("give one address, like reads@example.org or Reads <reads@example.org>")
        return sender

    @field_validator("smtp_url")
    @classmethod
    def _can_mail(cls, url: str | None, info: ValidationInfo) -> str | None:
        if not url:
            return url
        for needed in ("public_url", "mail_from"):  # absent here if it has an error of its own
            if not info.data.get(needed, True):
                raise ValueError(f"mail needs READTRACE_{needed.upper()} too")
        parts = urlsplit(url)
        if not parts.hostname:
            raise ValueError("name a host, as in smtp://mail.example.org")
        if not unquote(parts.netloc).isascii():
            raise ValueError("its name, password and host must be ASCII")
        if parts.username and parts.scheme == "smtp+plain":
            raise ValueError("a password is only sent encrypted, so use smtp:// or smtps://")
        return url


def load_settings() -> Settings:
    folder = os.environ.get("READTRACE_SECRETS_DIR", "")
    try:
        return Settings(_secrets_dir=folder if folder and Path(folder).is_dir() else None)
    except ValidationError as error:
        problems = (
            f"READTRACE_{str(item['loc'][0]).upper()}: {item['msg'].removeprefix('Value error, ')}"
            for item in error.errors()
        )
        raise InvalidError("; ".join(problems)) from None
