"""The controls of a model's settings. The sidebar shows them all, and a lesson a few."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from lm_core import AbsoluteDiscounting, AddK, Interpolation, SettingsError
from lm_core.analysis.counts.trials import with_new_lambdas
from lm_core.models.ngram.settings import (
    MARKERS,
    MAX_NUMBER,
    MAX_ORDER,
    RARE,
    default_smoothing,
    order_name,
)
from lm_core.models.ngram.smoothing import METHODS
from pages.ui.state import LiveWorkspace, progress
from pages.ui.widgets import control, controls_for

TOKENIZERS = {
    "words": "Words and punctuation",
    "whitespace": "Split at spaces",
    "characters": "Characters",
}
MARKER_NAMES = {"end": "End marker", "both": "Start and end markers", "none": "No markers"}
RARE_NAMES = {"drop": "Drop them", "pool": "Pool them as ⟨unk⟩"}
SIZES = {"auto": "Automatic", "open": "K + 1", "closed": "K (no unknown tokens)", "own": "A number"}
CUTOFFS = (*range(11), 15, 20, 30, 50, 100, 200, 500, 1000, 10**4, 10**5, 10**6)
K_VALUES = (*(float(f"{digit}e{power}") for power in range(-6, 1) for digit in (1, 2, 5)), 10.0)


def tokenizer(live: LiveWorkspace) -> None:
    def change(name: str) -> None:
        if live.settings.tokenizer == "characters":  # whose preset turns cleaning off
            live.change_source(clean=True)
        live.change_settings(tokenizer=name)

    control(
        st.selectbox,
        "Tokens",
        live.key("tokenizer"),
        live.settings.tokenizer,
        change,
        options=TOKENIZERS,
        format_func=TOKENIZERS.get,
        help="How a text is cut up. Split at spaces only if the text is already tokenised.",
    )


def order(live: LiveWorkspace) -> None:
    def change(new_order: int) -> None:
        before = live.settings
        if isinstance(before.smoothing, Interpolation) and new_order > before.order:
            _add_best_lambdas(live, new_order, before.parameters)
        else:
            live.change_settings(order=new_order)

    control(
        st.slider,
        "Tokens at a time (order)",
        live.key("order"),
        live.settings.order,
        change,
        min_value=1,
        max_value=MAX_ORDER,
        help="Order 1 ignores context. Order 3 predicts each token from the two before it.",
    )


def method(live: LiveWorkspace) -> None:
    def change(name: str) -> None:
        if name != Interpolation.name:
            live.change_settings(smoothing=METHODS[name]())
            return
        _add_best_lambdas(live, live.settings.order, default_smoothing(1).parameters)

    control(
        st.selectbox,
        "Room for the unseen (smoothing)",
        live.key("method"),
        live.settings.smoothing.name,
        change,
        options=METHODS,
        format_func=lambda name: METHODS[name].title,
        help="How probability is moved from what training saw to what it did not.",
    )


def _add_best_lambdas(live: LiveWorkspace, order: int, kept: tuple[float, ...]) -> None:
    """Start each further order at its best λ: at 0.95, more context would make the model worse."""
    settings = live.settings.changed(order=order, smoothing=Interpolation(kept).at_order(order))
    # The workspace changes last, so that a count which a click interrupts can be started again.
    with suppress(SettingsError), progress("Counting…") as report:  # the page says what is wrong
        model = replace(live.workspace, settings=settings).model(report)
        settings = with_new_lambdas(model, kept, live.parts.development).settings
    live.change(settings=settings)


def set_parameter(live: LiveWorkspace, which: int, value: float) -> None:
    live.change(settings=live.settings.with_parameter(which, value))
    live.tuned = which


def parameter_name(live: LiveWorkspace, which: int) -> str:
    settings = live.settings
    if isinstance(settings.smoothing, AddK):
        return "Added to every count (k)"
    if isinstance(settings.smoothing, AbsoluteDiscounting):
        return "Taken from every count (d)"
    if settings.order == 1:
        return "Trust in the counts (λ)"
    return f"Trust in {order_name(which + 1)}s (λ{chr(0x2081 + which) if which < 9 else '₁₀'})"


def parameters(live: LiveWorkspace) -> None:
    """Only the parameters that the chosen method has."""
    smoothing = live.settings.smoothing
    for which, value in enumerate(live.settings.parameters):
        widget: Callable[..., object] = partial(st.slider, max_value=1.0, step=0.01)
        if isinstance(smoothing, AddK):
            values = sorted({*K_VALUES, value})
            widget = partial(st.select_slider, options=values, format_func="{:g}".format)
            hint = "Every n-gram, seen or not, is counted k more times. Add-one is k = 1."
        elif isinstance(smoothing, AbsoluteDiscounting):
            widget = partial(widget, min_value=min(0.01, float(value)))
            hint = "Each seen n-gram gives up d of its count to the next lower order."
        else:
            widget = partial(widget, min_value=0.0)
            hint = "The weight of these counts. The rest goes to the order below, and last to 1/N."
        key, change = live.key(f"{smoothing.name}-{which}"), partial(set_parameter, live, which)
        control(widget, parameter_name(live, which), key, float(value), change, help=hint)


def cutoff(live: LiveWorkspace) -> None:
    controls_for(live, "settings")(
        st.select_slider,
        "Ignore rare tokens (cut-off)",
        "cutoff",
        options=sorted({*CUTOFFS, live.settings.cutoff}),
        format_func="{:,}".format,
        help="A token is known only if its training count is greater than this.",
    )


def vocabulary_size(live: LiveWorkspace) -> None:
    size = live.settings.vocab_size
    sizes = {"auto": "auto", "open": None, "closed": "closed", "own": 10**6}
    control(
        st.selectbox,
        "Vocabulary size (N)",
        live.key("size-rule"),
        "own" if isinstance(size, int) else size or "open",
        lambda rule: live.change_settings(vocab_size=sizes[rule]),
        options=SIZES,
        format_func=SIZES.get,
        help="How many tokens exist, known (K) and unknown. Automatic is one more than all "
        "tokens of the training text, and stays fixed when the cut-off moves.",
    )
    if isinstance(size, int):
        controls_for(live, "settings")(
            st.number_input,
            "N",
            "vocab_size",
            min_value=1,
            max_value=MAX_NUMBER,
            step=1000,
            label_visibility="collapsed",
        )


def conventions(live: LiveWorkspace) -> None:
    setting = controls_for(live, "settings")
    setting(st.toggle, "Ignore letter case", "lowercase", help="Count “The” and “the” as one.")
    setting(
        st.selectbox,
        "What is scored besides tokens",
        "markers",
        options=MARKERS,
        format_func=MARKER_NAMES.get,
        help="The end marker ⟨/s⟩ lets a model learn when a text stops.",
    )
    setting(
        st.selectbox,
        "Tokens below the cut-off",
        "rare",
        options=RARE,
        format_func=RARE_NAMES.get,
        help="Dropped tokens are not counted. Pooled ones are counted together, and all unknown "
        "tokens share that count.",
    )
