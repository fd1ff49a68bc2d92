import streamlit as st

from pages.ui import state, widgets
from pages.ui.views import models

desk = state.desk()
st.title("Compare models")
models.pinning(desk)
widgets.tabs(
    desk,
    "compare_models",
    {"On one text": models.on_one_text, "Which model wrote this?": models.authorship},
)
