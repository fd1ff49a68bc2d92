from pathlib import Path

import streamlit as st

from pages.ui import frame, kind_controls, sharing
from pages.views import predicting, schooling

WAYS_ON = {
    "corpus.py": ("Explore your own text", "upload"),
    "guided_lessons.py": ("Take the lessons", "school"),
    "worksheets.py": ("Teach a class", "groups"),
}

live = frame.own_workspace()
with st.container(key="start", gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", key="promise"):
        st.title("LM Explorer", anchor=False, width="content")
        st.markdown("See how a language model guesses the next word.", width="content")
    left, right = st.columns([3, 2], gap="large")
    with left:
        frame.alone(predicting.next_word)
    with right:
        predicting.controls(live)
        if live.workspace.recipe.learns:
            schooling.learnt_from(live)
        else:
            st.write("It learnt from billions of words of the web. Your corpus plays no part.")
        if live.has_counts:
            schooling.teach(live)
        kind_controls.kind(live)
    with st.container(horizontal=True, key="ways-on", vertical_alignment="center"):
        for page, (label, icon) in WAYS_ON.items():
            tab = {"view": "upload"} if page == "corpus.py" else None
            st.page_link(
                Path(__file__).with_name(page),
                query_params=tab,
                label=label,
                icon=f":material/{icon}:",
            )
        sharing.links_out(live, width="content")
