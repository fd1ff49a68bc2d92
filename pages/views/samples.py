"""Sampling: its controls, the samples, and the same prompt at each order."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from lm_core import MaximumLikelihood, Model, analysis
from lm_core.analysis import NextStep
from lm_core.analysis.counts import at_each_order
from lm_core.base import formatting
from lm_core.base.formatting import counted, listed, order_name, percent
from lm_core.tokens import Subwords, Whitespace
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, control, controls_for
from pages.workspace import choices, edits
from pages.workspace.choices import Sampling

STOP_NOTES = {
    "end": "",
    "limit": "cut off at the length limit, so no end is scored",
    "no follower": "stopped: nothing can follow",
}
RETYPED = "pasted elsewhere, it would get other tokens and another score"
COLUMNS, SAMPLES_BY_ORDER = 4, 2
_NUMBERS = {
    "number": ("Samples", 1, choices.MAX_SAMPLES, "How many to draw."),
    "max_tokens": ("Length limit", 1, choices.MAX_LENGTH, "The most tokens to draw for each."),
    "seed": ("Seed", 0, choices.MAX_SEED, "The same seed gives the same samples."),
}


def controls(live: LiveWorkspace, whole_samples: bool = True) -> None:
    """A view that draws one token at a time has no use for the size of the samples."""
    option = controls_for(live, "sampling")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "The model continues these words."
        option(
            st.text_input, "Start with (prompt)", "prompt", max_chars=choices.MAX_PROMPT, help=hint
        )
        if live.has_counts and live.settings.order > 1:
            _longest_context(live)
        if whole_samples:
            draw_again(live)
    if live.sampling.prompt and live.has_counts and live.settings.order == 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info("At order 1 the model sees no earlier word, so it ignores your prompt.")
            button(live, "Use order 2", "use-order-2", partial(_use_order_two, live))
    if live.sampling.prompt.endswith(" ") and isinstance(live.model.tokenizer, Subwords):
        st.info(
            "Your prompt ends in a space. A subword holds the space before it, so after a lone "
            "one the model expects something rare. Delete it to get the next word."
        )
    with st.expander("How the text is drawn: temperature, top-k, top-p, seed", key="drawing"):
        _shaping(live)
        with st.container(horizontal=True):
            for field, (label, lowest, highest, hint) in _NUMBERS.items():
                if whole_samples or field == "seed":
                    limits = {"min_value": lowest, "max_value": highest}
                    option(st.number_input, label, field, help=hint, width=130, **limits)


def _longest_context(live: LiveWorkspace) -> None:
    control(
        live,
        st.toggle,
        "Use the longest context it has seen",
        "longest-context",
        edits.uses_longest_context(live.settings),
        lambda is_on: live.take(edits.with_longest_context(live.workspace, is_on)),
        help="As on Start. It reads better than smoothing does, but scores new text badly. "
        "This is interpolation with λ = 1, and sets the model on every page.",
    )


def _use_order_two(live: LiveWorkspace) -> None:
    live.workspace = edits.with_order_and_method(live.workspace, 2, live.settings.smoothing.name)


def draw_again(live: LiveWorkspace) -> None:
    def next_seed() -> None:
        live.change_sampling(seed=(live.sampling.seed + 1) % choices.MAX_SEED)

    button(live, "Draw again", "repeatable-draw", next_seed, type="primary")


def greedy(live: LiveWorkspace) -> None:
    option = controls_for(live, "sampling")
    option(st.toggle, "Always the likeliest (greedy)", "greedy", help="No chance is involved.")


def temperature(live: LiveWorkspace, disabled: bool = False) -> None:
    controls_for(live, "sampling")(
        st.slider,
        "Boldness (temperature)",
        "temperature",
        value=float(live.sampling.temperature),
        min_value=0.05,
        max_value=float(choices.MAX_TEMPERATURE),
        step=0.05,
        disabled=disabled,
        help="Below 1, likely tokens get likelier still. Above 1, rare ones gain.",
    )


def _shaping(live: LiveWorkspace) -> None:
    option, sampling = controls_for(live, "sampling"), live.sampling
    with st.container(horizontal=True, gap="medium"):
        temperature(live, disabled=sampling.greedy)
        control(
            live,
            st.number_input,
            "Only the likeliest (top-k)",
            "top-k",
            sampling.top_k or 0,
            lambda value: live.change_sampling(top_k=value or None),
            min_value=0,
            max_value=choices.MAX_TOP_K,
            disabled=sampling.greedy,
            help="Draw from this many tokens only. 0 keeps them all.",
        )
        control(
            live,
            st.slider,
            "Only the top share (top-p)",
            "top-p",
            float(sampling.top_p),
            lambda value: live.change_sampling(top_p=value),
            min_value=0.01,
            max_value=1.0,
            disabled=sampling.greedy,
            help="Draw from the fewest likeliest tokens that hold this share of the probability.",
        )
    with st.container(horizontal=True, gap="medium"):
        greedy(live)
        if live.workspace.recipe.learns:
            option(st.toggle, "Draw unknown tokens too", "unknown", help="They are shown as ⁇.")


def sample_cards(table: pd.DataFrame) -> list[str]:
    return [
        text.card(
            text.plain(sample) if tokens else "<em>Empty: the text ended at once.</em>",
            [
                f"Perplexity {formatting.number(perplexity)}",
                counted(tokens, "token") + (" and the end" if ended == "end" else ""),
                STOP_NOTES[ended],
                "" if retypes else RETYPED,
            ],
        )
        for sample, tokens, perplexity, ended, retypes in table.itertuples(index=False)
    ]


def samples(live: LiveWorkspace) -> pd.DataFrame:
    model, sampling = live.model, live.sampling
    place = st.empty()

    def show(texts: list[str]) -> None:
        with place:
            text.cards(text.card(text.plain(each), ["Writing…"]) for each in texts)

    table = sampling.table(model, None if live.has_counts else show)
    with place:
        text.cards(sample_cards(table))
    opening = model.vocabulary.opening(model.tokenize(sampling.prompt))
    step = analysis.next_step(model, opening, sampling.shaping, sampling.unknown, limit=0)
    if step.possible:
        notes = [_how_drawn(sampling), f"For the first token, {what_can_be_drawn(step)}"]
        if isinstance(model.tokenizer, Whitespace):
            notes.append("Tokens are split at spaces only, so punctuation stays on its word.")
        text.notes(notes)
    tables.download("samples", lambda: table.drop(columns="retypes"))
    return table


def _how_drawn(sampling: Sampling) -> str:
    shaping, among = sampling.shaping, "" if sampling.unknown else " known"
    if shaping.top_k == 1:
        return f"The likeliest{among} token is always taken, so every sample is the same."
    changes = reshaping(sampling)
    return f"Each{among} token is drawn by its probability{changes and f', reshaped by {changes}'}."


def reshaping(sampling: Sampling) -> str:
    """The options that are in force."""
    shaping = sampling.shaping
    in_force = {
        f"temperature {shaping.temperature:g}": shaping.temperature != 1,
        f"top-k {shaping.top_k}": shaping.top_k,
        f"top-p {shaping.top_p:g}": shaping.top_p != 1,
    }
    return listed([name for name, acts in in_force.items() if acts])


def what_can_be_drawn(step: NextStep) -> str:
    choices = f"the draw has {counted(step.possible, 'choice')}"
    if not step.left_out:
        return f"{choices}."
    return f"{choices}, which leaves out {percent(step.left_out)} of the model's probability."


def greedy_sample(live: LiveWorkspace) -> pd.DataFrame:
    model, sampling = live.model, replace(live.sampling, number=1, greedy=True)
    with st.container(border=True):
        st.write("When it always takes the likeliest token:")
        text.cards(sample_cards(table := sampling.table(model)))
    (sample,) = sampling.draw(model)
    return table.assign(repeats=len(set(sample.ids)) < len(sample.ids))


def models_by_order(live: LiveWorkspace, lowest_top: int, smoothed: bool) -> list[Model]:
    highest = max(live.settings.order, lowest_top)
    model = live.ngram_model if smoothed else live.ngram_model.with_smoothing(MaximumLikelihood())
    return at_each_order(model, highest, live.parts.development)


def by_order(live: LiveWorkspace) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        st.markdown("The first samples of this prompt and seed, at each order.", width="content")
        hint = "Smoothing often drops back to a shorter context, which hides what order does."
        plain = choice(live, st.toggle, "Without smoothing", "unsmoothed", help=hint)
    sampling = replace(live.sampling, number=min(live.sampling.number, SAMPLES_BY_ORDER))
    models = models_by_order(live, COLUMNS, smoothed=not plain)
    by_model = {model.order: sampling.table(model) for model in models}
    for order, table in by_model.items():
        if (order - 1) % COLUMNS == 0:
            columns = iter(st.columns(COLUMNS))
        with next(columns):
            st.subheader(order_name(order).capitalize(), anchor=False)
            text.cards(sample_cards(table))
    tables.download(
        "samples-by-order",
        lambda: pd.concat(by_model, names=["order"]).reset_index(0).drop(columns="retypes"),
    )
