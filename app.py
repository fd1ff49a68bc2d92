"""LM Explorer: navigation and the shared sidebar. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.ui import frame, internals, returning, server, sharing, sidebar, teacher, text

PAGES = Path(__file__).with_name("pages")


def main() -> None:
    st.set_page_config(page_icon="📊", layout="wide", initial_sidebar_state=285)
    corpus = st.Page(PAGES / "corpus.py", title="Corpus")
    in_plain_view = [
        st.Page(PAGES / "start.py", title="Start", url_path="home", default=True),
        # The default page answers only at the root, so this gives it its name as an address too.
        st.Page(PAGES / "start.py", title="Start", visibility="hidden"),
        corpus,
        st.Page(PAGES / "frequencies.py", title="Frequencies"),
        st.Page(PAGES / "tune.py", title="Tune"),
        st.Page(PAGES / "generate.py", title="Generate"),
        st.Page(PAGES / "compare_sentences.py", title="Compare sentences"),
    ]
    more = [
        st.Page(PAGES / "tokens.py", title="Tokenizers"),
        st.Page(PAGES / "neural_network.py", title="Neural network"),
        st.Page(PAGES / "compare_models.py", title="Compare models"),
        st.Page(PAGES / "guided_lessons.py", title="Lessons", url_path="lessons"),
        st.Page(PAGES / "beat_the_model.py", title="Game"),
        st.Page(PAGES / "worksheets.py", title="Worksheets"),
        st.Page(PAGES / "teach.py", title="Teach a class"),
        st.Page(PAGES / "report.py", title="Report", visibility="hidden"),
    ]
    page = st.navigation({"": in_plain_view, "More": more}, position="top")
    # Start has no tabs, so a link with one means Corpus. Later, Back can lead to such an address.
    if not page.url_path and "view" in st.query_params and "visit" not in st.session_state:
        st.switch_page(corpus, query_params=st.query_params.to_dict())
    text.add_styles()
    name = page.url_path or "start"
    with frame.around(name, is_root=not page.url_path) as live:
        # The page goes first, since its figures are what the visitor is waiting for.
        with frame.refusals_shown(live):
            if live.visit.is_paused:
                frame.paused(live)
            else:
                page.run()
        if name not in ("start", "report"):
            with st.sidebar:
                with st.container(), frame.refusals_shown(live, "sidebar"):
                    if name != "lessons":  # a lesson has a model and controls of its own
                        sidebar.draw(live)
                sharing.draw(live)


internals.stay_offline()
internals.never_skip_callbacks()
cookies = [Middleware(returning.BrowserCookie), Middleware(teacher.TeacherCookie)]
app = st.App(main, lifespan=server.housekeeping, middleware=cookies)
