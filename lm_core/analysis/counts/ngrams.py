"""This module lists a model's commonest n-grams, their KWIC lines, and its bigram grid."""

from itertools import product

import numpy as np
import pandas as pd

from lm_core.analysis.counts.frequencies import uncut
from lm_core.analysis.matching.phrases import find_phrase
from lm_core.analysis.matching.stopwords import NO_STOPWORDS, Stopwords
from lm_core.analysis.matching.typed_labels import typed_ids, typed_tokens
from lm_core.analysis.quoting import Quotation, quoted
from lm_core.base.arrays import Flags, Ints, highest
from lm_core.base.errors import SettingsError
from lm_core.base.strings import joined_by_row
from lm_core.models.ngram.counting.tables import NOT_FOUND
from lm_core.models.ngram.model import Model
from lm_core.tokens import END, FIRST_TOKEN, MARKER_LABELS, START, UNKNOWN

MAX_GRID_TOKENS = 40  # room for an alphabet


def commonest_ngrams(
    model: Model,
    prefix: str = "",
    containing: str = "",
    limit: int = 500,
    stopwords: Stopwords = NO_STOPWORDS,
) -> tuple[pd.DataFrame, int]:
    """Return the commonest n-grams of the model's order that pass the filters, and how many do.

    One with a stop word does not pass, unless a filter asks for that token.
    """
    opening, wanted = (typed_ids(model, text) for text in (prefix, containing))
    stream, table = model.counts.stream, model.estimator.table(model.order)
    counts = table.raw.counts()
    passes = (counts > 0) & (len(opening) <= model.order)
    if len(opening):
        passes &= _starting_with(model, opening)
    for token in set(wanted.tolist()):
        passes &= _holding(model, np.arange(len(stream.spellings)) == token)
    is_hidden = ~stopwords.shown(stream.spellings, stream.frequencies)
    is_hidden[opening] = is_hidden[wanted] = False
    if is_hidden.any():
        passes &= ~_holding(model, is_hidden)
    rows = np.flatnonzero(passes)
    matching = len(rows)
    rows = rows[highest(counts[rows], limit)]
    columns = model.counts.ngram_ids(model.order, rows)
    shown = joined_by_row(*(model.vocabulary.labels(ids) for ids in columns), between=" ")
    history = model.estimator.history(model.order, table.histories(rows))
    return pd.DataFrame(
        {
            "n-gram": shown.to_pandas(),
            "count": counts[rows],
            "P(w | h)": counts[rows] / history.total,
            "ids": np.column_stack(columns).tolist(),
        }
    ), matching


def _starting_with(model: Model, opening: Ints) -> np.ndarray:
    passes = np.ones(1, bool)
    for place, table in enumerate(model.counts.tables[: model.order]):
        passes = passes.repeat(np.diff(table.first))
        if place < len(opening):
            passes &= table.tokens(slice(None)) == opening[place]
    return passes


def _holding(model: Model, tokens: Flags) -> np.ndarray:
    """Say which n-grams hold any of these tokens."""
    passes = np.zeros(1, bool)
    for table in model.counts.tables[: model.order]:
        passes = passes.repeat(np.diff(table.first)) | tokens[table.tokens(slice(None))]
    return passes


def lines_in_context(model: Model, ngram: Ints, limit: int = 50) -> tuple[pd.DataFrame, int]:
    """Return the n-gram's first KWIC lines in the training text, and how often it occurs."""
    stream = model.counts.stream
    ids = model.vocabulary.known_or_unknown(stream.ids) if UNKNOWN in ngram else stream.ids
    starts, _ = find_phrase(ids, ngram.tolist())
    shown = starts[:limit]
    lines = pd.DataFrame(
        quoted(model.training, stream, shown, shown + len(ngram)), columns=Quotation._fields
    )
    opening = MARKER_LABELS[START] if ngram[0] == START else ""
    closing = MARKER_LABELS[END] if ngram[-1] == END else ""
    lines["match"] = [f"{opening}{match}{closing}" for match in lines["match"]]
    return lines, len(starts)


def commonest_tokens(model: Model, number: int) -> str:
    """Return the commonest tokens, as text that `typed_tokens` cuts back into them."""
    if model.tokenizer.has_merges:
        # Run together, they would merge. The marker shows that they are labels.
        ids = np.arange(FIRST_TOKEN, model.vocabulary.seen_width)[:number]
        return model.vocabulary.ngram_label(np.append(START, ids))
    tokens = model.counts.stream.spellings[FIRST_TOKEN:][:number].to_pylist()
    return model.tokenizer.separator.join(tokens)


def bigram_grid(bigrams: Model, tokens: str) -> pd.DataFrame:
    """Return a row for each pair of these tokens, with its raw count and its bigram probability."""
    chosen = list(dict.fromkeys(t for t in typed_tokens(bigrams, tokens) if isinstance(t, str)))
    if not 0 < len(chosen) <= MAX_GRID_TOKENS:
        raise SettingsError(f"Type from 1 to {MAX_GRID_TOKENS} different tokens for the grid.")
    vocabulary, plain = bigrams.vocabulary, uncut(bigrams, 2).estimator
    headings = {MARKER_LABELS[START]: START}
    for token, own_id in zip(chosen, vocabulary.find(chosen).tolist(), strict=True):
        fate = " (unknown)" if own_id == UNKNOWN else " (cut)" if own_id >= vocabulary.width else ""
        headings[bigrams.tokenizer.label(token) + fate] = own_id
    firsts, seconds = list(headings), list(headings)[1:]
    if bigrams.settings.markers != "none":
        seconds.append(MARKER_LABELS[END])
    grid = pd.DataFrame(product(firsts, seconds), columns=["first", "second"])
    first, second = (
        grid[side].map(headings | {MARKER_LABELS[END]: END}).to_numpy() for side in grid
    )
    table = plain.table(2)
    rows = table.find(table.key(first, second))
    counts = np.zeros(len(rows), np.int64)
    counts[rows != NOT_FOUND] = table.raw.at(rows[rows != NOT_FOUND])
    totals = plain.history(2, first).total
    # Each pair is scored as a text of its own: <s>, the first token, the second.
    texts = vocabulary.known_or_unknown(
        np.column_stack((np.full_like(first, START), first, second))
    )
    smoothed = bigrams.probabilities(texts.ravel())[2::3]
    return grid.assign(
        count=counts,
        total=totals,
        unsmoothed=counts / np.where(totals > 0, totals, np.nan),
        smoothed=smoothed,
        reconstituted=smoothed * totals,
        known=(texts != UNKNOWN).all(axis=1),
    )
