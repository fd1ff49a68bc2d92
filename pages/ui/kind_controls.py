"""Choosing the kind of model, and the options of a network."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lm_core.models.neural import MAX_CONTEXT
from lm_core.tokens import TOKENIZERS
from pages.ui.live import LiveWorkspace
from pages.ui.settings_controls import CUTOFFS
from pages.ui.widgets import control, named, stepped
from pages.workspace import kinds


def kind(live: LiveWorkspace) -> None:
    chosen = kinds.kind_of(live.workspace)
    titles = kinds.titles()
    control(
        live,
        st.selectbox,
        "Model",
        "kind",
        chosen,
        lambda new: live.take(kinds.with_kind(live.workspace, new)),
        **named(
            titles if chosen in titles else titles | {chosen: live.workspace.recipe.describe()}
        ),
        help="N-grams are counted in your corpus, and a network is trained on it. A pretrained "
        "model learnt from the web, and is downloaded only when you ask.",
    )


def network_context(live: LiveWorkspace) -> None:
    hint = "How many earlier tokens the network sees. It trains again when this changes."
    limits = {"min_value": 1, "max_value": MAX_CONTEXT}
    _option(live, st.slider, "Context length", "context", help=hint, **limits)


def network(live: LiveWorkspace) -> None:
    recipe = kinds.network_of(live.workspace)
    network_context(live)
    if not TOKENIZERS[recipe.tokenizer].is_closed:
        steps = stepped(CUTOFFS, recipe.cutoff)
        hint = "Tokens that occur no more often than this share one embedding, as ⟨unk⟩."
        _option(live, st.select_slider, "Cut-off", "cutoff", help=hint, **steps)

    def change_tokens(name: str) -> None:
        live.take(kinds.with_network(live.workspace, kinds.suited_network(live.workspace, name)))

    titles = named({name: each.title for name, each in TOKENIZERS.items()})
    control(
        live, st.selectbox, "Tokenizer", "network-tokens", recipe.tokenizer, change_tokens, **titles
    )


def _option(
    live: LiveWorkspace, widget: Callable[..., Any], label: str, field: str, **options: Any
) -> None:
    def change(value: object) -> None:
        live.take(kinds.with_network_options(live.workspace, **{field: value}))

    value = getattr(kinds.network_of(live.workspace), field)
    control(live, widget, label, f"network-{field}", value, change, **options)
