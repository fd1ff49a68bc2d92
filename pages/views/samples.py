"""Sampling: its controls, the samples, and the same prompt at each order."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from lm_core import MaximumLikelihood, Model
from lm_core.analysis import next_step
from lm_core.analysis.counts import at_each_order
from lm_core.base import formatting
from lm_core.base.formatting import counted, order_name
from lm_core.models import Shaping
from pages.ui import tables, text
from pages.ui.state import LiveWorkspace, progress
from pages.ui.widgets import control, controls_for, persistent
from pages.workspace import choices

STOP_NOTES = {
    "end": "",
    "limit": "cut off at the length limit",
    "no follower": "stopped: nothing can follow",
}
LOWEST_TOP_ORDER = 4


def controls(live: LiveWorkspace) -> None:
    option = controls_for(live, "sampling")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Each sample continues these words."
        option(
            st.text_input, "Start with (prompt)", "prompt", max_chars=choices.MAX_PROMPT, help=hint
        )
        for label, field, lowest, highest, hint in (
            ("Samples", "number", 1, choices.MAX_SAMPLES, "How many texts to draw."),
            (
                "Length limit",
                "max_tokens",
                1,
                choices.MAX_LENGTH,
                "The most tokens to draw for each.",
            ),
            ("Seed", "seed", 0, choices.MAX_SEED, "The same seed gives the same samples."),
        ):
            limits = {"min_value": lowest, "max_value": highest}
            option(st.number_input, label, field, help=hint, width=130, **limits)
        draw_again(live)
    with st.expander("How each token is drawn: temperature, top-k, top-p"):
        _shaping(live)


def draw_again(live: LiveWorkspace) -> None:
    next_seed = (live.sampling.seed + 1) % choices.MAX_SEED
    st.button("Draw again", type="primary", on_click=lambda: live.change_sampling(seed=next_seed))


def greedy(live: LiveWorkspace) -> None:
    option = controls_for(live, "sampling")
    option(st.toggle, "Always the likeliest (greedy)", "greedy", help="No chance is involved.")


def _shaping(live: LiveWorkspace) -> None:
    option, sampling = controls_for(live, "sampling"), live.sampling
    with st.container(horizontal=True, gap="medium"):
        control(
            st.slider,
            "Boldness (temperature)",
            live.key("temperature"),
            float(sampling.temperature),
            lambda value: live.change_sampling(temperature=value),
            min_value=0.05,
            max_value=float(choices.MAX_TEMPERATURE),
            step=0.05,
            disabled=sampling.greedy,
            help="Below 1, likely tokens get likelier still. Above 1, rare ones gain.",
        )
        control(
            st.number_input,
            "Only the likeliest (top-k)",
            live.key("top-k"),
            sampling.top_k or 0,
            lambda value: live.change_sampling(top_k=value or None),
            min_value=0,
            max_value=choices.MAX_TOP_K,
            disabled=sampling.greedy,
            help="Draw from this many tokens only. 0 keeps them all.",
        )
        control(
            st.slider,
            "Only the top share (top-p)",
            live.key("top-p"),
            float(sampling.top_p),
            lambda value: live.change_sampling(top_p=value),
            min_value=0.01,
            max_value=1.0,
            disabled=sampling.greedy,
            help="Draw from the fewest likeliest tokens that hold this share of the probability.",
        )
    with st.container(horizontal=True, gap="medium"):
        greedy(live)
        option(st.toggle, "Draw unknown tokens too", "unknown", help="They are shown as ⁇.")


def sample_cards(table: pd.DataFrame) -> list[str]:
    return [
        text.card(
            text.plain(sample) if tokens else "<em>Empty: the text ended at once.</em>",
            [
                f"Perplexity {formatting.number(perplexity)}",
                counted(tokens, "token"),
                STOP_NOTES[ended],
            ],
        )
        for sample, tokens, perplexity, ended in table.itertuples(index=False)
    ]


def samples(live: LiveWorkspace) -> None:
    model, sampling = live.model, live.sampling
    with st.spinner("Drawing…"):
        table = sampling.table(model)
    text.cards(sample_cards(table))
    if not sampling.unknown:
        opening = model.vocabulary.opening(model.tokenize(sampling.prompt))
        left_out = next_step(model, opening, Shaping(), unknown=False, limit=0).left_out
        st.caption(
            "Each token is drawn by its probability, from the known tokens. For the first, that "
            f"leaves out {formatting.percent(left_out)} of the probability."
        )
    tables.download("samples", lambda: table)


def models_by_order(live: LiveWorkspace, smoothed: bool) -> list[Model]:
    highest = max(live.settings.order, LOWEST_TOP_ORDER)
    model = live.ngram_model if smoothed else live.ngram_model.with_smoothing(MaximumLikelihood())
    with progress("Counting…") as report:
        return at_each_order(model, highest, live.parts.development, report)


def by_order(live: LiveWorkspace) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        st.markdown("The same prompt and seed, with more and more context.", width="content")
        hint = "Smoothing often drops back to a shorter context, which hides what order does."
        plain = st.toggle("Without smoothing", help=hint, **persistent(live, "unsmoothed"))
    sampling = replace(live.sampling, number=min(live.sampling.number, 2))
    models = models_by_order(live, smoothed=not plain)
    by_model = {model.order: sampling.table(model) for model in models}
    for order, table in by_model.items():
        if (order - 1) % LOWEST_TOP_ORDER == 0:
            columns = iter(st.columns(LOWEST_TOP_ORDER))
        with next(columns):
            st.subheader(order_name(order).capitalize(), anchor=False)
            text.cards(sample_cards(table))
    tables.download("samples-by-order", lambda: pd.concat(by_model, names=["order"]).reset_index(0))
