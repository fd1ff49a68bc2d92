"""The Step by step tab generates one token at a time."""

import re
from functools import partial

import numpy as np
import streamlit as st

from lm_core.analysis.samples import draw_one, next_step
from lm_core.tokens import END, MARKER_LABELS, START, Subwords
from pages.generate import choices
from pages.generate.samples import decoding_options, what_can_be_drawn, writing_model
from pages.ui import bars, tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button

CANDIDATES = 8


def _drawn_so_far(live: LiveWorkspace) -> list[int]:
    """Return the ids sampled so far, or none if a link names tokens that this model lacks."""
    ids = [int(number) for number in re.findall("[0-9]{1,9}", live[choices.STEPS])]
    return ids if all(START < each < live.model.vocabulary.width for each in ids) else []


def _keep(live: LiveWorkspace, drawn: list[int]) -> None:
    live.choose(choices.STEPS, "".join(f"{token}-" for token in drawn))


def _pick(live: LiveWorkspace, token: int) -> None:
    if END not in (drawn := _drawn_so_far(live)):
        _keep(live, [*drawn, token])


def _draw(live: LiveWorkspace) -> None:
    model, sampling, drawn = writing_model(live), live.sampling, _drawn_so_far(live)
    opening = np.array([*model.vocabulary.opening(model.tokenize(sampling.prompt)), *drawn])
    # Counting the draws lets an undone token come out differently.
    live.choose(choices.DRAWS, live[choices.DRAWS] + 1)
    seed = sampling.seed << 32 | live[choices.DRAWS]
    token = draw_one(model, opening, sampling.sampling_params, sampling.unknown, seed)
    if token is not None:
        _pick(live, token)


def step_by_step(live: LiveWorkspace) -> None:
    model, sampling, drawn = writing_model(live), live.sampling, _drawn_so_far(live)
    prompt, ids = model.tokenize(sampling.prompt), np.array(drawn, int)
    pieces = model.pieces(sampling.prompt, ids)
    typed = prompt
    if not isinstance(model.tokenizer, Subwords):  # whose tokens can share a character
        spans = zip(*model.tokenizer.spans(pieces[0]), strict=True)
        typed = [pieces[0][start:end] for start, end in spans]
    shown = [
        MARKER_LABELS[START],
        *map(model.tokenizer.label, typed),
        *model.vocabulary.labels(ids).to_pylist(),
    ]
    text.cards([text.card(f"{text.chips(shown)}<div>{text.plain(''.join(pieces))}</div>", [])])
    opening = np.concatenate((model.vocabulary.opening(prompt), ids))
    step = next_step(model, opening, sampling.sampling_params, sampling.unknown, CANDIDATES)
    finished = drawn[-1:] == [END]

    is_stuck = finished or not step.possible
    with st.container(horizontal=True):
        draw = partial(_draw, live)
        button(live, "Sample a token", "repeatable-step", draw, type="primary", disabled=is_stuck)
        undo = partial(_keep, live, drawn[:-1])
        button(live, "Undo", "repeatable-undo", undo, disabled=not drawn)
        button(live, "Start again", "start-again", partial(_keep, live, []), disabled=not drawn)
    if is_stuck:
        st.info("The text has ended." if finished else "No token can follow this history.")
        return
    rows = bars.of_step(step)
    markup = bars.bars(rows, "greedy decoding" if sampling.greedy else decoding_options(sampling))
    bars.show(live, markup, {"take": partial(_pick, live)})
    st.caption(f"Click a bar to take its token. Here {what_can_be_drawn(step)}")
    tables.download("next-tokens", lambda: step.candidates.drop(columns="id"))
