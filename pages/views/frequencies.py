"""Token frequencies, the laws that they follow, and what rare counts are worth."""

import streamlit as st

from lm_core import analysis
from lm_core.analysis import counts
from lm_core.base import formatting
from lm_core.base.formatting import counted, order_name
from lm_core.models.ngram import MAX_ORDER
from pages.ui import charts, tables
from pages.ui.chart_specs import Axis
from pages.ui.state import LiveWorkspace, progress
from pages.ui.widgets import persistent

TOP_TOKENS, TABLE_ROWS = 15, 1000
RANK, COUNT = Axis("Rank", "log"), Axis("Count", "log")


def tokens(live: LiveWorkspace) -> None:
    model = live.ngram_model
    size = analysis.size_of_training(live.parts.train, model.settings)
    st.write(
        f"The **training text** has {counted(size.tokens, 'token')}, of which "
        f"{size.distinct:,} are different. {size.seen_once:,} of those occur only once."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        top = counts.token_table(model, limit=TOP_TOKENS)
        alt = "The commonest tokens of the training text, with their counts"
        charts.bars(top, "token", {"count": "count"}, Axis("Count", format=",d"), alt)
        st.caption("The commonest tokens. ⟨/s⟩ is the end of a text, and ␣ a space.")
    with right:
        points, last_known = counts.zipf(model).points, size.distinct - size.cut
        alt = "Counts fall steeply with rank, on logarithmic axes"
        charts.curves(
            points,
            "rank",
            {"count": "count"},
            RANK,
            COUNT,
            alt,
            last_known,
            labels="token",
            height=360,
        )
        st.caption(
            f"The grey line is the cut-off of {model.settings.cutoff:,}: it keeps "
            f"{counted(last_known, 'token')} and cuts {size.cut:,}."
        )
    search = st.text_input("Search the tokens", max_chars=200, **persistent(live, "search"))
    shown = counts.token_table(model, search, TABLE_ROWS)
    st.caption(
        "Share is count over all counts. Probability is the smoothed one with no context. "
        + (
            f"The download goes on past the first {TABLE_ROWS:,}."
            if len(shown) == TABLE_ROWS
            else ""
        )
    )
    tables.table(
        shown,
        "tokens",
        "Training tokens with their counts and probabilities",
        {"share": "%.4g", "probability": "%.4g"},
        whole=lambda: counts.token_table(live.workspace.ngram_model(), search),
    )


def laws(live: LiveWorkspace) -> None:
    model = live.ngram_model
    left, right = st.columns(2, gap="medium")
    with left:
        points, slope = counts.zipf(model)
        st.write(
            "**Zipf's law:** the token of rank 10 is about a tenth as common as the first: "
            f"a slope of −1. In this training text the slope is **{formatting.number(slope)}**."
        )
        series = {"count": "Counted", "fit": "Fitted line"}
        alt = "Count against rank, beside the fitted straight line"
        charts.curves(points, "rank", series, RANK, COUNT, alt, labels="token", height=360)
        tables.download("zipf", lambda: points)
    with right:
        growth, exponent = counts.vocabulary_growth(model)
        st.write(
            "**Heaps' law:** new words keep coming, however much you read. Here the vocabulary "
            f"grows as the number of tokens to the power **{formatting.number(exponent)}**."
        )
        axes = Axis("Tokens read", "zero", "~s"), Axis("Different tokens", "zero")
        alt = "The number of different tokens as the training text is read"
        charts.curves(growth, "tokens", {"distinct": "different"}, *axes, alt, height=360)
        tables.download("vocabulary-growth", lambda: growth)


def ngram_length(live: LiveWorkspace, widget: str, default: int) -> int:
    return int(
        st.number_input("Tokens in an n-gram", 1, MAX_ORDER, default, **persistent(live, widget))
    )


def rare_events(live: LiveWorkspace) -> None:
    st.write(
        "Something seen once in training turns up less than once, on average, in as much new text. "
        "Good-Turing predicts how much less from the counts of counts: (r + 1) × N(r + 1) / N(r)."
    )
    left, right = st.columns(2, gap="medium")
    with right:
        order = ngram_length(live, "rare-order", 2)
        with progress("Counting…") as report:
            plain = counts.uncut(live.ngram_model, order, report)
        table = counts.good_turing(plain, live.parts.held_out)
        names = {"count": "count r", "n-grams": "n-grams N(r)"}
        tables.table(table.rename(columns=names), "good-turing", "Counts of counts and estimates")
    with left:
        if table.empty:
            st.info(f"No {order_name(order)} is rare here. Choose another length or corpus.")
            return
        series = {"Good-Turing": "Good-Turing", "held-out mean": "Held-out", "r": "Training"}
        charts.curves(
            table.assign(r=table["count"]),
            "count",
            {column: name for column, name in series.items() if column in {*table, "r"}},
            Axis("Count in training (r)", "steps"),
            Axis("Expected count", "zero"),
            "The Good-Turing estimate beside the mean count in held-out text",
            height=360,
        )
        if live.parts.held_out:
            st.caption("Held-out counts are scaled to the size of the training text.")
        else:
            st.caption("Type held-out text on the Corpus page to check the estimate against it.")
