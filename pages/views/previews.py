"""Start's bars for a prompt that is being typed, ahead of Streamlit's own answer.

That answer makes the browser draw the whole page again, which takes several times as long as
the prediction. This one changes nothing, so the page works without it.
"""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from lm_core import CorpusError, SettingsError
from pages.ui import returning
from pages.views import predicting
from pages.workspace.view_choices import MAX_OPENING


async def _answer(request: Request) -> Response:
    browser = request.cookies.get(returning.COOKIE, "")
    visit = returning.named(browser, request.path_params["visit"])
    if visit is None or visit.workspace.other_model:  # those may have to wait their turn
        return Response(status_code=204)
    prompt = (await request.body()).decode(errors="replace")
    try:
        markup = await run_in_threadpool(predicting.preview, visit.workspace, prompt)
    except CorpusError, SettingsError:  # the page says why
        return Response(status_code=204)
    return PlainTextResponse(markup)


ROUTE = Route(
    "/{base:path}preview/{visit}", _answer, methods=["POST"], max_body_size=4 * MAX_OPENING
)
