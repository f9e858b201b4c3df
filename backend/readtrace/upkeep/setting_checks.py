"""Settings that are valid and yet unwise, and the data folder."""

import os
import shutil
import stat
from collections.abc import Iterator
from difflib import get_close_matches
from urllib.parse import urlsplit

from readtrace.core.settings import Settings
from readtrace.upkeep.findings import Finding, fault, warning

NO_ROOM_BYTES, LITTLE_ROOM_BYTES = 100 << 20, 2 << 30
_PREFIX = "READTRACE_"
_OF_THE_CLIENT = {"TOKEN"}
_HTTPS = "Put an HTTPS proxy in front, and set READTRACE_PUBLIC_URL to its address."


def check_settings(settings: Settings) -> Iterator[Finding]:
    yield from warning(
        "settings.unknown", "These variables are no settings, and are ignored.", "Correct or unset them."
    ).if_any(_unknown_variables())
    if not settings.public_url:
        problem = "READTRACE_PUBLIC_URL is not set, so links and recording work on this machine alone."
        yield warning("settings.no_public_url", problem, f"For readers elsewhere: {_HTTPS}")
    elif not settings.is_https and not _is_local(settings.public_url):
        problem = (
            "READTRACE_PUBLIC_URL is not HTTPS: browsers refuse the microphone, and logins travel openly."
        )
        yield fault("settings.no_https", problem, _HTTPS)
    if settings.data_dir.is_dir():
        yield from _check_folder(settings)


def _unknown_variables() -> Iterator[str]:
    known = {name.upper() for name in Settings.model_fields} | _OF_THE_CLIENT
    for variable in sorted(os.environ):
        name = variable.upper().removeprefix(_PREFIX)
        if variable.upper().startswith(_PREFIX) and name not in known:
            near = get_close_matches(name, known, n=1)
            yield f"{variable} (did you mean {_PREFIX}{near[0]}?)" if near else variable


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "127.0.0.1", "::1") or host.endswith(".localhost")


def _check_folder(settings: Settings) -> Iterator[Finding]:
    folder = settings.data_dir
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        advice = "Run readtrace as the folder's owner, on a disk that is mounted for writing."
        yield fault("folder.not_writable", f"This user cannot write in {folder}.", advice)
    if os.name == "posix" and folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        problem = f"Other users of this machine can look into {folder}."
        yield warning("folder.open", problem, "Give it the mode 700, with chmod.")
    free = shutil.disk_usage(folder).free
    # Erasing rewrites SQLite's file.
    wanted = LITTLE_ROOM_BYTES + sum(path.stat().st_size for path in folder.glob("readtrace.db"))
    if free < wanted:
        problem = f"The disk of {folder} has {free >> 20:,} MiB free."
        advice = f"Make room for at least {wanted >> 20:,} MiB. Deleting old releases may do it."
        yield (fault if free < NO_ROOM_BYTES else warning)("folder.full", problem, advice)
