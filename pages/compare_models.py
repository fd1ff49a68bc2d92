import streamlit as st

from pages.ui import state, widgets
from pages.ui.widgets import Tab
from pages.views import models

live = state.live()
st.title("Compare models")
models.pinning(live)
widgets.tabs(
    live,
    "compare_models",
    [
        Tab("on-one-text", "On one text", models.on_one_text),
        Tab("which-model-wrote-this", "Which model wrote this?", models.authorship),
    ],
)
