from readtrace.accounts.users import ensure_user
from tests.api.rules import EVERYBODY, SIGNED_IN
from tests.support.site import CHEST_XRAY

ADMIN, ADMINS = "/api/ui/admin", {"admin"}
ACCOUNT = f"{ADMIN}/accounts/{{account_id}}"

RULES = {
    f"GET {ADMIN}/accounts": (ADMINS, None),
    f"POST {ACCOUNT}/link": (ADMINS, None),
    f"PUT {ACCOUNT}/admin": (ADMINS, None),
    f"DELETE {ACCOUNT}/admin": (ADMINS, None),
    f"POST {ACCOUNT}/deactivate": (ADMINS, None),
    f"POST {ACCOUNT}/reactivate": (ADMINS, None),
    f"DELETE {ACCOUNT}/logins": (ADMINS, None),
    f"DELETE {ACCOUNT}/identity": (ADMINS, None),
    f"GET {ADMIN}/projects": (ADMINS, None),
    f"POST {ADMIN}/projects": (ADMINS, {"name": "Of WHO", "protocol": CHEST_XRAY.source}),
    f"GET {ADMIN}/protocols": (ADMINS, None),
    f"GET {ADMIN}/workers": (ADMINS, None),
    f"GET {ADMIN}/mail": (ADMINS, None),
    f"POST {ADMIN}/mail/test": (ADMINS, None),
    f"POST {ADMIN}/mail/retry": (ADMINS, None),
    f"GET {ADMIN}/audit": (ADMINS, None),
    f"GET {ADMIN}/audit/download": (ADMINS, None),
    "GET /api/ui/me": (SIGNED_IN, None),
    "GET /api/ui/me/tokens": (SIGNED_IN, None),
    "POST /api/ui/me/tokens": (SIGNED_IN, {"name": "A script", "days": 30}),
    "DELETE /api/ui/me/tokens/{token_id}": ({"owner"}, None),
    "PUT /api/ui/me/password": (SIGNED_IN, {"current": "", "new": "a made-up password"}),
    "GET /api/ui/me/browsers": (SIGNED_IN, None),
    "DELETE /api/ui/me/browsers": (SIGNED_IN, None),
    "GET /api/ui/login": (EVERYBODY, None),
    "POST /api/ui/login/reset": (EVERYBODY, {"email": "WHO@example.org"}),
    "POST /api/ui/login/link": (set(), {"token": "wrong"}),
    "POST /api/ui/login/link/owner": (set(), {"token": "wrong"}),
    "POST /api/ui/login/password": (set(), {"email": "WHO@example.org", "password": "wrong"}),
    "POST /api/ui/login/provider": (set(), {"path": "/", "token": "wrong", "email": "WHO@example.org"}),
    "DELETE /api/ui/login": (EVERYBODY, None),
}
# Here they find nothing to do.
UNAUDITED = {"POST /api/ui/login/provider", "POST /api/ui/login/link/owner", f"DELETE {ACCOUNT}/identity"}


def furnish(site, owner):
    owner.call("POST", "/me/tokens", {"name": "A script", "days": None})
    with site.db.write() as session:
        account_id = ensure_user(session, email="bystander@example.org", name="Made-Up Bystander").id
    return {"account_id": account_id, "token_id": owner.get("/me/tokens")[0]["id"]}
