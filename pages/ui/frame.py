"""The frame around every page finds the visit, shows its notices and writes its address."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import CorpusError, SettingsError
from lm_core.base import VocabularySizeError
from lm_core.models.neural import NotDownloadedError
from pages.server import internals, sessions
from pages.server.internals import Container
from pages.server.waiting import watcher
from pages.ui import downloads, earlier_work
from pages.ui.live import LiveWorkspace
from pages.ui.progress import JobPanel
from pages.ui.text import escape
from pages.ui.visit import Intent, Visit
from pages.ui.widgets import View, button
from pages.workspace import links
from pages.workspace.source import Source, title_of
from pages.workspace.state import Workspace

LOST = (
    "The server has restarted, or no longer has this tab's work. Your settings came back from the "
    "address, but uploads and typed text did not. If you saved your work, open it under "
    "“Save, open and export” in the sidebar."
)


def own_workspace() -> LiveWorkspace:
    return LiveWorkspace(st.session_state["visit"])


def browser() -> str:
    return str(st.context.cookies.get(sessions.COOKIE, ""))


@contextmanager
def around(page: str, is_root: bool) -> Iterator[LiveWorkspace]:
    """Wrap one run of a page: find the visit, apply its intents, and then show its notices."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = _arrive(page, is_root)
    _reconnect()
    own = own_workspace()
    visit = own.visit
    is_blank = visit.page != page or visit.connection != internals.connection_id()
    if visit.page != page:
        visit.refusals.clear()
        visit.is_paused, visit.unread, visit.to_play = False, None, 0
        visit.is_training = False
        # A link on another page can name a tab. That page's own tab is no such name.
        if (
            (tab := st.query_params.get("view"))
            and tab != visit.address.get("view")
            and not is_root
        ):
            own.change(places={**own.workspace.places, page: tab})
    visit.page, visit.connection = page, internals.connection_id()
    visit.last_used = visit.last_connected = time.monotonic()
    sessions.keep(browser(), visit)
    st.session_state["headline"] = st.session_state["acts"] = None

    # One container, so that nothing below moves: a widget that moves drops an upload in progress.
    top = st.container(key="notices")
    _answer_the_browser(visit, top)
    notices = top.container()
    _write_address(visit)
    watcher.set(panel := JobPanel(visit, top.empty()))
    if is_blank:
        panel.note = "This page will appear when the work shown below is done, or cancelled."
    with top:
        visit.apply_pending()
    _write_address(visit)
    visit.unshown = set(visit.refusals)
    try:
        yield own
    finally:
        visit.in_use.clear()
    _write_address(visit)
    with notices:
        _notices(own)


@st.fragment
def fragment(view: View) -> None:
    """Draw a view as a fragment, so that its controls rerun only it, sooner. The address stays."""
    own = own_workspace()
    own.visit.last_used = time.monotonic()
    if not own.has_counts:  # a network or a transformer may have to wait its turn
        watcher.set(JobPanel(own.visit, st.empty(), "alone"))
    own.visit.apply_pending()
    with error_boundary(own, "alone"):
        view(own)


def _arrive(page: str, is_root: bool) -> Visit:
    """Resume a visit on a reload or at the bare address. Read any other address as a link."""
    address, earlier = st.query_params.to_dict(), sessions.of_browser(browser())
    leaving = str(st.context.cookies.get(sessions.LEAVING_COOKIE, ""))
    found = sessions.reloaded(browser(), address, leaving)
    if not found and is_root and not address and earlier:
        found = earlier[0]
    if found:
        is_in_use = internals.is_connected(found.connection)
        return Visit(found.workspace, saved=found.saved) if is_in_use else found
    workspace, problems = links.from_parameters(address, page)
    visit = Visit(workspace, page=page, problems=problems)
    visit.intend(Intent("", lambda: _load_linked_corpus(visit)))
    own = LiveWorkspace(visit)
    # Typed text that is still in sight in another tab needs no way back to it.
    in_sight = [each.workspace for each in earlier if internals.is_connected(each.connection)]
    for kept in earlier_work.of_browser(browser(), own)[:1]:
        if kept in in_sight and not (kept.materials or kept.pins):
            break
        title = title_of(kept.source)
        message = f"This address brings its own settings. Your earlier work on {title} is kept."
        visit.offer_undo(message, partial(earlier_work.replace_whole, own, kept), "Return to it")
    return visit


def _load_linked_corpus(visit: Visit) -> None:
    try:
        LiveWorkspace(visit).take(visit.workspace)
    except (CorpusError, SettingsError) as error:
        visit.workspace = replace(visit.workspace, source=Source())
        visit.problems.append(
            f"The link's corpus could not be loaded, so a sample is shown. {error}"
        )


def _reconnect() -> None:
    """After a lost connection, resume the visit that the browser says it was showing."""
    before, visit = (st.session_state.get("browser") or {}).get("before"), st.session_state["visit"]
    if before and before != st.session_state.get("reunited"):
        st.session_state["reunited"] = before
        if found := sessions.named(browser(), before):
            st.session_state["visit"] = found
        else:
            visit.refusals["connection"] = LOST


def _answer_the_browser(visit: Visit, place: Container) -> None:
    """Mount browser.js and answer its question, which shows that earlier typing has arrived."""
    asked = st.session_state.get("browser") or {}
    visit.is_narrow = visit.is_narrow if asked.get("narrow") is None else bool(asked["narrow"])
    with place:
        st.components.v2.component("lm_explorer", js=internals.SCRIPT)(
            key="browser",
            data={"visit": visit.id, "answered": asked.get("question"), "narrow": visit.is_narrow},
            on_narrow_change=lambda: None,
            on_question_change=lambda: None,
            on_before_change=lambda: None,
        )


def _write_address(visit: Visit) -> None:
    parameters = links.link_to(visit.workspace, visit.page).parameters
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)
    visit.address = parameters


def _notices(own: LiveWorkspace) -> None:
    visit = own.visit
    for problem in [
        *(visit.refusals[control] for control in sorted(visit.unshown)),
        *visit.problems,
    ]:
        st.error(escape(problem), icon=":material/error:")
    if own.workspace.awaited:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                "This link was made with an uploaded corpus, and links hold no files. Upload it "
                "on the Corpus page; until then the settings are shown on a sample."
            )
            button(own, "Keep the sample", "stop-awaiting", lambda: own.change(awaited=None))
    if visit.undos and (undo := visit.undos[-1]).page == visit.page:

        def take_back() -> None:
            if undo in visit.undos:
                visit.undos = [each for each in visit.undos if each is not undo]
                undo.restore()

        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(escape(undo.message))
            button(own, undo.label, "undo", take_back)
            button(own, "Dismiss", "dismiss", lambda: setattr(visit, "undos", []), type="tertiary")
    for announcement in visit.announcements:
        st.toast(escape(announcement))
    visit.problems, visit.announcements = [], []


def paused(own: LiveWorkspace) -> None:
    """Draw a notice in place of a page whose work was cancelled."""
    st.title("Cancelled")
    st.write("Change the settings or the page, or go on where you were.")
    button(own, "Go on", "go-on", lambda: None, type="primary")


def forget_my_work(own: LiveWorkspace) -> str:
    """Reset the workspace in every tab of this browser, and return a message that says so."""
    for visit in (own.visit, *sessions.forget(browser())):
        visit.workspace, visit.undos, visit.opening, visit.unread = Workspace(), [], None, None
        visit.widgets = {name: (n + 1, None) for name, (n, _) in visit.widgets.items()}
    return "Your work is forgotten."


@contextmanager
def error_boundary(own: LiveWorkspace, where: str = "page") -> Iterator[None]:
    """Catch a corpus, settings or missing-model error, and explain it in place of the view."""
    try:
        yield
    except NotDownloadedError as error:
        downloads.offer(own, error.entry, where)
    except (CorpusError, SettingsError) as error:
        st.error(escape(str(error)), icon=":material/error:")
        if isinstance(error, VocabularySizeError):
            button(
                own,
                "Use the automatic V",
                f"{where}-automatic-n",
                lambda: own.change_settings(vocab_size="auto"),
            )
