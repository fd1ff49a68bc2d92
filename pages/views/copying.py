"""How much of a sample is copied from the training text."""

import html
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from lm_core.analysis import counts
from lm_core.analysis.counts import Copying, MarkedSample
from lm_core.base.formatting import percent
from lm_core.models import Sample
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.views.samples import STOP_NOTES, models_by_order
from pages.views.sweeps import LOWEST_TOP_ORDER
from pages.workspace.choices import Sampling
from pages.workspace.view_choices import LONGEST_RUN

SAMPLES_PER_ORDER, SOURCES_IN_SIGHT = 30, 3


def copying(live: LiveWorkspace) -> Copying:
    model, sampling = live.ngram_model, live.sampling
    left, right = st.columns([5, 4], gap="medium")
    with right:
        shortest = choice(
            live,
            st.slider,
            "Shortest run that counts as a copy",
            "shortest_run",
            value=max(live.views.shortest_run or counts.usual_shortest(model), 2),
            min_value=2,
            max_value=LONGEST_RUN,
            format="%d tokens",
        )
    with left:
        prompt = " Your prompt is in italics, and not part of the share." if sampling.prompt else ""
        st.write(
            f"Marked: runs of {shortest} tokens or more that stand word for word in the training "
            f"text, and shorter samples that are a whole {model.training.unit} of it.{prompt}"
        )
        marked = counts.mark_copies(model, drawn_samples := sampling.draw(model), shortest)
        text.cards(map(partial(_card, model.training.unit), marked, drawn_samples, strict=True))
    with right, st.spinner("Sampling at each order…"):
        many = Sampling(SAMPLES_PER_ORDER, sampling.seed)
        models = [
            m for smooth in (True, False) for m in models_by_order(live, LOWEST_TOP_ORDER, smooth)
        ]
        drawn = [[sample.ids for sample in many.draw(each)] for each in models]
        smoothed, plain = np.split(counts.copied_shares(model, drawn, shortest), 2)
        orders = range(1, len(plain) + 1)
        table = pd.DataFrame({"order": orders, "smoothed": smoothed, "unsmoothed": plain})
        series = {"smoothed": "Your smoothing", "unsmoothed": "No smoothing"}
        axes = Axis("Order", "steps"), Axis("Copied share", "zero", "~%")
        alt = "The share of sampled tokens that is copied, against the order"
        charts.curves(table, "order", series, *axes, alt, model.order)
        st.caption(
            f"At your order and smoothing, {percent(smoothed[model.order - 1])} is copied. "
            f"Each point is of {SAMPLES_PER_ORDER} samples of up to {many.max_tokens} tokens, "
            "drawn plainly and with no prompt."
        )
        tables.download("copying", lambda: table)
    return Copying(shortest, table)


def _card(unit: str, sample: MarkedSample, drawn: Sample) -> str:
    pieces = []
    for piece, is_copied, is_prompt in sample.pieces:
        shown = (
            f'<span class="lm-prompt">{html.escape(piece)}</span>'
            if is_prompt
            else html.escape(piece)
        )
        pieces.append(f"<mark>{shown}</mark>" if is_copied else shown)
    body = f'<bdi class="lm-text">{"".join(pieces)}</bdi>' if pieces else "<em>Empty</em>"
    sources = [f"Training {unit} {row:,}: {line}" for row, line in sample.sources]
    facts = [
        f"{percent(sample.share)} copied",
        STOP_NOTES[drawn.ended],
        *sources[:SOURCES_IN_SIGHT],
    ]
    return text.card(body, facts, folded=sources[SOURCES_IN_SIGHT:])
