import streamlit as st

from pages.corpus import reading_options, sources, summary
from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab

live = frame.own_workspace()
st.title("Corpus")
tabs.draw(
    live,
    "corpus",
    [
        Tab("library", "Library", sources.from_library, acts=Acts.COUNTS),
        Tab("upload", "Upload", sources.upload, acts=Acts.COUNTS),
        Tab("paste", "Paste", sources.paste, acts=Acts.COUNTS),
    ],
)
summary.summary(live)
reading_options.how_it_was_read(live)
summary.tokenised(live)
