"""The headers that tell a browser what a reply may do."""

_NEVER = "default-src 'none'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"

HEADERS = {
    "content-security-policy": f"{_NEVER}; form-action 'none'",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
HTTPS_HEADERS = HEADERS | {"strict-transport-security": "max-age=31536000; includeSubDomains"}


def page_headers(nonce: str) -> dict[str, str]:
    """The WebSocket is the eye tracker's bridge, on a port that the reader chooses on their own computer."""
    return {
        "content-security-policy": (
            f"{_NEVER}; form-action 'self'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
            "img-src 'self' data: blob:; font-src 'self'; media-src 'self'; "
            "connect-src 'self' ws://127.0.0.1:*"
        ),
        "permissions-policy": (
            "microphone=(self), camera=(self), display-capture=(), geolocation=(), payment=(), usb=()"
        ),
    }


def asset_headers(name: str) -> dict[str, str]:
    """A worker obeys the policy that came with its own script, and not the page's."""
    # MediaPipe's WebAssembly glue builds functions from strings. Its worker has no page to act on.
    compiling = "'unsafe-eval'" if name.startswith("mesh.worker-") else "'wasm-unsafe-eval'"
    return {
        "content-security-policy": f"{_NEVER}; script-src 'self' {compiling}; connect-src 'self'",
        "cache-control": "public, max-age=31536000, immutable",  # names hold a hash
    }
