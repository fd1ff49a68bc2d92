"""The sidebar: which corpus and model these are, and the same controls on every page."""

import streamlit as st

from lm_core.workspace.work import PRESETS
from pages.ui import settings_controls as controls
from pages.ui import sharing, text
from pages.ui.state import Desk, guarded


def name_the_work(desk: Desk) -> None:
    name = text.plain(desk.parts.train.name, limit=60) + " (not cleaned)" * (
        not desk.work.source.clean
    )
    model = text.plain(desk.work.settings.describe().replace(" · ", "\n"))
    st.html(f'<div class="lm-name"><strong>{name}</strong><br>{model}</div>')


def draw(desk: Desk) -> None:
    name_the_work(desk)
    controls.order(desk)
    controls.method(desk)
    controls.parameters(desk)
    controls.cutoff(desk)
    controls.vocabulary_size(desk)
    controls.tokenizer(desk)
    with st.container(gap="xsmall"):
        st.caption("Presets set every option at once")
        for preset in PRESETS:
            st.button(preset, on_click=guarded(_take_preset, desk, preset), width="stretch")
    with st.expander("More options"):
        controls.conventions(desk)
    folded = st.expander("Save, open and export", key="sharing", on_change="rerun")
    if folded.open:
        with folded:
            sharing.draw(desk)


def _take_preset(desk: Desk, name: str) -> None:
    desk.take(desk.work.with_preset(name))
