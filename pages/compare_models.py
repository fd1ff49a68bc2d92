import streamlit as st

from pages.ui import frame, tabs
from pages.ui.tabs import Tab
from pages.views import models, pins

live = frame.own_workspace()
st.title("Compare models")
pins.pinning(live)
tabs.draw(
    live,
    "compare_models",
    [
        Tab("on-one-text", "On one text", models.on_one_text),
        Tab("which-model-wrote-this", "Which model wrote this?", models.authorship),
    ],
)
