"""Who may ask: the token, and keeping other sites' pages in the user's browser out."""

import os
from base64 import b64decode
from collections.abc import Container
from hmac import compare_digest
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from streamnem.errors import StreamnemError
from streamnem.queries.catalog import TOKEN_VARIABLE
from streamnem.web.routes import refusal

OPEN_PATHS = ("/health", "/ready")  # For probes, which carry no secret. They tell nothing of the data.

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
    "Server": "streamnem",
}


def token_for(host: str) -> str:
    """Return the token from the environment. Without one, refuse an address that other machines can reach."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not _is_loopback(host):
        raise StreamnemError(
            f"Listening on {host or 'every address'} would open the tables to other machines. "
            f"Set {TOKEN_VARIABLE} to a long secret, or listen on 127.0.0.1."
        )
    return token


def gate(token: str, page_files: Container[str]) -> Middleware:
    """The web page's files hold no data and need no token, so that the page can ask for it."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if _is_from_another_site(request):
            return refusal(403, "Pages of other sites may not use this service. Open its own page.")
        if request.path in OPEN_PATHS:
            return await handler(request)
        if (
            token
            and request.path not in page_files
            and not compare_digest(_presented(request), os.fsencode(token))
        ):
            reason = f"The token is missing or wrong. Send {TOKEN_VARIABLE} as a bearer token or a password."
            # Basic would make the browser open its own dialogue over the page's.
            scheme = "Bearer" if "X-Requested-With" in request.headers else "Basic"
            return refusal(401, reason, {"WWW-Authenticate": f'{scheme} realm="streamnem", charset="UTF-8"'})
        # Another site can point its own name at 127.0.0.1, and its pages then count as this origin.
        if not token and not _is_loopback(_host_name(request.host)):
            return refusal(
                403, f"Without {TOKEN_VARIABLE}, this service answers only to localhost and 127.0.0.1."
            )
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _is_from_another_site(request: web.Request) -> bool:
    headers = request.headers
    if request.method == "GET" and request.path == "/" and headers.get("Sec-Fetch-Dest") == "document":
        return False  # The user followed a link to the page.
    if relation := headers.get("Sec-Fetch-Site"):
        return relation not in ("same-origin", "none")
    # Browsers send Sec-Fetch-Site only to HTTPS and loopback addresses.
    return "Origin" in headers and headers["Origin"].partition("://")[2].lower() != request.host.lower()


def _presented(request: web.Request) -> bytes:
    """Return a bearer token, or the password of Basic authentication, which browsers and IK can send."""
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    try:
        if scheme.lower() == "basic":
            return b64decode(value).partition(b":")[2]
    except ValueError:
        return b""
    return os.fsencode(value.strip()) if scheme.lower() == "bearer" else b""


def _host_name(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
