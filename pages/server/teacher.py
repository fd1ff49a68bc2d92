"""Answer keys can be kept for the teacher, whose browser has once opened a secret address."""

import hmac
import os
from collections.abc import Mapping

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

COOKIE, PARAMETER = "lm_explorer_teacher", "teacher"
REFUSAL = "This is not the teacher's address. Use the one that lm-explorer printed when it started."


def keeps_keys() -> bool:
    return bool(os.environ.get("LM_EXPLORER_KEEP_KEYS"))


def may_see_keys() -> bool:
    return not keeps_keys() or _holds_secret(st.context.cookies, COOKIE)


def address(base: str) -> str:
    return f"{base}?{PARAMETER}={_secret()}"


def _secret() -> str:
    """Derive the teacher's secret from Streamlit's, which is random unless processes share one."""
    key = st.get_option("server.cookieSecret").encode()
    return hmac.new(key, COOKIE.encode(), "sha256").hexdigest()[:32]


def _holds_secret(values: Mapping[str, str], name: str) -> bool:
    return hmac.compare_digest(values.get(name, "").encode(errors="replace"), _secret().encode())


class TeacherCookie:
    """This middleware answers the teacher's address, so that no page or script sees the secret."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http" and keeps_keys():
            request = HTTPConnection(scope)
            if PARAMETER in request.query_params:
                answer = _admission(request)
        await answer(scope, receive, send)


def _admission(request: HTTPConnection) -> Response:
    if not _holds_secret(request.query_params, PARAMETER):
        return PlainTextResponse(REFUSAL, 403)
    response = RedirectResponse(f"/{st.get_option('server.baseUrlPath').strip('/')}", 303)
    response.set_cookie(COOKIE, _secret(), secure=request.url.is_secure, httponly=True)
    return response
