import streamlit as st

from pages.ui import state, widgets
from pages.views import exercises

st.title("Worksheets")
widgets.tabs(
    state.live(),
    "worksheets",
    {"Make a worksheet": exercises.worksheet, "Why is my number different?": exercises.diagnosis},
)
