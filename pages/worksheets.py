import streamlit as st

from pages.ui import frame, tabs, teacher
from pages.ui.sidebar import Acts
from pages.ui.tabs import Tab
from pages.views import exercises, sheets

st.title("Worksheets")
tabs.draw(
    frame.own_workspace(),
    "worksheets",
    [
        Tab("make-a-worksheet", "Make a worksheet", sheets.worksheet, acts=Acts.NOTHING),
        Tab("class-set", "Class set", sheets.class_set, acts=Acts.NOTHING),
        Tab(
            "why-is-my-number-different",
            "Why is my number different?",
            exercises.diagnosis,
            acts=Acts.NGRAM if teacher.may_see_keys() else Acts.NOTHING,
        ),
    ],
)
