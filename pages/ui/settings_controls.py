"""Each of a model's settings has a control. The sidebar and each lesson show some of them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from lm_core.base import MAX_NUMBER
from lm_core.models.ngram import MAX_ORDER, METHODS, Parameter
from lm_core.tokens import MAX_MERGES, TOKENIZERS, VocabSize
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import control, controls_for, named, stepped
from pages.workspace import edits
from pages.workspace.choices import PARAMETER

MARKER_NAMES = {"end": "End marker", "both": "Start and end markers", "none": "No markers"}
RARE_NAMES = {"drop": "Drop them", "pool": "Pool them as ⟨unk⟩"}
SIZES = {
    "auto": "Automatic",
    "open": "Known tokens + 1",
    "closed": "Known tokens only",
    "own": "A number",
}
LOG_STEPS = [float(f"{digit}e{power}") for power in range(-15, 16) for digit in (1, 2, 5)]
CUTOFFS = (*range(11), 15, 20, 30, 50, 100, 200, 500, 1000, 10**4, 10**5, 10**6)
MERGES = (0, 10, 20, 50, 100, 250, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, MAX_MERGES)


def tokenizer(live: LiveWorkspace) -> None:
    control(
        live,
        st.selectbox,
        "Tokenizer",
        "tokenizer",
        live.settings.tokenizer,
        lambda name: live.take(edits.with_tokenizer(live.workspace, name)),
        **named({name: each.title for name, each in TOKENIZERS.items()}),
        help="How a text is cut up. Split at spaces only if the text is already tokenised.",
    )


def order(live: LiveWorkspace) -> None:
    control(
        live,
        st.slider,
        "N-gram order",
        "order",
        live.settings.order,
        lambda chosen: _change_model(live, chosen, live.settings.smoothing.name),
        min_value=1,
        max_value=MAX_ORDER,
        help="How many tokens in a row are counted. The context is one token shorter: order 1 "
        "ignores it, and order 3 predicts each token from the two before it.",
    )


def method(live: LiveWorkspace) -> None:
    control(
        live,
        st.selectbox,
        "Smoothing",
        "method",
        live.settings.smoothing.name,
        lambda name: _change_model(live, live.settings.order, name),
        **named({name: each.title for name, each in METHODS.items()}),
        help="How probability is moved from what training saw to what it did not. "
        f"This method's source: {live.settings.smoothing.source}.",
    )


def _change_model(live: LiveWorkspace, order: int, method: str) -> None:
    live.workspace = edits.with_order_and_method(live.workspace, order, method)


def set_parameter(live: LiveWorkspace, which: int, value: float) -> None:
    live.change(settings=live.settings.with_value(which, value))
    if len(live.settings.values) > 1:
        live.choose(PARAMETER, which + 1)


def parameters(live: LiveWorkspace) -> None:
    """Draw a slider for each parameter that the chosen smoothing method declares."""
    settings = live.settings
    for which, parameter in enumerate(settings.parameters):
        value, name = float(settings.values[which]), f"{settings.smoothing.name}-{which}"
        widget, options = _slider(parameter, value)
        change = partial(_slide, live, parameter, which)
        control(live, widget, parameter.label, name, value, change, help=parameter.help, **options)


def _slide(live: LiveWorkspace, parameter: Parameter, which: int, value: float) -> None:
    # The slider may be left over from a method or an order that was changed a moment ago.
    if parameter in live.settings.parameters:
        set_parameter(live, which, value)


def _slider(parameter: Parameter, value: float) -> tuple[Callable[..., Any], dict[str, Any]]:
    if parameter.logarithmic:
        steps = [step for step in LOG_STEPS if min(parameter.grid) <= step <= max(parameter.grid)]
        return st.select_slider, {"options": sorted({*steps, value}), "format_func": "{:g}".format}
    low, high = parameter.allowed
    lowest = min(math.ceil(low * 100) / 100, value)
    return st.slider, {"min_value": lowest, "max_value": float(high), "step": 0.01}


def cutoff(live: LiveWorkspace) -> None:
    controls_for(live, "settings")(
        st.select_slider,
        "Cut-off",
        "cutoff",
        **stepped(CUTOFFS, live.settings.cutoff),
        help="Ignores rare tokens. A token is known only if its training count is above this.",
    )


def merges(live: LiveWorkspace) -> None:
    controls_for(live, "settings")(
        st.select_slider,
        "BPE merges",
        "merges",
        **stepped(MERGES, live.settings.merges),
        help="How many subwords to learn. Each merge joins the commonest pair of tokens into one. "
        "With 0, tokens are bytes.",
    )


def vocabulary_size(live: LiveWorkspace) -> None:
    size = live.settings.vocab_size
    sizes: dict[str, VocabSize] = {"auto": "auto", "open": None, "closed": "closed"}
    sizes["own"] = live.workspace.set_aside.vocab_size
    control(
        live,
        st.selectbox,
        "Vocabulary size V",
        "size-rule",
        "own" if isinstance(size, int) else size or "open",
        lambda rule: live.take(edits.with_vocab_size(live.workspace, sizes[rule])),
        **named(SIZES),
        help="How many different tokens exist, known and unknown. Automatic is one more than are "
        "known with no cut-off, so it stays fixed when the cut-off moves.",
    )
    if isinstance(size, int):
        controls_for(live, "settings")(
            st.number_input,
            "V",
            "vocab_size",
            min_value=1,
            max_value=MAX_NUMBER,
            step=1000,
        )


def lowercase(live: LiveWorkspace) -> None:
    setting = controls_for(live, "settings")
    setting(st.toggle, "Lowercase", "lowercase", help="Count “The” and “the” as one.")


def markers(live: LiveWorkspace) -> None:
    controls_for(live, "settings")(
        st.selectbox,
        "Sentence markers",
        "markers",
        **named(MARKER_NAMES),
        help="What is scored besides the tokens. The end marker ⟨/s⟩ teaches when a text stops.",
    )


def rare(live: LiveWorkspace) -> None:
    controls_for(live, "settings")(
        st.selectbox,
        "Rare tokens",
        "rare",
        **named(RARE_NAMES),
        help="Those that the cut-off removes. Dropped ones are not counted. Pooled ones are "
        "counted together, and all unknown tokens share that count.",
    )
