"""Why a sign-in through the provider failed. The page has the words, so that no link can supply any."""

from enum import StrEnum


class Reason(StrEnum):
    UNAVAILABLE = "unavailable"
    EXPIRED = "expired"
    DENIED = "denied"
    FAILED = "failed"
    SECOND_FACTOR = "secondFactor"
    NO_ACCOUNT = "noAccount"
    LINK_SPENT = "linkSpent"
    TAKEN = "taken"
    SOMEBODY_ELSE = "somebodyElse"
    DEACTIVATED = "deactivated"


class ProviderRefusal(Exception):
    def __init__(self, reason: Reason, detail: str = "", *, user_id: str | None = None) -> None:
        """The detail is for the operator's log."""
        super().__init__(detail)
        self.reason, self.detail, self.user_id = reason, detail, user_id
