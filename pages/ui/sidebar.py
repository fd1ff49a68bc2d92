"""The sidebar names the corpus and the model, and holds the controls that act on the open view."""

from enum import Flag, auto
from functools import partial

import streamlit as st

from pages.ui import kind_controls, text
from pages.ui import settings_controls as controls
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, fold
from pages.workspace import edits
from pages.workspace.source import title_of
from pages.workspace.state import PRESETS


class Acts(Flag):
    """Each flag names a group of settings that act on a view, for the sidebar to show."""

    NOTHING = 0
    TOKENS = auto()
    MARKERS = auto()
    CUTOFF = auto()
    SMOOTHING = auto()  # with V, which it spreads probability over
    ORDER = auto()
    MERGES = auto()  # even while the model has other tokens
    KIND = auto()  # then the other groups are those of the n-gram model only if that is in use
    NETWORK = auto()
    BRIEF = auto()  # the cut-off and the tokenizer are then folded away
    COUNTS = TOKENS | MARKERS
    ANY_ORDER = COUNTS | CUTOFF | SMOOTHING
    NGRAM = ANY_ORDER | ORDER
    MODEL = NGRAM | KIND
    MODEL_IN_BRIEF = MODEL | BRIEF


def offer(live: LiveWorkspace, acts: Acts) -> None:
    """Declare a view's settings. Call it beside the figures, as a phone gets its sliders there."""
    st.session_state["acts"] = acts
    if live.visit.is_narrow and (live.has_counts or Acts.KIND not in acts):
        with st.container(horizontal=True, key="sliders"):
            if Acts.ORDER in acts:
                controls.order(live)
            _tuning(live, acts)


def name_the_work(live: LiveWorkspace, with_model: bool = True) -> None:
    name = text.plain(
        title_of(live.source) if live.visit.is_paused else live.parts.train.name, limit=60
    )
    if not live.source.clean:
        name += " (not cleaned)"
    model = live.workspace.recipe.describe().replace(" · ", "\n") if with_model else ""
    st.html(f'<div class="lm-name"><strong>{name}</strong><br>{text.plain(model)}</div>')


def draw(live: LiveWorkspace) -> None:
    """Draw the view's settings or, if the page failed, all of them, as any may be the remedy."""
    offered = st.session_state.pop("acts", None)
    acts = Acts.MODEL if offered is None else offered
    name_the_work(live, Acts.MODEL in acts)
    settings(live, acts, with_sliders=offered is None or not live.visit.is_narrow)


def settings(live: LiveWorkspace, acts: Acts, with_sliders: bool = True) -> None:
    if Acts.KIND in acts:
        kind_controls.kind(live)
    if Acts.NETWORK in acts:
        kind_controls.network(live)
    if Acts.KIND in acts and not live.has_counts:
        kind_controls.options(live)
        return
    if Acts.ORDER in acts and with_sliders:
        controls.order(live)
    if Acts.SMOOTHING in acts:
        controls.method(live)
    if with_sliders:
        _tuning(live, acts)
    if Acts.TOKENS in acts:
        if Acts.BRIEF not in acts:
            controls.tokenizer(live)
        # Keyed, so that it stays open while sliders above it come and go.
        with fold(live, "More options and presets", key="more-options"):
            _conventions(live, acts)
            if not live.visit.is_printing:
                _presets(live)


def _presets(live: LiveWorkspace) -> None:
    with st.container(gap="xsmall"):
        st.caption("A preset sets every option at once.")
        for place, preset in enumerate(PRESETS):
            take = partial(_take_preset, live, preset)
            button(live, preset, f"preset-{place}", take, width="stretch")


def _tuning(live: LiveWorkspace, acts: Acts) -> None:
    if Acts.SMOOTHING in acts:
        controls.parameters(live)
    tokenizer = live.settings.unfitted_tokenizer
    if Acts.CUTOFF in acts and Acts.BRIEF not in acts and not tokenizer.is_closed:
        controls.cutoff(live)
    if Acts.MERGES in acts or (Acts.TOKENS in acts and tokenizer.has_merges):
        controls.merges(live)


def _conventions(live: LiveWorkspace, acts: Acts) -> None:
    has_unknown = Acts.SMOOTHING in acts and not live.settings.unfitted_tokenizer.is_closed
    if Acts.BRIEF in acts:
        controls.tokenizer(live)
        if has_unknown:
            controls.cutoff(live)
    controls.lowercase(live)
    if has_unknown:
        controls.vocabulary_size(live)
    if Acts.MARKERS in acts:
        controls.markers(live)
    if has_unknown:
        controls.rare(live)


def _take_preset(live: LiveWorkspace, name: str) -> None:
    live.take(edits.with_preset(live.workspace, name))
