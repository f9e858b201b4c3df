"""The services' commands and settings, read from docker-compose.yml as an empty `.env` leaves them."""

import re

import yaml

from tests.support.shared import CHECKOUT

FILE = CHECKOUT / "docker-compose.yml"
SERVICES = yaml.safe_load(re.sub(r"\$\{\w+:-(.*?)\}", r"\1", FILE.read_text()).replace("$$", "$"))["services"]


def command(service, **options):
    """What follows `readtrace`, on loopback. An option given here takes the place of the file's."""
    words = list(SERVICES[service]["command"])
    for name, value in ({"host": "127.0.0.1", "metrics_port": 0} | options).items():
        if (flag := f"--{name.replace('_', '-')}") in words:
            words[words.index(flag) + 1] = str(value)
    return words


def environment(service, **addresses):
    """`addresses` are fields of `Settings`. What suits only a container is left out unless given."""
    inside = dict.fromkeys(
        ("data_dir", "model_dir", "secrets_dir", "heartbeat_file", "public_url", "trusted_proxies")
    )
    given = {f"READTRACE_{name.upper()}": value for name, value in (inside | addresses).items()}
    return {name: str(value) for name, value in (SERVICES[service]["environment"] | given).items() if value}


def health_check(service, places):
    """The check as a command, with each of the container's `places` replaced by the test's."""
    form, *words = (moved(word, places) for word in SERVICES[service]["healthcheck"]["test"])
    return ["sh", "-c", *words] if form == "CMD-SHELL" else words


def moved(text, places):
    longest_first = sorted(places, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), lambda found: str(places[found[0]]), text)
