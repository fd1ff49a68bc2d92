"""Collocates are the words that stand near a search's hits more often than chance predicts."""

import numpy as np
import pandas as pd

from lm_core.analysis.concordance.searching import Hits
from lm_core.analysis.matching.stopwords import NO_STOPWORDS, Stopwords
from lm_core.base.arrays import Floats, highest, ranges
from lm_core.tokens import FIRST_TOKEN

SHORTEST_HABIT = 2  # times; once is no evidence


def collocates(
    hits: Hits, span: int, stopwords: Stopwords = NO_STOPWORDS, number: int = 1000
) -> pd.DataFrame:
    """Rank words by G², comparing the tokens within `span` of a hit in its text with the rest.

    A token near two hits counts once, and the hits' own tokens count on neither side.
    """
    stream, (_, word_of, is_word) = hits.stream, hits.folding
    is_near, is_hit = np.zeros((2, len(stream.ids)), bool)
    for positions in (*hits.neighbours("before", span), *hits.neighbours("after", span)):
        is_near[positions] = True
    is_hit[ranges(hits.starts, hits.ends - hits.starts)] = True

    def by_word(where: np.ndarray) -> np.ndarray:
        by_id = np.bincount(stream.ids[where], minlength=len(word_of))
        return np.bincount(word_of, by_id, len(word_of))[FIRST_TOKEN:]

    everywhere = np.bincount(word_of, stream.frequencies, len(word_of))[FIRST_TOKEN:]
    near, in_reach = by_word(is_near & ~is_hit), everywhere - by_word(is_hit)
    expected = in_reach * near.sum() / max(in_reach.sum(), 1)
    shown = (stopwords.shown(stream.spellings, stream.frequencies) & is_word)[FIRST_TOKEN:]
    rows = np.flatnonzero(shown & (near >= SHORTEST_HABIT) & (near > expected))
    scores = log_likelihood(near[rows], in_reach[rows], near.sum(), in_reach.sum())
    best = highest(scores, number)
    rows = rows[best]
    return pd.DataFrame(
        {
            "word": stream.labels(rows + FIRST_TOKEN).to_pandas(),
            "near": near[rows].astype(int),
            "G²": scores[best],
            "expected near": expected[rows],
            "in all": everywhere[rows].astype(int),
        }
    )


def log_likelihood(both: Floats, word: Floats, near: float, total: float) -> Floats:
    """Return G² = 2 Σ O ln(O / E) (Dunning, 1993), over this word or another, near or not."""
    observed = np.array([both, word - both, near - both, total - near - word + both])
    margins = np.array([word * near, word * (total - near), (total - word) * near])
    expected = np.vstack((margins, (total - word) * (total - near))) / total
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    scores: Floats = 2 * (observed * np.log(ratios)).sum(axis=0)
    return scores
