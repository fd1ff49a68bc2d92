"""Samples from one prompt and seed show how much each order copies from the training text."""

import html
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from lm_core import MaximumLikelihood, Model
from lm_core.analysis import counts
from lm_core.analysis.counts import Copying, MarkedSample
from lm_core.analysis.samples import sample_table
from lm_core.base.formatting import order_name, percent
from lm_core.models import Sample
from pages.generate import choices
from pages.generate.choices import LONGEST_RUN
from pages.generate.samples import NO_SMOOTHING
from pages.tune.comparisons import LOWEST_TOP_ORDER
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.workspace.best import at_each_order
from pages.workspace.choices import UNSMOOTHED
from pages.workspace.state import Sampling

COLUMNS, SAMPLES_SHOWN, SAMPLES_PER_POINT = 4, 2, 30


def side_by_side(live: LiveWorkspace) -> Copying:
    model, sampling = live.ngram_model, live.sampling
    shortest = max(live[choices.SHORTEST_RUN] or counts.usual_shortest(model), 2)
    prompt = " Your prompt is in italics, and not part of the share." if sampling.prompt else ""
    st.write(
        f"One prompt and seed at each order. Marked: runs of {shortest} tokens or more that are "
        f"copied from the training text, and whole {model.training.unit}s of it.{prompt}"
    )
    _samples(live, shortest)
    left, right = st.columns(2, gap="medium")
    with right:
        limits = {"min_value": 2, "max_value": LONGEST_RUN, "format": "%d tokens"}
        label = "Shortest run that counts as a copy"
        choice(live, st.slider, label, choices.SHORTEST_RUN, value=shortest, **limits)
    with left, st.spinner("Sampling at each order…"):
        return Copying(shortest, _copied_shares(live, shortest))


def _at_each_order(live: LiveWorkspace, model: Model, lowest_top: int) -> list[Model]:
    return at_each_order(model, max(model.order, lowest_top), live.parts.development)


def _samples(live: LiveWorkspace, shortest: int) -> None:
    model = live.ngram_model
    sampling = replace(live.sampling, number=min(live.sampling.number, SAMPLES_SHOWN))
    smoothed = _at_each_order(live, model, COLUMNS)
    drawn = [
        sampling.draw(each.with_smoothing(NO_SMOOTHING) if live[UNSMOOTHED] else each)
        for each in smoothed
    ]
    # One pass over the training text finds the copies of all orders.
    marked = iter(counts.mark_copies(model, [each for own in drawn for each in own], shortest))
    by_order = {}
    for each, own in zip(smoothed, drawn, strict=True):
        if (each.order - 1) % COLUMNS == 0:
            columns = iter(st.columns(COLUMNS))
        marks = [next(marked) for _ in own]
        with next(columns):
            st.subheader(order_name(each.order).capitalize(), anchor=False)
            text.cards(_card(model.training.unit, *pair) for pair in zip(marks, own, strict=True))
        table = sample_table(each, own).drop(columns="retypes")
        by_order[each.order] = table.assign(copied=[mark.share for mark in marks])
    tables.download("samples-by-order", lambda: pd.concat(by_order, names=["order"]).reset_index(0))


def _copied_shares(live: LiveWorkspace, shortest: int) -> pd.DataFrame:
    model, many = live.ngram_model, Sampling(SAMPLES_PER_POINT, live.sampling.seed)
    drawn = [
        [sample.ids for sample in many.draw(each)]
        for start in (model, model.with_smoothing(MaximumLikelihood()))
        for each in _at_each_order(live, start, LOWEST_TOP_ORDER)
    ]
    smoothed, plain = np.split(counts.copied_shares(model, drawn, shortest), 2)
    orders = range(1, len(plain) + 1)
    table = pd.DataFrame({"order": orders, "smoothed": smoothed, "unsmoothed": plain})
    series = {"smoothed": "Your smoothing", "unsmoothed": "No smoothing"}
    axes = Axis("Order", "steps"), Axis("Copied share", "zero", "~%")
    alt = "The share of sampled tokens that is copied, against the order"
    charts.curves(table, "order", series, *axes, alt, model.order)
    st.caption(
        f"At your order, {percent(smoothed[model.order - 1])} is copied with your smoothing, "
        f"and {percent(plain[model.order - 1])} with none. "
        f"Each point is of {SAMPLES_PER_POINT} samples of up to {many.max_tokens} tokens, "
        "at temperature 1 and with no prompt."
    )
    tables.download("copying", lambda: table)
    return table


def _card(unit: str, sample: MarkedSample, drawn: Sample) -> str:
    pieces = []
    for piece, is_copied, is_prompt in sample.pieces:
        shown = html.escape(piece)
        if is_prompt:
            shown = f'<span class="lm-prompt">{shown}</span>'
        pieces.append(f"<mark>{shown}</mark>" if is_copied else shown)
    body = f'<bdi class="lm-text">{"".join(pieces)}</bdi>' if pieces else "<em>Empty</em>"
    sources = [f"Training {unit} {row:,}: {line}" for row, line in sample.sources]
    facts = [
        f"{percent(sample.share)} copied",
        "stopped at the length limit" if drawn.ended == "limit" else "",
    ]
    return text.card(body, facts, sources=sources)
