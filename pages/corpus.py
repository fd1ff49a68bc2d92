import streamlit as st

from pages.ui import frame, widgets
from pages.ui.widgets import Tab
from pages.views import choosing, guesses, reading

live = frame.own_workspace()
st.title("Corpus")
st.write("A language model learns by counting. Choose the text that it counts.")

widgets.tabs(
    live,
    "corpus",
    [
        Tab("library", "Library", choosing.from_library),
        Tab("upload", "Upload", choosing.upload),
        Tab("paste", "Paste", choosing.paste),
    ],
)
reading.summary(live)
guesses.how_it_was_read(live)
reading.splitting(live)
reading.tokenised(live)
