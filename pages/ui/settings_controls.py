"""The controls of a model's settings. The sidebar shows them all, and a lesson a few."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from lm_core import SettingsError
from lm_core.analysis.counts import with_best_after
from lm_core.base import MAX_NUMBER
from lm_core.models.ngram import MAX_ORDER, METHODS, RARE, Parameter, Smoothing
from lm_core.tokens import MARKERS, TOKENIZERS
from pages.ui.state import LiveWorkspace, progress
from pages.ui.widgets import control, controls_for

MARKER_NAMES = {"end": "End marker", "both": "Start and end markers", "none": "No markers"}
RARE_NAMES = {"drop": "Drop them", "pool": "Pool them as ⟨unk⟩"}
SIZES = {"auto": "Automatic", "open": "K + 1", "closed": "K (no unknown tokens)", "own": "A number"}
LOG_STEPS = [float(f"{digit}e{power}") for power in range(-15, 16) for digit in (1, 2, 5)]
CUTOFFS = (*range(11), 15, 20, 30, 50, 100, 200, 500, 1000, 10**4, 10**5, 10**6)


def tokenizer(live: LiveWorkspace) -> None:
    def change(name: str) -> None:
        if live.settings.unfitted_tokenizer.keeps_spaces:  # its preset turns cleaning off
            live.change_source(clean=True)
        live.change_settings(tokenizer=name)

    control(
        st.selectbox,
        "Tokens",
        live.key("tokenizer"),
        live.settings.tokenizer,
        change,
        options=TOKENIZERS,
        format_func=lambda name: TOKENIZERS[name].title,
        help="How a text is cut up. Split at spaces only if the text is already tokenised.",
    )


def order(live: LiveWorkspace) -> None:
    def change(new_order: int) -> None:
        before = live.settings
        if new_order > before.order:
            _extend(live, before.smoothing, before.order, new_order)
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
    control(
        st.selectbox,
        "Room for the unseen (smoothing)",
        live.key("method"),
        live.settings.smoothing.name,
        lambda name: _extend(live, METHODS[name](), 1, live.settings.order),
        options=METHODS,
        format_func=lambda name: METHODS[name].title,
        help="How probability is moved from what training saw to what it did not. "
        f"This method's source: {live.settings.smoothing.source}.",
    )


def _extend(live: LiveWorkspace, smoothing: Smoothing, order: int, higher: int) -> None:
    """Start each further order at its best value: at λ = 0.95, more context would only hurt."""
    extended = smoothing.per_order(order).at_order(higher)
    settings = live.settings.changed(order=higher, smoothing=extended)
    if (kept := len(smoothing.values(order))) < len(settings.values):
        # The workspace changes last, so that a count which a click interrupts can start again.
        with (
            suppress(SettingsError),
            progress("Counting…") as report,
        ):  # the page says what is wrong
            model = settings.build(live.parts.train, report)
            settings = with_best_after(model, kept, live.parts.development).settings
    live.change(settings=settings)


def set_parameter(live: LiveWorkspace, which: int, value: float) -> None:
    live.change(settings=live.settings.with_value(which, value))
    live.tuned = which


def parameters(live: LiveWorkspace) -> None:
    """A slider for each parameter that the chosen method declares."""
    settings = live.settings
    for which, parameter in enumerate(settings.parameters):
        value, key = float(settings.values[which]), live.key(f"{settings.smoothing.name}-{which}")
        change = partial(_slide, live, parameter, which)
        control(_slider(parameter, value), parameter.label, key, value, change, help=parameter.help)


def _slide(live: LiveWorkspace, parameter: Parameter, which: int, value: float) -> None:
    # The slider may be left over from a method or an order that was changed a moment ago.
    if parameter in live.settings.parameters:
        set_parameter(live, which, value)


def _slider(parameter: Parameter, value: float) -> Callable[..., object]:
    if parameter.logarithmic:
        steps = [step for step in LOG_STEPS if min(parameter.grid) <= step <= max(parameter.grid)]
        return partial(st.select_slider, options=sorted({*steps, value}), format_func="{:g}".format)
    low, high = parameter.allowed
    lowest = min(math.ceil(low * 100) / 100, value)
    return partial(st.slider, min_value=lowest, max_value=float(high), step=0.01)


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
        help="How many tokens exist, known (K) and unknown. Automatic is one more than K "
        "would be with no cut-off, so it stays fixed when the cut-off moves.",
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
        options=list(MARKERS),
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
