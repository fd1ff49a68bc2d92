"""What makes a model better: its smoothing, its order, and more text."""

import streamlit as st

from lm_core.analysis import counts
from lm_core.analysis.counts import unseen_shares
from lm_core.base.formatting import number, order_name
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace, progress
from pages.views.tuning import BOTH_TEXTS, PERPLEXITY

LOWEST_TOP_ORDER = 5


def unseen(live: LiveWorkspace) -> None:
    st.write(
        "A good model keeps about as much probability for n-grams that it never saw "
        "as new text really has of them."
    )
    trial = live.trial(recounting_order=live.settings.order)
    table = unseen_shares(trial)
    charts.bars(
        table.assign(order=[f"{order_name(order)}s" for order in table.order]),
        "order",
        {"probability for unseen": "Probability kept for unseen", "really unseen": "Really unseen"},
        Axis("Share, on development text", format="~%"),
        "The probability that the model keeps for unseen n-grams, beside their real share",
    )
    narrow = "This N has room for only one unknown token. Raise N to keep more for new words."
    text.notes(
        [narrow, *trial.notes] if trial.model.vocabulary.unknown_tokens == 1 else trial.notes
    )
    shares = dict.fromkeys(table.columns[1:], "percent")
    tables.table(table, "seen-and-unseen", "Where the probability goes at each order", shares)


def orders(live: LiveWorkspace) -> None:
    st.write("More context always fits the training text better. It helps new text only so far.")
    highest = max(live.settings.order, LOWEST_TOP_ORDER)
    trial = live.trial(recounting_order=highest)
    with progress("Trying orders…") as report:
        table = counts.order_curve(trial, highest, report)
    left, right = st.columns(2, gap="medium")
    with left:
        alt = "Perplexity of training and development text against the order"
        order = Axis("Order", "steps")
        charts.curves(table, "order", BOTH_TEXTS, order, PERPLEXITY, alt, trial.model.order)
    with right:
        alt = "Perplexity at each order, with the n-grams seen and possible"
        possible = [number(value, 0) for value in table["n-grams possible"]]
        shown = table.drop(columns="n-grams possible").assign(possible=possible)
        tables.table(shown, "orders", alt, whole=lambda: table)
    text.notes(trial.scoring_notes)


def learning(live: LiveWorkspace) -> None:
    st.write("The same model, trained on a half, a quarter, an eighth… of the training text.")
    trial = live.trial(recounting_order=max(live.settings.order, 2))
    with progress("Counting each amount…") as report:
        table = counts.learning_curve(trial, report)
    alt = "Perplexity of training and development text against the amount of training text"
    charts.curves(table, "tokens", BOTH_TEXTS, Axis("Training tokens", "log"), PERPLEXITY, alt)
    common = f"Every point is scored at N = {table.N.iloc[0]:,}, so that they can be compared."
    text.notes([common, *trial.scoring_notes])
    tables.download("learning-curve", lambda: table)


def methods(live: LiveWorkspace) -> None:
    name = order_name(live.settings.order)
    st.write(f"Every smoothing method as a {name} model, each tuned on development text.")
    trial = live.trial()
    with progress("Tuning each method…") as report:
        table = counts.method_comparison(trial, report)
    axis = Axis("Perplexity on development text (lower is better)")
    alt = "The perplexity of each tuned smoothing method"
    charts.bars(table, "method", {"development": "development"}, axis, alt)
    text.notes(
        [
            *(
                f"{row.method} is ∞: it gives “{row.impossible}” probability 0."
                for row in table[table.impossible != ""].itertuples()
            ),
            *trial.scoring_notes,
        ]
    )
    tables.table(table.drop(columns=["method", "impossible"]), "methods", alt)
