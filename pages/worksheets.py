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
        Tab(sheets.ONE_SHEET, "Make", sheets.make, acts=Acts.NOTHING, also=[sheets.CLASS_SET]),
        Tab(
            "why-is-my-number-different",
            "Check an answer",
            exercises.diagnosis,
            acts=Acts.NGRAM if teacher.may_see_keys() else Acts.NOTHING,
        ),
    ],
)
