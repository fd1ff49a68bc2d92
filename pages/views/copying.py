"""How much of a sample is copied from the training text."""

import html

import numpy as np
import pandas as pd
import streamlit as st

from lm_core.analysis import counts
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace
from pages.ui.widgets import persistent
from pages.views.samples import models_by_order
from pages.workspace.choices import Sampling

SAMPLES_PER_ORDER, MAX_SHOWN, MAX_SOURCES = 30, 20, 3


def copying(live: LiveWorkspace) -> None:
    model, sampling = live.ngram_model, live.sampling
    left, right = st.columns([3, 2], gap="medium")
    shortest = right.slider(
        "Shortest run that counts as a copy",
        2,
        40,
        counts.usual_shortest(model),
        format="%d tokens",
        **persistent(live, f"shortest-{model.tokenizer.unit}-{live.parts.train.cache_key}"),
    )
    with left:
        st.write("Marked spans stand word for word in the training text.")
        samples = sampling.draw(model)[:MAX_SHOWN]
        text.cards(map(_card, counts.mark_copies(model, samples, shortest)))
    with right, st.spinner("Sampling at each order…"):
        many = Sampling(SAMPLES_PER_ORDER, sampling.seed)
        models = [*models_by_order(live, smoothed=True), *models_by_order(live, smoothed=False)]
        drawn = [[sample.ids for sample in many.draw(each)] for each in models]
        smoothed, plain = np.split(counts.copied_shares(model, drawn, shortest), 2)
        orders = range(1, len(plain) + 1)
        table = pd.DataFrame({"order": orders, "smoothed": smoothed, "unsmoothed": plain})
        series = {"smoothed": "Your smoothing", "unsmoothed": "No smoothing"}
        axes = Axis("Order", "steps"), Axis("Copied share", "zero", "~%")
        alt = "The share of sampled tokens that is copied, against the order"
        charts.curves(table, "order", series, *axes, alt, model.order)
        st.caption(f"From {SAMPLES_PER_ORDER} samples at each order, with no prompt or shaping.")
        tables.download("copying", lambda: table)


def _card(sample: counts.MarkedSample) -> str:
    pieces = "".join(
        f"<mark>{html.escape(piece)}</mark>" if copied else html.escape(piece)
        for piece, copied in sample.pieces
    )
    body = f'<bdi class="lm-text">{pieces}</bdi>' if pieces else "<em>Empty</em>"
    sources = [f"Text {row:,}: {line}" for row, line in sample.sources[:MAX_SOURCES]]
    return text.card(body, [f"{sample.share:.0%} copied", *sources])
