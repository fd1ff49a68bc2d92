"""Generating one token at a time."""

import numpy as np
import streamlit as st

from lm_core.analysis import draw_one, next_step
from lm_core.tokens import END, MARKER_LABELS, START
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace
from pages.views.samples import what_can_be_drawn

CANDIDATES = 10


def _drawn_so_far(live: LiveWorkspace) -> list[int]:
    """The visitor's tokens, forgotten when their ids would mean something else."""
    basis = (
        live.parts.train.cache_key,
        live.model.tokenizer,
        live.model.vocabulary.width,
        live.sampling.prompt,
    )
    key = live.key("steps")
    if st.session_state.get(key, (None,))[0] != basis:
        st.session_state[key] = basis, []
    drawn: list[int] = st.session_state[key][1]
    return drawn


def step_by_step(live: LiveWorkspace) -> None:
    model, sampling, drawn = live.model, live.sampling, _drawn_so_far(live)
    prompt, ids = model.tokenize(sampling.prompt), np.array(drawn, int)
    shown = [
        MARKER_LABELS[START],
        *map(model.tokenizer.label, prompt),
        *model.vocabulary.labels(ids).to_pylist(),
    ]
    text.cards([text.card(text.chips(shown), [])])
    opening = np.concatenate((model.vocabulary.opening(prompt), ids))
    step = next_step(model, opening, sampling.shaping, sampling.unknown, CANDIDATES)
    finished = drawn[-1:] == [END]

    def draw() -> None:
        # Counting the presses lets an undone token come out differently.
        presses = st.session_state["presses"] = st.session_state.get("presses", 0) + 1
        seed = sampling.seed << 32 | presses
        drawn.append(draw_one(live.model, opening, sampling.shaping, sampling.unknown, seed))

    def undo() -> None:
        del drawn[-1:]

    left, right = st.columns([2, 3], gap="medium")
    with left.container(horizontal=True):
        st.button("Draw a token", on_click=draw, disabled=finished or not step.possible)
        st.button("Undo", on_click=undo, disabled=not drawn)
        st.button("Start again", on_click=drawn.clear, disabled=not drawn)
    if finished or not step.possible:
        left.info("The text has ended." if finished else "No token can follow this history.")
        return
    left.caption("Or pick one by hand")
    with left.container(horizontal=True, gap="xsmall"):
        for place, (token, token_id) in enumerate(step.candidates[["token", "id"]].to_numpy()):
            key = live.key(f"pick-{place}")
            st.button(text.code(token[:40]), key, on_click=drawn.append, args=(token_id,))
    left.caption(f"Here {what_can_be_drawn(step)}")
    with right:
        series = {"probability": "The model's", "chance": "Chance of being drawn"}
        alt = "The likeliest next tokens, with their chance of being drawn"
        charts.bars(step.candidates, "token", series, Axis("Probability", format="~%"), alt)
        tables.download("next-tokens", lambda: step.candidates.drop(columns="id"))
