"""These controls choose the kind of model, and the options of a network."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

import streamlit as st

from lm_core.models.neural import MAX_CONTEXT
from lm_core.tokens import TOKENIZERS
from pages.ui.live import LiveWorkspace
from pages.ui.settings_controls import CUTOFFS
from pages.ui.widgets import control, named, stepped
from pages.workspace import kinds

_WIDGETS: dict[type, Callable[..., Any]] = {
    bool: st.toggle,
    int: st.number_input,
    float: st.number_input,
    str: st.text_input,
}


def kind(live: LiveWorkspace) -> None:
    control(
        live,
        st.selectbox,
        "Model",
        "kind",
        live.workspace.recipe.menu_id,
        lambda new: live.take(kinds.with_kind(live.workspace, new)),
        **named({id_: recipe.menu_title for id_, recipe in kinds.menu(live.workspace).items()}),
        help="N-grams are counted in your corpus, and a network is trained on it. A pretrained "
        "model learnt from the web, and is downloaded only when you ask.",
    )


def options(live: LiveWorkspace) -> None:
    """Draw the options of the model in use. Unless it is a network, each field is one."""
    if kinds.network_in_use(live.workspace):
        network(live)
        return
    recipe = live.workspace.recipe
    for field in fields(recipe):
        value = getattr(recipe, field.name)
        if (widget := _WIDGETS.get(type(value))) and value != recipe.menu_id:
            looks = {"format": "%g"} if isinstance(value, float) else {}
            looks |= field.metadata  # such as a label, help, or a number's limits
            label = looks.pop("label", field.name.replace("_", " ").capitalize())
            change = partial(_change_field, live, recipe.kind, field.name)
            control(live, widget, label, f"{recipe.kind}-{field.name}", value, change, **looks)


def _change_field(live: LiveWorkspace, kind: str, name: str, value: object) -> None:
    if (recipe := live.workspace.recipe).kind == kind:  # another may have been chosen since
        live.change(other_model=recipe.from_plain(recipe.to_plain() | {name: value}))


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
    live: LiveWorkspace, widget: Callable[..., Any], label: str, field: str, **looks: Any
) -> None:
    def change(value: object) -> None:
        live.take(kinds.with_network_options(live.workspace, **{field: value}))

    value = getattr(kinds.network_of(live.workspace), field)
    control(live, widget, label, f"network-{field}", value, change, **looks)
