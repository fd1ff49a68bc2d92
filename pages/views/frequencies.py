"""Token frequencies, the laws that they follow, and what rare counts are worth."""

import pandas as pd
import streamlit as st

from lm_core import Model
from lm_core.analysis import counts
from lm_core.analysis.counts import Frequencies
from lm_core.base.formatting import counted, number, order_name, percent
from lm_core.models.ngram import MAX_ORDER
from lm_core.tokens import MARKERS
from pages.ui import charts, tables, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.views import concordance, counted_text
from pages.workspace.choices import Workspace
from pages.workspace.view_choices import MAX_SEARCH

TOP_TOKENS, TABLE_ROWS = 15, 1000
LEGEND = {"⟨s⟩": "the start of a {}", "⟨/s⟩": "the end of a {}", "␣": "a space"}
RANK, COUNT = Axis("Rank", "log"), Axis("Count", "log")


def _model(work: Workspace) -> Model:
    """Only the training text has the visitor's model, with its cut-off and probabilities."""
    is_training = counted_text.text_of(work).is_training
    return work.ngram_model() if is_training else counted_text.plain_counts(work)


def _table(work: Workspace, limit: int | None = None) -> pd.DataFrame:
    hiding = counted_text.hiding_of(work)
    table = counts.token_table(_model(work), work.views.search, limit, hiding)
    is_training = counted_text.text_of(work).is_training
    return table if is_training else table.drop(columns=["probability", "known"])


def tokens_with_controls(live: LiveWorkspace) -> None:
    counted_text.controls(live)
    tokens(live, linked=True)


def tokens(live: LiveWorkspace, linked: bool = False) -> Frequencies:
    work = live.workspace
    model, (_, name, is_training) = _model(work), counted_text.text_of(work)
    drawn = counts.token_frequencies(model, TOP_TOKENS, counted_text.hiding_of(work))
    size, top = drawn.size, drawn.top
    markers = len(MARKERS[model.settings.markers]) * len(model.training)
    st.write(
        f"The **{name}** has {counted(size.tokens, 'token')}, of which {size.distinct:,} "
        f"are different. Of those, {size.seen_once:,} ({percent(size.seen_once / size.distinct)}) "
        "occur only once."
        + (f" The counts include {counted(markers, 'marker')} as well." if markers else "")
    )
    left, right = st.columns(2, gap="medium")
    with left:
        alt = f"The commonest tokens of the {name}, with their counts"
        charts.bars(top, "token", {"count": "count"}, Axis("Count", format=",d"), alt)
        legend = [
            f"{label} is {meaning.format(model.training.unit)}."
            for label, meaning in LEGEND.items()
            if label in {*top.token}
        ]
        held = f"These bars hold {percent(top.share.sum())} of all counts."
        text.notes([held if len(top) else "Every token is hidden.", *legend])
    with right:
        _ranks(model, drawn, is_training)
    _search(live, is_training, linked)
    return drawn


def _ranks(model: Model, drawn: Frequencies, is_training: bool) -> None:
    size, _, law = drawn
    last_known, notes = 0, []
    if not is_training:
        if model.tokenizer.has_merges:
            notes.append("These subwords are learnt from the whole corpus, unlike the model's.")
    elif model.tokenizer.is_closed:
        unused = model.known_tokens - len(MARKERS[model.settings.markers]) - size.distinct
        notes.append(f"The model also knows {counted(unused, 'token')} that the text never uses.")
    else:
        last_known = size.distinct - size.cut
        notes.append(
            f"The cut-off of {model.settings.cutoff:,}{', the grey line,' if last_known else ''} "
            f"keeps {counted(last_known, 'token')} and cuts {size.cut:,}."
        )
    alt, series = "Each token's count against its rank, on logarithmic axes", {"count": "count"}
    charts.curves(
        law.points, "rank", series, RANK, COUNT, alt, last_known, labels="token", height=360
    )
    if MARKERS[model.settings.markers]:
        notes.append("These ranks leave the markers out.")
    if law.exponent is not None:
        notes.append(f"A straight line through the curve has the slope {number(law.exponent)}.")
    text.notes(notes)


def _search(live: LiveWorkspace, is_training: bool, linked: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = choice(live, st.text_input, "Search the tokens", "search", max_chars=MAX_SEARCH)
        if linked:
            concordance.link(live, search.strip(), match_case=False)
    shown = _table(live.workspace, TABLE_ROWS)
    notes = [
        "Share is count over all counts.",
        "Probability is that of a unigram model of the training text, with your smoothing."
        if is_training
        else "Choose “Training text” above for the model's probabilities and its cut-off.",
    ]
    if len(shown) == TABLE_ROWS:
        notes.append(f"The download goes on past the first {TABLE_ROWS:,}.")
    text.notes(notes)
    formats = {"share": "%.4g", "probability": "%.4g"}
    tables.table(
        shown, "tokens", "Tokens with their counts", formats, lambda: _table(live.workspace)
    )


def laws(live: LiveWorkspace) -> None:
    counted_text.which_text(live)
    model = counted_text.plain_counts(live.workspace)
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
            + _measured(
                "Fitted from the first token on, the curve grows with the power",
                exponent,
            )
        )
        axes = Axis("Tokens read", "zero", "~s"), Axis("Different tokens", "zero")
        alt = "The number of different tokens as the text is read"
        charts.curves(growth, "tokens", {"distinct": "different"}, *axes, alt, height=360)
        tables.download("vocabulary-growth", lambda: growth)


def _measured(words: str, value: float | None) -> str:
    return (
        "One point is too few to test that." if value is None else f"{words} **{number(value)}**."
    )


def ngram_length(live: LiveWorkspace, field: str) -> int:
    limits = {"min_value": 1, "max_value": MAX_ORDER, "width": 170}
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
