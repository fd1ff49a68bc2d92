"""Keeping each browser's visits, so that a reload finds its work. A cookie names the browser."""

import secrets
import threading
import time
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.ui import internals
from pages.ui.visit import Visit

COOKIE = "lm_explorer"
LEAVING_COOKIE = "lm_explorer_leaving"  # browser.js sets it for a moment as a tab unloads

_visits: dict[str, list[Visit]] = {}
_lock = threading.Lock()


class BrowserCookie:
    """Gives a browser a random name with its first page. Scripts cannot read it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={secrets.token_urlsafe(24)}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and _wants_first_page(HTTPConnection(scope))
        await self.app(scope, receive, with_cookie if is_new else send)


def _wants_first_page(request: HTTPConnection) -> bool:
    return COOKIE not in request.cookies and "text/html" in request.headers.get("accept", "")


def visits_of(browser: str) -> list[Visit]:
    """Those whose tab was closed or reloaded come first, and among equals the latest."""
    with _lock:
        visits = list(_visits.get(browser, []))
    return sorted(visits, key=lambda v: (internals.is_connected(v.connection), -v.last_used))


def reloaded(browser: str, address: Mapping[str, str], leaving: str) -> Visit | None:
    """The visit that this is a reload of. The address only chooses among the browser's own."""
    visit_id, _, query = unquote(leaving).partition("?")
    if dict(parse_qsl(query, keep_blank_values=True)) == address and (
        found := named(browser, visit_id)
    ):
        return found
    return next((visit for visit in visits_of(browser) if visit.address == address), None)


def named(browser: str, visit_id: str) -> Visit | None:
    return next((visit for visit in visits_of(browser) if visit.id == visit_id), None)


def keep(browser: str, visit: Visit) -> None:
    with _lock:
        if browser and visit not in _visits.setdefault(browser, []):
            _visits[browser].append(visit)


def forget(browser: str) -> list[Visit]:
    with _lock:
        return _visits.pop(browser, [])


def forget_those_who_left(seconds: float) -> None:
    now = time.monotonic()
    with _lock:
        for browser, visits in list(_visits.items()):
            for visit in visits:
                if internals.is_connected(visit.connection):
                    visit.last_connected = now
            visits[:] = [visit for visit in visits if now - visit.last_connected <= seconds]
            if not visits:
                del _visits[browser]
