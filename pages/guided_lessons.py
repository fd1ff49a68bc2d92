import streamlit as st

from pages.ui import state
from pages.views import lesson

own = state.live()
with st.sidebar:
    current, live = lesson.choose(own)

st.title(current.title)
steps = st.tabs(["Predict", "Try it", "Why"], key=live.key("step"), on_change="rerun")
with steps[0]:
    st.container(key="question").markdown(current.question)
    st.caption("Decide on your answer, then open “Try it”.")
if steps[1].open:
    with steps[1], state.refusals_shown(live):
        lesson.try_it(current, live)
if steps[2].open:
    with steps[2], state.refusals_shown(live):
        lesson.explain(current, live)
