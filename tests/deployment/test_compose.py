"""What can be known of the image and the Compose file without starting them."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from typer.main import get_command

from readtrace.cli.main import app as commands
from readtrace.core.errors import InvalidError
from readtrace.core.settings import Settings, load_settings
from tests.support import compose
from tests.support.proxy import CADDYFILE, adapted
from tests.support.services import require_program
from tests.support.shared import CHECKOUT

SETTINGS = {f"READTRACE_{name.upper()}" for name in Settings.model_fields}
DOCKERFILE = (CHECKOUT / "Dockerfile").read_text()
ONCE = {"migrate", "passwords"}


def resolved(folder, dotenv=None):
    """The services, as the real Compose reads them."""
    program = require_program(["docker-compose", "docker"], "install Docker Compose")
    shutil.copy(compose.FILE, folder)
    if dotenv:
        (folder / ".env").write_text(dotenv)
    command = [
        program,
        *["compose"] * program.endswith("docker"),
        "--profile",
        "gpu",
        "config",
        "--format=json",
    ]
    env = {"PATH": os.environ["PATH"], "HOME": str(Path.home())}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_with_no_env_file_every_service_is_confined_watched_and_given_no_secret(tmp_path):
    services = resolved(tmp_path)
    for name, service in services.items():
        assert service["user"].partition(":")[0] not in ("", "0", "root")
        assert (service["cap_drop"], service["security_opt"]) == (["ALL"], ["no-new-privileges:true"])
        assert "max-size" in service["logging"]["options"]
        assert ("healthcheck" in service, service["restart"] != "no") == (name not in ONCE,) * 2
        assert ("ports" in service) == (name == "proxy")
        given = service.get("environment", {})
        assert given == compose.SERVICES[name].get("environment", {})
        assert not [
            each for each in given if re.search("PASSWORD$|KEY$|SECRET$|DATABASE_URL|BROKER_URL", each)
        ]
        if target := service.get("build", {}).get("target"):
            assert re.search(rf"AS {target}\n(.+\n)*USER {service['user']}\n", DOCKERFILE)
    for name in ("api", "worker", "speech", "speech-gpu"):
        assert services[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
    assert [name for name, service in services.items() if "profiles" in service] == ["speech-gpu"]


def test_the_env_file_reaches_the_app_alone_and_cannot_move_its_data(tmp_path):
    passed = {f"READTRACE_{name}": "made up" for name in ("S3_SECRET_KEY", "SMTP_URL", "OIDC_CLIENT_SECRET")}
    own = {"PUBLIC_HOST": "reads.example.org", "API_PROCESSES": 3, "READTRACE_DATA_DIR": "/elsewhere"}
    services = resolved(tmp_path, "".join(f"{name}={value}\n" for name, value in (passed | own).items()))
    expected = passed | {"READTRACE_PUBLIC_URL": "https://reads.example.org", "READTRACE_DATA_DIR": "/data"}
    for name in ("api", "worker", "speech", "speech-gpu", "migrate"):
        assert services[name]["environment"].items() >= expected.items()
    assert "made up" not in str([services[name] for name in ("proxy", "postgres", "redis")])
    assert services["api"]["deploy"]["replicas"] == 3


def test_every_setting_and_command_that_the_stack_uses_exists(tmp_path):
    for name in ("docker-compose.yml", "Dockerfile", "deploy/passwords.sh"):
        assert set(re.findall(r"READTRACE_\w+", (CHECKOUT / name).read_text())) <= SETTINGS
    given = {}
    for name in ("api", "worker", "speech", "speech-gpu", "migrate"):
        command, *options = compose.SERVICES[name]["command"]
        given[name] = get_command(commands).commands[command].make_context(command, options).params
    assert [given[name]["only"] for name in ("worker", "speech", "speech-gpu")] == [
        "default",
        "speech",
        "speech",
    ]
    assert f"dynamic a api {given['api']['port']} " in CADDYFILE.read_text()
    Settings(trusted_proxies=compose.SERVICES["api"]["environment"]["READTRACE_TRUSTED_PROXIES"])

    debian = Path("/usr/lib/postgresql").glob("*/bin/postgres")
    program, *options = compose.SERVICES["postgres"]["command"]
    (tmp_path / "postgresql.conf").touch()
    shown = [require_program([program, *debian], "install PostgreSQL"), "-C", "log_error_verbosity"]
    assert subprocess.check_output([*shown, "-D", tmp_path, *options]) == b"terse\n"


def test_passwords_are_made_once_differ_everywhere_and_reach_the_settings(tmp_path, monkeypatch):
    def start(folder):
        for name in ("readtrace", "postgres", "redis"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        subprocess.run(["sh", CHECKOUT / "deploy" / "passwords.sh", folder], check=True)
        return [(folder / name / "password").read_text().strip() for name in ("postgres", "redis")]

    made = start(tmp_path / "one")
    assert start(tmp_path / "one") == made
    assert len({*made, *start(tmp_path / "other")}) == 4
    monkeypatch.setenv("READTRACE_SECRETS_DIR", str(tmp_path / "one" / "readtrace"))
    urls = [urlsplit(url) for url in (load_settings().database_url, load_settings().broker_url)]
    assert [(url.hostname, url.password) for url in urls] == [("postgres", made[0]), ("redis", made[1])]


@pytest.mark.parametrize(
    ("name", "value"),
    [("SECRETS_DIR", "/no/such/folder"), ("TRUSTED_PROXIES", "*"), ("TRUSTED_PROXIES", "10.0.0.1, proxy")],
)
def test_a_setting_that_would_be_silently_without_effect_is_refused(monkeypatch, name, value):
    monkeypatch.setenv(f"READTRACE_{name}", value)
    with pytest.raises(InvalidError, match=f"READTRACE_{name}: "):
        load_settings()


def test_the_proxy_listens_where_compose_publishes_and_can_use_the_hospitals_certificate(tmp_path):
    apps = adapted(CADDYFILE.read_text(), tmp_path, PUBLIC_HOST="reads.example.org", CERTIFICATE="own")[
        "apps"
    ]
    http, proxy = apps["http"], compose.SERVICES["proxy"]
    assert proxy["ports"] == [f"80:{http['http_port']}", f"443:{http['https_port']}"]
    (files,) = apps["tls"]["certificates"]["load_files"]
    assert (files["certificate"], files["key"]) == ("/certificate/chain.pem", "/certificate/key.pem")
    assert "./certificate:/certificate:ro" in proxy["volumes"]


def test_the_constraints_pin_every_dependency_within_its_bounds_and_hold_no_address():
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pins = dict(re.fullmatch(r"([\w-]+)==([\w.]+)", line).groups() for line in lines if line[0] != "#")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for requirement in map(Requirement, project["dependencies"] + extras["ocr"] + extras["translate"]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
    assert not any(name.startswith(("torch", "nvidia")) for name in pins)
    assert "/source[ocr,translate]" in DOCKERFILE


def test_the_reference_names_every_setting_command_and_option():
    page = (CHECKOUT / "docs" / "reference.md").read_text()
    assert set(re.findall(r"READTRACE_[A-Z0-9_]+", page)) == SETTINGS
    for first, group in get_command(commands).commands.items():
        for second, command in getattr(group, "commands", {"": group}).items():
            (row,) = re.findall(rf"^\| `{f'{first} {second}'.strip()}[ `].*", page, re.MULTILINE)
            for option in (name for param in command.params for name in param.opts if name[0] == "-"):
                assert option in row
