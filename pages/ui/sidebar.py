"""The sidebar: which corpus and model these are, and the same controls on every page."""

from functools import partial

import streamlit as st

from pages.ui import settings_controls as controls
from pages.ui import text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button
from pages.workspace import edits
from pages.workspace.choices import PRESETS
from pages.workspace.source import title_of


def name_the_work(live: LiveWorkspace) -> None:
    name = text.plain(
        title_of(live.source) if live.visit.is_paused else live.parts.train.name, limit=60
    )
    if not live.source.clean:
        name += " (not cleaned)"
    model = text.plain(live.workspace.recipe.describe().replace(" · ", "\n"))
    st.html(f'<div class="lm-name"><strong>{name}</strong><br>{model}</div>')


def draw(live: LiveWorkspace) -> None:
    name_the_work(live)
    if live.has_counts:
        _ngram_controls(live)
    else:
        button(live, "Use the n-gram model", "use-n-grams", lambda: live.change(other_model=None))


def _ngram_controls(live: LiveWorkspace) -> None:
    controls.order(live)
    controls.method(live)
    controls.parameters(live)
    controls.cutoff(live)
    controls.vocabulary_size(live)
    controls.tokenizer(live)
    with st.container(gap="xsmall"):
        st.caption("Presets set every option at once")
        for place, preset in enumerate(PRESETS):
            button(
                live,
                preset,
                f"preset-{place}",
                partial(_take_preset, live, preset),
                width="stretch",
            )
    with st.expander("More options"):
        controls.conventions(live)


def _take_preset(live: LiveWorkspace, name: str) -> None:
    live.take(edits.with_preset(live.workspace, name))
