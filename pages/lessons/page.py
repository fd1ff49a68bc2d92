import streamlit as st

from pages.lessons import choices, lesson
from pages.ui import frame, tabs

own = frame.own_workspace()
with (
    st.container(horizontal=True, vertical_alignment="bottom")
    if own.visit.is_narrow
    else st.sidebar
):
    current, live = lesson.choose(own)

st.title(current.title)
steps, step = {"predict": "Predict", "try-it": "Try it", "why": "Why"}, own[choices.STEP]
with (
    tabs.open_tab(own, "step", steps, step, lambda chosen: own.choose(choices.STEP, chosen)),
    frame.error_boundary(live, "lesson"),
):
    {"predict": lesson.predict, "try-it": lesson.try_it, "why": lesson.explain}[step](current, live)
if step == "why":
    lesson.next_lesson(own)
