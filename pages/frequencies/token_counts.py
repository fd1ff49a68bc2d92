"""The Tokens tab shows token frequencies, Zipf's and Heaps' laws, and Good-Turing estimates."""

import pandas as pd
import streamlit as st

from lm_core import Model
from lm_core.analysis import counts
from lm_core.analysis.counts import Frequencies
from lm_core.base.formatting import counted, number, order_name, percent
from lm_core.models.ngram import MAX_ORDER
from lm_core.tokens import MARKERS
from pages.frequencies import choices, counted_text, kwic
from pages.server.cache import cached
from pages.ui import charts, tables, tabs, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice
from pages.workspace.choices import MAX_SEARCH, Choice
from pages.workspace.overview import size_of_training
from pages.workspace.state import Workspace

TOP_TOKENS, TABLE_ROWS = 15, 1000
LEGEND = {"⟨s⟩": "the start of a {}", "⟨/s⟩": "the end of a {}", "␣": "a space"}
CHARTS = {  # by their ids in links
    "tokens": "Zipf's law",
    "zipf-and-growth": "Vocabulary growth (Heaps' law)",
    "rare-events": "Rare events (Good-Turing)",
}
CHART_HEIGHT = 360
RANK, COUNT = Axis("Rank", "log"), Axis("Count", "log")
_vocabulary_growth, _good_turing = cached(counts.vocabulary_growth), cached(counts.good_turing)


def _model(work: Workspace) -> Model:
    """Return the visitor's model, with its cut-off, for the training text, or else plain counts."""
    is_training = counted_text.text_of(work).is_training
    return work.ngram_model() if is_training else counted_text.plain_counts(work)


def _table(work: Workspace, limit: int | None = None) -> pd.DataFrame:
    stopwords = counted_text.stopwords_of(work)
    table = counts.token_table(_model(work), work[choices.SEARCH], limit, stopwords)
    is_training = counted_text.text_of(work).is_training
    return table if is_training else table.drop(columns=["probability", "known"])


def tokens_tab(live: LiveWorkspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        counted_text.which_text(live)
        counted_text.hide(live)
    bars_and_curve(live, can_choose=True)
    _search(live, linked=True)


def tokens(live: LiveWorkspace) -> Frequencies:
    drawn = bars_and_curve(live)
    _search(live, linked=False)
    return drawn


def bars_and_curve(live: LiveWorkspace, can_choose: bool = False) -> Frequencies:
    work = live.workspace
    model, name = _model(work), counted_text.text_of(work).name
    drawn = counts.token_frequencies(model, TOP_TOKENS, counted_text.stopwords_of(work))
    size, top = drawn.size, drawn.top
    st.write(
        f"The **{name}** has {counted(size.tokens, 'token')} of {counted(size.distinct, 'type')}. "
        f"Of these different tokens, {size.seen_once:,} "
        f"({percent(size.seen_once / size.distinct)}) occur only once."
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
        held = f"These bars hold {percent(top.share.sum())} of all counts"
        if markers := len(MARKERS[model.settings.markers]) * len(model.training):
            held += f", which include {counted(markers, 'marker')}"
        text.notes([f"{held}." if len(top) else "Every token is hidden.", *legend])
    with right:
        chart = (
            tabs.choose_view(live, "frequencies", "Second chart", CHARTS)
            if can_choose
            else "tokens"
        )
        {"tokens": zipf, "zipf-and-growth": growth, "rare-events": rare_events}[chart](live)
    return drawn


def zipf(live: LiveWorkspace) -> None:
    model = _model(live.workspace)
    size, (points, slope) = size_of_training(model.training, live.settings), counts.zipf(model)
    last_known, notes = 0, []
    if not counted_text.text_of(live.workspace).is_training:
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
    alt = "Each token's count against its rank, on logarithmic axes, with a fitted line"
    series = {"count": "Counted", "fit": "Fitted line"}
    charts.curves(
        points, "rank", series, RANK, COUNT, alt, last_known, labels="token", height=CHART_HEIGHT
    )
    if slope is not None:
        notes.insert(0, f"The line's slope is {number(slope)}. Zipf's law says about −1 for words.")
    if MARKERS[model.settings.markers]:
        notes.append("This curve leaves the markers out.")
    text.notes(notes)
    tables.download("zipf", lambda: points, "Download this curve")


def growth(live: LiveWorkspace) -> None:
    points, exponent = _vocabulary_growth(counted_text.plain_counts(live.workspace))
    axes = Axis("Tokens read", "zero", "~s"), Axis("Types", "zero")
    alt = "The number of different tokens as the text is read"
    charts.curves(points, "tokens", {"distinct": "types"}, *axes, alt, height=CHART_HEIGHT)
    fitted = "" if exponent is None else f" Here the fitted power is {number(exponent)}."
    st.caption(f"Heaps' law says that types grow as a power of the tokens read.{fitted}")
    tables.download("vocabulary-growth", lambda: points, "Download this curve")


def laws(live: LiveWorkspace) -> None:
    counted_text.which_text(live)
    for column, law in zip(st.columns(2, gap="medium"), (zipf, growth), strict=True):
        with column:
            law(live)


def rare_events(live: LiveWorkspace) -> None:
    order, held_out = ngram_length(live, choices.RARE_LENGTH), live.parts.held_out
    table = _good_turing(counts.uncut(live.ngram_model, order), held_out)
    if table.empty:
        st.info(f"No {order_name(order)} is rare here. Choose another order or corpus.")
        return
    series = {"Good-Turing": "Good-Turing", "held-out mean": "Held-out", "r": "Training"}
    charts.curves(
        table.assign(r=table["count"]),
        "count",
        {column: name for column, name in series.items() if column in {*table, "r"}},
        Axis("Count in training (r)", "steps"),
        Axis("Expected count", "zero"),
        "The Good-Turing estimate beside the mean count in held-out text",
    )
    check = "Type held-out text on the Corpus page to check it."
    if held_out:
        check = f"Held-out counts are the {live.parts.scored_role} text's, scaled to that size."
    st.caption(
        f"How often does a {order_name(order)} seen r times in the training text turn up in as "
        "much new text? Good-Turing says (r + 1) × N(r + 1) / N(r), where N(r) of them were seen "
        f"r times. {check}"
    )
    names = {"count": "count r", "n-grams": "N(r)"}
    tables.table(table.rename(columns=names), "good-turing", "Counts of counts and estimates")


def _search(live: LiveWorkspace, linked: bool) -> None:
    is_training = counted_text.text_of(live.workspace).is_training
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = choice(
            live, st.text_input, "Search the tokens", choices.SEARCH, max_chars=MAX_SEARCH
        )
        if linked:
            kwic.link(live, search.strip(), match_case=False)
    shown = _table(live.workspace, TABLE_ROWS)
    notes = [
        "A token's share is its count divided by the total.",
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


def ngram_length(live: LiveWorkspace, length: Choice[int]) -> int:
    limits = {"min_value": 1, "max_value": MAX_ORDER, "width": 150}
    hint = "How many tokens in a row to count here. The model's own order stays."
    return choice(live, st.number_input, "N-gram order", length, help=hint, **limits)
