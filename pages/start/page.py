import streamlit as st

from pages.start import next_word, training_text
from pages.ui import frame, kind_controls, sharing
from pages.ui.widgets import page_link

live = frame.own_workspace()
with st.container(key="start", gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", key="promise"):
        st.title("LM Explorer", anchor=False, width="content")
        st.markdown("See how a language model guesses the next word.", width="content")
    left, right = st.columns([3, 2], gap="large")
    with left:
        frame.fragment(next_word.next_word)
    with right:
        next_word.controls(live)
        if live.workspace.recipe.learns:
            training_text.learnt_from(live)
        else:
            st.write(f"{live.workspace.recipe.origin} Your corpus plays no part.")
        if live.has_counts:
            training_text.teach(live)
        kind_controls.kind(live)
    with st.container(horizontal=True, key="ways-on", vertical_alignment="center"):
        page_link("corpus", "Explore your own text", "upload", query_params={"view": "upload"})
        page_link("lessons", "Take the lessons", "school")
        page_link("teach", "Teach a class", "groups")
        icon = ":material/folder_open:"
        # Opened work gives it a new key, which closes it.
        key = live.visit.widget_key("open-saved-work", live.visit.opened_files)
        saved = st.popover("Open saved work", icon=icon, key=key, on_change="rerun")
        if saved.open:
            with saved:
                sharing.open_saved_work(live)
        sharing.links_out(live, width="content")
