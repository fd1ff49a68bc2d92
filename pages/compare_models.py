import streamlit as st

from pages.ui import state, widgets
from pages.views import models

live = state.live()
st.title("Compare models")
models.pinning(live)
widgets.tabs(
    live,
    "compare_models",
    {"On one text": models.on_one_text, "Which model wrote this?": models.authorship},
)
