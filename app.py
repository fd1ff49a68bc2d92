"""LM Explorer: navigation and the shared sidebar. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.ui import server, sidebar, state, text


def main() -> None:
    st.set_page_config(page_icon="📊", layout="wide")
    explore = [
        st.Page("pages/corpus.py", title="Corpus", url_path="home", default=True),
        st.Page("pages/frequencies.py", title="Frequencies"),
        st.Page("pages/tune.py", title="Tune"),
        st.Page("pages/generate.py", title="Generate"),
        st.Page("pages/compare_sentences.py", title="Compare sentences"),
        st.Page("pages/compare_models.py", title="Compare models"),
        # The default page answers only at the root, so this gives it its name as an address too.
        st.Page("pages/corpus.py", title="Corpus", visibility="hidden"),
    ]
    teach = [
        st.Page("pages/guided_lessons.py", title="Lessons", url_path="lessons"),
        st.Page("pages/beat_the_model.py", title="Beat the model"),
        st.Page("pages/worksheets.py", title="Worksheets"),
    ]
    page = st.navigation({"": explore, "Class": teach}, position="top")
    text.add_styles()
    with state.visit(page.url_path or "corpus") as desk:
        if page.url_path != "lessons":  # a lesson has a model and a sidebar of its own
            with st.sidebar:
                sidebar.draw(desk)
        page.run()


server.stay_offline()
app = st.App(main, lifespan=server.housekeeping)
