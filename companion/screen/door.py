"""Who gets in: every request passes here first."""

import socket
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from companion.screen.keys import Keys, Role

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
    ),
    "Cache-Control": "no-store",  # forgotten words must not stay in a browser's cache
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_KEY = "This needs its key. Open the address that `companion play` printed, or scan its QR code."


def door(keys: Keys, lan: bool) -> Middleware:
    """Refuses other sites' pages, and names that another site could have pointed at this computer.

    Every route but the static files and fonts needs a key, so a route that is added is closed by default.
    """
    own = socket.gethostname().lower().removesuffix(".local")
    names = ("localhost", own, f"{own}.local") if lan else ("localhost",)

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        address, port = request.get_extra_info("sockname", ("", 0))[:2]
        hosts = {f"{name}:{port}" for name in (address, *names)} | ({address, *names} if port == 80 else set())
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            raise web.HTTPForbidden(text="That is not this screen's address. Open the one that was printed.")
        embedded = request.headers.get("Sec-Fetch-Mode", "navigate") != "navigate"
        foreign = embedded and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign or request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            raise web.HTTPForbidden(text="Only the screen's own pages may ask this.")
        if not (request.path.startswith("/static/") or request.path.endswith(".woff")):
            admit(request, keys, "watcher", "host", "gm")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def admit(request: web.Request, keys: Keys, *roles: Role) -> Role:
    """The role of the request's key, which must be one of ``roles``."""
    role = keys.role(request.query.get("key", ""))
    if role is None or role not in roles:
        raise web.HTTPForbidden(text=_NO_KEY)
    if role == "host" and not ip_address(request.remote or "0.0.0.0").is_loopback:
        raise web.HTTPForbidden(text="That key works only on the computer that runs the game.")
    return role
