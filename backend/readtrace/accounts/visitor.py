"""What is known of a browser that is not signed in yet."""

import hmac
from dataclasses import dataclass

from readtrace.accounts.hashing import keyed_hash
from readtrace.accounts.models import User

_ACCOUNTS_A_BROWSER = 8
# The first match counts, since each browser also names its forebears.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = {"Windows": "Windows", "Android": "Android", "iP": "iOS", "Mac": "macOS", "Linux": "Linux"}


@dataclass(frozen=True)
class Visitor:
    address: str = ""
    user_agent: str = ""
    login_token: str = ""  # of the login that a new one replaces
    marks: str = ""  # one for each account that has signed in there

    @property
    def browser(self) -> str:
        """Only fixed words, since the header can hold anything."""
        name, system = (
            next((word for sign, word in words.items() if sign in self.user_agent), "")
            for words in (_BROWSERS, _SYSTEMS)
        )
        return ", ".join(filter(None, (name, system)))

    def is_known_to(self, key: bytes, email: str, epoch: int) -> bool:
        mark = _mark(key, email, epoch).encode()
        return any(hmac.compare_digest(mark, each.encode(errors="replace")) for each in self._marks())

    def marks_with(self, key: bytes, user: User) -> str:
        outdated = _mark(key, user.email, user.login_epoch - 1)
        kept = (each for each in self._marks() if each != outdated)
        marks = dict.fromkeys([_mark(key, user.email, user.login_epoch), *kept])
        return ".".join([*marks][:_ACCOUNTS_A_BROWSER])

    def _marks(self) -> list[str]:
        parts = self.marks.split(".")[:_ACCOUNTS_A_BROWSER]
        return [each for each in parts if len(each) == 32 and each.isascii() and each.isalnum()]


def _mark(key: bytes, email: str, epoch: int) -> str:
    return keyed_hash(key, "known", email, str(epoch))[:32]
