import streamlit as st

from pages.ui import state, widgets
from pages.ui.views import choosing, reading

desk = state.desk()
st.title("Corpus")
st.write("A language model learns by counting. Choose the text that it counts.")

widgets.tabs(
    desk,
    "corpus",
    {"Library": choosing.from_library, "Upload": choosing.upload, "Paste": choosing.paste},
)
reading.summary(desk)
reading.options(desk)
reading.splitting(desk)
reading.tokenised(desk)
