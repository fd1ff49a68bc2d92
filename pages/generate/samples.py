"""The Samples tab generates whole texts, under decoding options that the other tabs share."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from lm_core import Interpolation, LanguageModel
from lm_core.analysis.samples import NextStep, next_step, sample_table
from lm_core.base import formatting
from lm_core.base.formatting import counted, listed, percent
from lm_core.tokens import Subwords, Whitespace
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, choice, control, controls_for, fold
from pages.ui.word_order import offer_trigram
from pages.workspace import state
from pages.workspace.choices import UNSMOOTHED
from pages.workspace.state import Sampling

STOP_NOTES = {
    "end": "",
    "limit": "cut off at the length limit, so no end is scored",
    "no follower": "stopped: nothing can follow",
}
RETYPED = "pasted elsewhere, it would get other tokens and another score"
NO_SMOOTHING = Interpolation(1)  # unlike maximum likelihood, it backs off from an unseen prompt
SCORED_WITH_SMOOTHING = "With “No smoothing” on, your smoothing changes only the perplexities."
_NUMBERS = {
    "number": ("Samples", 1, state.MAX_SAMPLES, "How many to draw."),
    "max_tokens": ("Length limit", 1, state.MAX_LENGTH, "The most tokens to draw for each."),
    "seed": ("Seed", 0, state.MAX_SEED, "The same seed gives the same samples."),
}


def controls(live: LiveWorkspace, whole_samples: bool = True, by_order: bool = False) -> None:
    """Draw the prompt and decoding options, with sample count and length if `whole_samples`."""
    option = controls_for(live, "sampling")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        box = {"max_chars": state.MAX_PROMPT, "help": "The model continues these words."}
        option(st.text_input, "Prompt", "prompt", **box)
        if by_order or (live.has_counts and live.settings.order > 1):
            no_smoothing(live)
        if whole_samples:
            generate(live)
    if live.sampling.prompt.endswith(" ") and isinstance(live.model.tokenizer, Subwords):
        st.info(
            "Your prompt ends in a space. A subword holds the space before it, so after a lone "
            "one the model expects something rare. Delete it to get the next word."
        )
    with fold(live, "Decoding: temperature, top-k, top-p", key="drawing"):
        _decoding_controls(live)
        with st.container(horizontal=True):
            for field, (label, lowest, highest, hint) in _NUMBERS.items():
                if whole_samples or field == "seed":
                    limits = {"min_value": lowest, "max_value": highest}
                    option(st.number_input, label, field, help=hint, width=130, **limits)
    if not by_order:
        result = "and so your prompt" if live.sampling.prompt else "so its text is a jumble"
        offer_trigram(live, result)


def no_smoothing(live: LiveWorkspace) -> None:
    hint = (
        "Draws only what followed the longest context that the model has seen, as on Start. "
        "That reads better, and copies more. The other pages keep your smoothing."
    )
    choice(live, st.toggle, "No smoothing", UNSMOOTHED, help=hint)


def writing_model(live: LiveWorkspace) -> LanguageModel:
    """Return the model that tokens are drawn from."""
    if live.workspace.generates_unsmoothed:
        return live.ngram_model.with_smoothing(NO_SMOOTHING)
    return live.model


def generate(live: LiveWorkspace) -> None:
    def next_seed() -> None:
        live.change_sampling(seed=(live.sampling.seed + 1) % state.MAX_SEED)

    button(live, "Generate", "repeatable-draw", next_seed, type="primary")


def greedy(live: LiveWorkspace) -> None:
    option = controls_for(live, "sampling")
    option(st.toggle, "Greedy decoding", "greedy", help="Always takes the likeliest token.")


def temperature(live: LiveWorkspace, disabled: bool = False) -> None:
    controls_for(live, "sampling")(
        st.slider,
        "Temperature",
        "temperature",
        value=float(live.sampling.temperature),
        min_value=0.05,
        max_value=float(state.MAX_TEMPERATURE),
        step=0.05,
        disabled=disabled,
        help="Below 1, likely tokens get likelier still. Above 1, rare ones gain.",
    )


def _decoding_controls(live: LiveWorkspace) -> None:
    option, sampling = controls_for(live, "sampling"), live.sampling
    with st.container(horizontal=True, gap="medium"):
        temperature(live, disabled=sampling.greedy)
        control(
            live,
            st.number_input,
            "Top-k",
            "top-k",
            sampling.top_k or 0,
            lambda value: live.change_sampling(top_k=value or None),
            min_value=0,
            max_value=state.MAX_TOP_K,
            disabled=sampling.greedy,
            help="Draw only from this many of the likeliest tokens. 0 keeps them all.",
        )
        control(
            live,
            st.slider,
            "Top-p",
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


def _cards(table: pd.DataFrame) -> list[str]:
    return [
        text.card(
            text.plain(sample) if tokens else "<em>Empty: the text ended at once.</em>",
            [
                f"Perplexity {formatting.number(perplexity)}",
                counted(tokens, "token"),
                STOP_NOTES[ended],
                "" if retypes else RETYPED,
            ],
        )
        for sample, tokens, perplexity, ended, retypes in table.itertuples(index=False)
    ]


def samples(live: LiveWorkspace) -> pd.DataFrame:
    model, sampling = writing_model(live), live.sampling
    place = st.empty()

    def show(texts: list[str]) -> None:
        with place:
            text.cards(text.card(text.plain(each), ["Writing…"]) for each in texts)

    drawn = sampling.draw(model, None if live.has_counts else show)
    table = sample_table(live.model, drawn)
    with place:
        text.cards(_cards(table))
    opening = model.vocabulary.opening(model.tokenize(sampling.prompt))
    step = next_step(model, opening, sampling.sampling_params, sampling.unknown, limit=0)
    if step.possible:
        notes = [_how_drawn(sampling), f"At the first step, {what_can_be_drawn(step)}"]
        if live.workspace.generates_unsmoothed:
            notes.append(SCORED_WITH_SMOOTHING)
        if isinstance(model.tokenizer, Whitespace):
            notes.append("Tokens are split at spaces only, so punctuation stays on its word.")
        text.notes(notes)
    tables.download("samples", lambda: table.drop(columns="retypes"))
    return table


def _how_drawn(sampling: Sampling) -> str:
    sampling_params, among = sampling.sampling_params, "" if sampling.unknown else " known"
    if sampling_params.top_k == 1:
        return f"The likeliest{among} token is always taken, so every sample is the same."
    changes = decoding_options(sampling)
    return f"Each{among} token is drawn by its probability{changes and f', reshaped by {changes}'}."


def decoding_options(sampling: Sampling) -> str:
    """Return a phrase that lists the temperature, top-k and top-p, where they are in force."""
    sampling_params = sampling.sampling_params
    in_force = {
        f"temperature {sampling_params.temperature:g}": sampling_params.temperature != 1,
        f"top-k {sampling_params.top_k}": sampling_params.top_k,
        f"top-p {sampling_params.top_p:g}": sampling_params.top_p != 1,
    }
    return listed([name for name, acts in in_force.items() if acts])


def what_can_be_drawn(step: NextStep) -> str:
    possible = f"{counted(step.possible, 'token')} can be drawn"
    if not step.left_out:
        return f"{possible}."
    return f"{possible}, which leaves out {percent(step.left_out)} of the model's probability."


def greedy_sample(live: LiveWorkspace) -> pd.DataFrame:
    model, sampling = live.model, replace(live.sampling, number=1, greedy=True)
    with st.container(border=True):
        st.write("When it always takes the likeliest token:")
        (sample,) = sampling.draw(model)
        text.cards(_cards(table := sample_table(model, [sample])))
    return table.assign(repeats=len(set(sample.ids)) < len(sample.ids))
