import streamlit as st

from pages.ui import frame, tabs
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import choosing, guesses, reading

live = frame.own_workspace()
st.title("Corpus")
tabs.draw(
    live,
    "corpus",
    [
        Tab("library", "Library", choosing.from_library, acts=Acts.COUNTS),
        Tab("upload", "Upload", choosing.upload, acts=Acts.COUNTS),
        Tab("paste", "Paste", choosing.paste, acts=Acts.COUNTS),
    ],
)
reading.summary(live)
guesses.how_it_was_read(live)
reading.tokenised(live)
