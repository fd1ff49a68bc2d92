import streamlit as st

from pages.ui import frame, widgets
from pages.ui.widgets import Tab
from pages.views import models

live = frame.own_workspace()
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
