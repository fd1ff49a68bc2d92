"""LM Explorer: navigation and the shared sidebar. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.ui import frame, internals, returning, server, sharing, sidebar, text

PAGES = Path(__file__).with_name("pages")


def main() -> None:
    st.set_page_config(page_icon="📊", layout="wide")
    pages = [
        st.Page(PAGES / "corpus.py", title="Corpus", url_path="home", default=True),
        st.Page(PAGES / "frequencies.py", title="Frequencies"),
        st.Page(PAGES / "tune.py", title="Tune"),
        st.Page(PAGES / "generate.py", title="Generate"),
        st.Page(PAGES / "compare_sentences.py", title="Compare sentences"),
        st.Page(PAGES / "compare_models.py", title="Compare models"),
        # The default page answers only at the root, so this gives it its name as an address too.
        st.Page(PAGES / "corpus.py", title="Corpus", visibility="hidden"),
        st.Page(PAGES / "guided_lessons.py", title="Lessons", url_path="lessons"),
        st.Page(PAGES / "beat_the_model.py", title="Game"),
        st.Page(PAGES / "worksheets.py", title="Worksheets"),
    ]
    page = st.navigation(pages, position="top")
    text.add_styles()
    with frame.around(page.url_path or "corpus", is_root=not page.url_path) as live:
        # The page goes first, since its figures are what the visitor is waiting for.
        with frame.refusals_shown(live):
            if live.visit.is_paused:
                frame.paused(live)
            else:
                page.run()
        with st.sidebar:
            with st.container(), frame.refusals_shown(live, "sidebar"):
                if page.url_path != "lessons":  # a lesson has a model and controls of its own
                    sidebar.draw(live)
            sharing.draw(live)


internals.stay_offline()
internals.never_skip_callbacks()
app = st.App(main, lifespan=server.housekeeping, middleware=[Middleware(returning.BrowserCookie)])
