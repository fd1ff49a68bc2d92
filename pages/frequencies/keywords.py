"""Keywords are the n-grams that tell two corpora apart, or two labels of one corpus."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import streamlit as st

from lm_core import Corpus, library
from lm_core.analysis.keywords import distinctive_ngrams
from lm_core.analysis.matching import Stopwords
from lm_core.base.formatting import counted
from lm_core.tokens import BytePairs, Tokenizer
from pages.corpus.sources import entry_label
from pages.frequencies import choices, counted_text
from pages.frequencies.token_counts import ngram_length
from pages.server import jobs, streams
from pages.ui import charts, tables
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import choice, named
from pages.workspace.overview import size_of_training
from pages.workspace.source import Source

BYTES_PER_TOKEN = 60  # the memory that counting longer n-grams takes


class _Side(NamedTuple):
    label: str
    corpus: Callable[[], Corpus]


def _sides(live: LiveWorkspace) -> dict[str, _Side]:
    """Return the texts on offer, with the corpus's labels first, to be the default pair."""
    source, sides = live.source, {}

    def text_of(other: Source) -> Corpus:
        return counted_text.text_of(live.workspace, other).corpus

    # A label's texts are taken after any split, so that its counts are part of the whole's.
    for corpus in (text_of(replace(source, label_values=())), current := text_of(source)):
        for column in corpus.labels:
            for value in corpus.label_values(column)[:50]:
                select = partial(corpus.select, column, value)
                sides[f"label:{column}:{value}"] = _Side(f"{column}: {value}", select)
    sides["current"] = _Side(f"{current.name} (current)", lambda: current)
    for entry in library.entries():
        if entry.key not in (source.main, "toy") and library.is_ready(entry):
            sides[entry.key] = _Side(entry_label(entry), partial(text_of, Source(entry.key)))
    for number, pin in enumerate(live.workspace.pins, start=1):
        sides[f"pin{number}"] = _Side(f"{pin.name} (pinned)", partial(text_of, pin.source))
    return sides


def _keywords(
    corpora: list[Corpus], tokenizer: Tokenizer, length: int, stopwords: Stopwords
) -> pd.DataFrame:
    if isinstance(tokenizer, BytePairs):  # only the same tokens can be compared
        together = Corpus(pa.concat_arrays([corpus.texts for corpus in corpora]))
        tokenizer = streams.subwords(together, tokenizer)
    ours, theirs = (streams.stream(corpus, tokenizer, True) for corpus in corpora)
    return jobs.cached_run(
        ("keywords", ours.identity, theirs.identity, length, stopwords),
        "Comparing",
        lambda _: distinctive_ngrams(ours, theirs, length, stopwords),
        lambda: (len(ours.ids) + len(theirs.ids)) * BYTES_PER_TOKEN if length > 1 else 0,
    )


def keywords(live: LiveWorkspace) -> None:
    sides, settings = _sides(live), live.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        length = ngram_length(live, choices.CONTRAST_LENGTH)
        counted_text.which_text(live, always=True)
        counted_text.hide(live, among=" of both together")
    kind = "token" if length == 1 else "n-gram"
    st.write(
        f"Keywords are the {kind}s that take a larger share of one text than of the other. "
        "A score below 2 may well be chance."
    )
    columns = st.columns(2, gap="medium")
    corpora: list[Corpus] = []
    labels = named({key: side.label for key, side in sides.items()})
    hint = "Upload several files to compare them, or pin a model of a corpus to keep it here."
    pair = {"First": choices.FIRST_CORPUS, "Second": choices.SECOND_CORPUS}
    for column, (label, side), default in zip(columns, pair.items(), sides, strict=False):
        chosen = live[side] if live[side] in sides else default
        with column:
            choice(live, st.selectbox, label, side, value=chosen, help=hint, **labels)
            corpora.append(sides[chosen].corpus())
    stopwords = counted_text.stopwords_of(live.workspace)
    table = _keywords(corpora, settings.unfitted_tokenizer, length, stopwords)
    if table.empty:
        st.info(f"No {kind} in sight tells these two apart. Choose another pair or order.")
        return
    for column, corpus, sign in zip(columns, corpora, (1, -1), strict=True):
        with column:
            size = size_of_training(corpus, settings)
            st.caption(f"{counted(size.tokens, 'token')}, {counted(size.distinct, 'type')}")
            own = table[table.score * sign > 0].assign(score=lambda rows: rows.score.abs())
            axis = Axis("Keyness (z-score of the log odds)", top=table.score.abs().max())
            charts.bars(
                own, kind, {"score": "score"}, axis, f"This side's most distinctive {kind}s"
            )
    tables.table(table, "distinctive-tokens", f"The distinctive {kind}s with their counts")
