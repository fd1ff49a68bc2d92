"""The server keeps sessions so that a reload finds its work. A cookie names each browser."""

import secrets
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.server import internals

COOKIE = "lm_explorer"
LEAVING_COOKIE = "lm_explorer_leaving"  # browser.js sets it for a moment as a tab unloads


@dataclass(eq=False, kw_only=True)
class Session:
    """A session is one browser tab, which outlives Streamlit's connection to it."""

    id: str = field(default_factory=lambda: secrets.token_hex(4))
    address: dict[str, str] = field(default_factory=dict)  # as it was last sent to the browser
    connection: str = ""
    last_used: float = field(default_factory=time.monotonic)
    last_connected: float = field(default_factory=time.monotonic)


_sessions: dict[str, list[Session]] = {}
_lock = threading.Lock()


class BrowserCookie:
    """This middleware gives a browser a random id with its first page. Scripts cannot read it."""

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


def of_browser(browser: str) -> list[Any]:
    """Return a browser's sessions: closed or reloaded tabs first, then by most recent use."""
    with _lock:
        sessions = list(_sessions.get(browser, []))
    return sorted(sessions, key=lambda v: (internals.is_connected(v.connection), -v.last_used))


def reloaded(browser: str, address: Mapping[str, str], leaving: str) -> Any:
    """Return the session being reloaded, or None. The URL only picks among this browser's own."""
    session_id, _, query = unquote(leaving).partition("?")
    if dict(parse_qsl(query, keep_blank_values=True)) == address and (
        found := named(browser, session_id)
    ):
        return found
    return next((session for session in of_browser(browser) if session.address == address), None)


def named(browser: str, session_id: str) -> Any:
    return next((session for session in of_browser(browser) if session.id == session_id), None)


def keep(browser: str, session: Session) -> None:
    with _lock:
        if browser and session not in _sessions.setdefault(browser, []):
            _sessions[browser].append(session)


def forget(browser: str) -> list[Any]:
    with _lock:
        return _sessions.pop(browser, [])


def forget_those_who_left(seconds: float) -> None:
    now = time.monotonic()
    with _lock:
        for browser, sessions in list(_sessions.items()):
            for session in sessions:
                if internals.is_connected(session.connection):
                    session.last_connected = now
            sessions[:] = [
                session for session in sessions if now - session.last_connected <= seconds
            ]
            if not sessions:
                del _sessions[browser]
