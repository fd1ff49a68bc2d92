"""Token frequencies, the laws that they follow, and what rare counts are worth."""

import streamlit as st

from lm_core.analysis import counts
from lm_core.analysis.counts import Frequencies
from lm_core.base.formatting import counted, number, order_name, percent
from lm_core.models.ngram import MAX_ORDER
from lm_core.tokens import MARKERS
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.workspace.view_choices import MAX_SEARCH

TOP_TOKENS, TABLE_ROWS = 15, 1000
LEGEND = {"⟨s⟩": "the start of a {}", "⟨/s⟩": "the end of a {}", "␣": "a space"}
RANK, COUNT = Axis("Rank", "log"), Axis("Count", "log")


def tokens(live: LiveWorkspace) -> Frequencies:
    model = live.ngram_model
    size, top, law = drawn = counts.token_frequencies(model, TOP_TOKENS)
    markers = len(MARKERS[model.settings.markers]) * len(model.training)
    st.write(
        f"The **training text** has {counted(size.tokens, 'token')}, of which {size.distinct:,} "
        f"are different. Of those, {size.seen_once:,} ({percent(size.seen_once / size.distinct)}) "
        "occur only once."
        + (f" The model counts {counted(markers, 'marker')} as well." if markers else "")
    )
    left, right = st.columns(2, gap="medium")
    with left:
        alt = "The commonest tokens of the training text, with their counts"
        charts.bars(top, "token", {"count": "count"}, Axis("Count", format=",d"), alt)
        legend = [
            f"{label} is {meaning.format(model.training.unit)}."
            for label, meaning in LEGEND.items()
            if label in {*top.token}
        ]
        text.notes([f"These bars hold {percent(top.share.sum())} of all counts.", *legend])
    with right:
        last_known = 0 if model.tokenizer.is_closed else size.distinct - size.cut
        alt = "Each token's count against its rank, on logarithmic axes"
        series = {"count": "count"}
        charts.curves(
            law.points, "rank", series, RANK, COUNT, alt, last_known, labels="token", height=360
        )
        line = ", the grey line," if last_known else ""
        notes = [
            f"The cut-off of {model.settings.cutoff:,}{line} keeps "
            f"{counted(last_known, 'token')} and cuts {size.cut:,}."
        ]
        if model.tokenizer.is_closed:
            unused = model.known_tokens - len(MARKERS[model.settings.markers]) - size.distinct
            notes = [f"The model also knows {counted(unused, 'token')} that the text never uses."]
        if markers:
            notes.append("These ranks leave the markers out.")
        if law.exponent is not None:
            notes.append(f"A straight line through the curve has the slope {number(law.exponent)}.")
        text.notes(notes)
    search = choice(live, st.text_input, "Search the tokens", "search", max_chars=MAX_SEARCH)
    shown = counts.token_table(model, search, TABLE_ROWS)
    st.caption(
        "Share is count over all counts. Probability is a unigram model's, with your smoothing. "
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
    return drawn


def laws(live: LiveWorkspace) -> None:
    model = live.ngram_model
    left, right = st.columns(2, gap="medium")
    with left:
        points, slope = counts.zipf(model)
        st.write(
            "**Zipf's law** says that the word of rank 10 is about a tenth as common as the first: "
            f"a slope of −1. {_measured('For these tokens the slope is', slope)}"
        )
        series = {"count": "Counted", "fit": "Fitted line"}
        alt = "Count against rank, beside the fitted straight line"
        charts.curves(points, "rank", series, RANK, COUNT, alt, labels="token", height=360)
        tables.download("zipf", lambda: points)
    with right:
        growth, exponent = counts.vocabulary_growth(model)
        st.write(
            "**Heaps' law** says that new words keep coming, however much you read. "
            + _measured("Here, different tokens grow as those read to the power", exponent)
        )
        axes = Axis("Tokens read", "zero", "~s"), Axis("Different tokens", "zero")
        alt = "The number of different tokens as the training text is read"
        charts.curves(growth, "tokens", {"distinct": "different"}, *axes, alt, height=360)
        tables.download("vocabulary-growth", lambda: growth)


def _measured(words: str, value: float | None) -> str:
    return (
        "One point is too few to test that." if value is None else f"{words} **{number(value)}**."
    )


def ngram_length(live: LiveWorkspace, field: str) -> int:
    limits = {"min_value": 1, "max_value": MAX_ORDER}
    return int(choice(live, st.number_input, "Tokens in an n-gram", field, **limits))


def rare_events(live: LiveWorkspace) -> None:
    st.write(
        "How often does an n-gram seen r times in training turn up in as much new text? "
        "Good-Turing predicts it from the counts of counts: (r + 1) × N(r + 1) / N(r)."
    )
    left, right = st.columns(2, gap="medium")
    with right:
        order = ngram_length(live, "rare_length")
        plain = counts.uncut(live.ngram_model, order)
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
            role = live.parts.scored_role
            st.caption(
                f"Held-out counts are the {role} text's, scaled to the training text's size."
            )
        else:
            st.caption("Type held-out text on the Corpus page to check the estimate against it.")
