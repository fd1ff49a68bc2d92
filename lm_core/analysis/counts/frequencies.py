"""Token frequencies in a model's text follow Zipf's law, and its vocabulary Heaps' law."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from lm_core.analysis.matching.stopwords import NO_STOPWORDS, Stopwords
from lm_core.analysis.matching.typed_labels import typed_ids
from lm_core.base.arrays import Ints
from lm_core.base.strings import lowercased, lowered
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.settings import Settings
from lm_core.models.ngram.smoothing import WittenBell
from lm_core.text.corpus import Corpus
from lm_core.tokens import FIRST_TOKEN, UNKNOWN, Stream

HIGHEST_RARE_COUNT = 8
_PLAIN: dict[str, Any] = {
    "cutoff": 0,
    "rare": "drop",
    "smoothing": WittenBell(),
    "vocab_size": "auto",
}


class Size(NamedTuple):
    """A corpus's size is counted in tokens and in types, without the markers."""

    tokens: int
    distinct: int
    seen_once: int
    cut: int  # distinct tokens at or below the cut-off


def corpus_size(stream: Stream, cutoff: int = 0) -> Size:
    counts = stream.frequencies[FIRST_TOKEN:]
    once, cut = np.count_nonzero(counts == 1), np.count_nonzero(counts <= cutoff)
    return Size(int(counts.sum()), len(counts), int(once), int(cut))


class PowerLaw(NamedTuple):
    """A power law has points, and the slope of their line on log axes (None for one point)."""

    points: pd.DataFrame
    exponent: float | None


class Frequencies(NamedTuple):
    size: Size
    top: pd.DataFrame  # the first rows of `token_table`
    law: PowerLaw


def token_frequencies(model: Model, top: int, stopwords: Stopwords = NO_STOPWORDS) -> Frequencies:
    size = corpus_size(model.counts.stream, model.settings.cutoff)
    return Frequencies(size, token_table(model, limit=top, stopwords=stopwords), zipf(model))


def token_table(
    model: Model, search: str = "", limit: int | None = None, stopwords: Stopwords = NO_STOPWORDS
) -> pd.DataFrame:
    """Return the scored tokens by falling count, with their share and unigram probability.

    A search finds stop words too.
    """
    stream, known_ids = model.counts.stream, model.vocabulary.known_ids
    markers = known_ids[known_ids < FIRST_TOKEN]
    ids = np.arange(FIRST_TOKEN, len(stream.frequencies))
    at = np.searchsorted(-stream.frequencies[FIRST_TOKEN:], -stream.frequencies[markers], "right")
    ids = np.insert(ids, at, markers)
    total = stream.frequencies[ids].sum()
    if search:
        rows = _found(model, ids, search)
    else:
        rows = np.flatnonzero(stopwords.shown(stream.spellings, stream.frequencies)[ids])
    ids = ids[rows[:limit]]
    model_ids = model.vocabulary.known_or_unknown(ids)
    probabilities = model.with_order(1).estimator.without_history[model_ids]
    return pd.DataFrame(
        {
            "rank": rows[:limit] + 1,
            "token": stream.labels(ids).to_pandas(),
            "count": stream.frequencies[ids],
            "share": stream.frequencies[ids] / total,
            "probability": model.vocabulary.per_token(model_ids, probabilities),
            "known": model_ids != UNKNOWN,
        }
    )


def _found(model: Model, ids: Ints, search: str) -> Ints:
    """Return the rows that hold `search`: exact matches, then any other case, then the rest."""
    stream, wanted = model.counts.stream, search.strip() or search
    spellings, typed = stream.spellings.take(ids), typed_ids(model, search)
    is_exact = (ids >= FIRST_TOKEN) & np.asarray(pc.equal(spellings, wanted))
    is_exact |= ids == (typed[0] if len(typed) == 1 else UNKNOWN)
    holds_it = pc.match_substring(stream.labels(ids), wanted, ignore_case=True)
    rows = np.flatnonzero(is_exact | np.asarray(holds_it))
    is_same_word = pc.equal(lowercased(pc.utf8_ltrim(spellings.take(rows), " ")), lowered(wanted))
    return rows[np.lexsort((~np.asarray(is_same_word), ~is_exact[rows]))]


def zipf(model: Model) -> PowerLaw:
    """Fit count against rank. Zipf's law says count ∝ rank ^ -1."""
    stream = model.counts.stream
    last_known = max(model.vocabulary.seen_width - FIRST_TOKEN, 1)
    ranks = np.union1d(_spread(len(stream.frequencies) - FIRST_TOKEN, 200), [last_known])
    ids = ranks - 1 + FIRST_TOKEN
    tokens = stream.labels(ids).to_pandas()
    points = pd.DataFrame({"rank": ranks, "count": stream.frequencies[ids], "token": tokens})
    return _fitted(points, "rank", "count")


def vocabulary_growth(model: Model) -> PowerLaw:
    """Fit distinct tokens against tokens read. Heaps' law says that the curve never levels off."""
    ids = model.counts.stream.ids
    ids = ids[ids >= FIRST_TOKEN]
    first_seen = np.full(int(ids.max()) + 1, len(ids), np.int32)
    np.minimum.at(first_seen, ids, np.arange(len(ids), dtype=np.int32))
    read = _spread(len(ids), 120)
    points = pd.DataFrame({"tokens": read, "distinct": np.sort(first_seen).searchsorted(read)})
    return _fitted(points, "tokens", "distinct")


def _spread(highest: int, number: int) -> Ints:
    return np.unique(np.geomspace(1, highest, number).round().astype(int))


def _fitted(points: pd.DataFrame, x: str, y: str) -> PowerLaw:
    if len(points) < 2:
        return PowerLaw(points.assign(fit=points[y]), None)
    log_x = np.log(points[x].to_numpy())
    # Equal stretches of the log axis weigh the same, however many whole numbers they hold.
    weights = np.sqrt(np.gradient(log_x))
    slope, intercept = np.polyfit(log_x, np.log(points[y].to_numpy()), 1, w=weights)
    return PowerLaw(points.assign(fit=np.exp(intercept + slope * log_x)), float(slope))


def uncut(model: Model, order: int) -> Model:
    """Return a model with the training text's plain counts at any order, with no cut-off."""
    return model.with_settings(order=order, **_PLAIN)


def uncut_settings(settings: Settings, order: int) -> Settings:
    """Return the settings that give the plain counts of any text, with no cut-off."""
    return settings.changed(order=order, **_PLAIN)


def good_turing(model: Model, held_out: Corpus | None) -> pd.DataFrame:
    """Return, for each count r, N(r) and the Good-Turing estimate (r + 1) N(r+1) / N(r).

    N(r) is how many n-grams were seen r times. With held-out text, the table also has their mean
    count there, scaled to the size of the training text.
    """
    counts = model.estimator.table(model.order).raw.counts()
    number = np.bincount(counts.clip(max=HIGHEST_RARE_COUNT + 2), minlength=HIGHEST_RARE_COUNT + 3)
    r = np.arange(1, HIGHEST_RARE_COUNT + 1)
    r = r[number[r] > 0]
    table = pd.DataFrame(
        {"count": r, "n-grams": number[r], "Good-Turing": (r + 1) * number[r + 1] / number[r]}
    )
    if held_out is None:
        return table
    encoded = model.encode(held_out)
    seen = np.zeros(len(encoded.ids), np.int64)
    for positions, count, history, _ in model.estimator.look_up(encoded.ids):
        if history.order == model.order:
            seen[positions] = count
    seen = seen[encoded.scored & (encoded.longest_order(model.order) == model.order)]
    occurrences = np.bincount(seen.clip(max=len(number)), minlength=len(number))
    scale = counts.sum() / max(len(seen), 1)
    return table.assign(**{"held-out mean": occurrences[r] / number[r] * scale})
