"""This is LM Explorer's navigation and shared sidebar. Start it with `streamlit run app.py`."""

import importlib
from functools import partial

import streamlit as st
from starlette.middleware import Middleware

from pages.server import housekeeping, internals, sessions, teacher
from pages.ui import frame, sharing, sidebar, text
from pages.workspace.page_list import Page, all_pages, script_of
from pages.workspace.state import Workspace


def navigation() -> tuple[st.Page, Page]:
    """Draw the top bar, and return the page that the address names."""
    # The default page answers only at the root, so Start is there twice.
    sections = {"": [st.Page(script_of("start"), title="Start", url_path="home", default=True)]}
    for script, page in all_pages().items():
        shown = st.Page(
            script,
            title=page.title,
            url_path=page.url_path,
            visibility="visible" if page.is_listed and page.url_path != "start" else "hidden",
        )
        sections.setdefault(page.section, []).append(shown)
    chosen = st.navigation(sections, position="top")
    return chosen, all_pages()[script_of(chosen.url_path or "start")]


def main() -> None:
    st.set_page_config(page_icon="📊", layout="wide", initial_sidebar_state=285)
    script, page = navigation()
    is_root = not script.url_path
    # Start has no tabs, so a link with one means Corpus. Later, Back can lead to such an address.
    if is_root and "view" in st.query_params and "visit" not in st.session_state:
        st.switch_page(script_of("corpus"), query_params=st.query_params.to_dict())
    text.add_styles()
    with frame.around(page.url_path, is_root) as live:
        # The page goes first, since its figures are what the visitor is waiting for.
        with frame.error_boundary(live):
            if live.visit.is_paused:
                frame.paused(live)
            else:
                script.run()
        if page.has_sidebar:
            with st.sidebar:
                with st.container(), frame.error_boundary(live, "sidebar"):
                    if page.has_settings:
                        sidebar.draw(live)
                sharing.draw(live)


def warm_up() -> None:
    """Prepare the first page while the first browser is still loading its scripts."""
    Workspace().model()
    importlib.import_module("pages.ui.charts")  # Altair is slow to import


internals.patch()
cookies = [Middleware(sessions.BrowserCookie), Middleware(teacher.TeacherCookie)]
app = st.App(main, lifespan=partial(housekeeping.lifespan, warm_up), middleware=cookies)
