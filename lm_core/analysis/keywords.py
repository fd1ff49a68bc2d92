"""Keywords are the tokens, or n-grams, that tell two corpora apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from lm_core.analysis.matching.phrases import find_hashes, window_hashes
from lm_core.analysis.matching.stopwords import NO_STOPWORDS, Stopwords
from lm_core.base.arrays import Flags, Floats, Ints, highest
from lm_core.tokens import FIRST_TOKEN, UNKNOWN
from lm_core.tokens.lexicon import Lexicon
from lm_core.tokens.stream import Stream

PRIOR_SHARE = 0.1  # imagined text, with both corpora's frequencies, as a share of their size


def log_odds_scores(counts: Ints, totals: Ints) -> Floats:
    """Return the z-score of each column's log odds ratio, from a row of counts for each corpus.

    The prior (Monroe, Colaresi and Quinn, 2008) keeps what was seen once or twice from winning.
    """
    padded = counts + PRIOR_SHARE * counts.sum(axis=0)
    others = np.maximum((totals + PRIOR_SHARE * totals.sum())[:, None] - padded, PRIOR_SHARE)
    log_odds = np.log(padded / others)
    scores: Floats = (log_odds[0] - log_odds[1]) / np.sqrt((1 / padded).sum(axis=0))
    scores[counts[0] * totals[1] == counts[1] * totals[0]] = 0
    return scores


def distinctive_ngrams(
    ours: Stream,
    theirs: Stream,
    length: int = 1,
    stopwords: Stopwords = NO_STOPWORDS,
    number: int = 15,
) -> pd.DataFrame:
    """Return each side's most distinctive n-grams. A positive score leans to the first side.

    Both streams must have been cut by the same fitted tokenizer.
    """
    lexicon, counts, translation = _on_one_lexicon(ours, theirs)
    shown = stopwords.shown(lexicon.spellings, counts.sum(axis=0))
    shown[:FIRST_TOKEN] = False
    if length == 1:  # these are counted already
        ids = np.flatnonzero(shown)
        counts = counts[:, ids]
    else:
        ids = np.concatenate((ours.ids, translation[theirs.ids]))
        hashes, counts = _counted(np.split(ids, [len(ours.ids)]), shown, length)
    totals = [np.maximum(each.text_lengths() - length + 1, 0).sum() for each in (ours, theirs)]
    scores = log_odds_scores(counts, np.array(totals))
    rows = np.concatenate((_highest(scores, number), _highest(-scores, number)))
    starts = rows
    if length > 1:
        found, positions = find_hashes(ids, hashes[rows], length)
        starts = positions[found.searchsorted(hashes[rows])]
    names = [lexicon.ngram_label(ids[start : start + length]) for start in starts.tolist()]
    return pd.DataFrame(
        {
            "token" if length == 1 else "n-gram": names,
            "score": scores[rows],
            "count in first": counts[0, rows],
            "count in second": counts[1, rows],
        }
    )


def _on_one_lexicon(ours: Stream, theirs: Stream) -> tuple[Lexicon, Ints, Ints]:
    """Return a joint lexicon, with our tokens first, each side's counts, and their ids in it."""
    ids = ours.translate(theirs)
    only_theirs = FIRST_TOKEN + np.flatnonzero(ids[FIRST_TOKEN:] == UNKNOWN)
    ids[only_theirs] = len(ours.spellings) + np.arange(len(only_theirs))
    spellings = pa.concat_arrays([ours.spellings, theirs.spellings.take(only_theirs)])
    counts = np.zeros((2, len(spellings)), np.int64)
    counts[0, : len(ours.spellings)], counts[1, ids] = ours.frequencies, theirs.frequencies
    return Lexicon(ours.tokenizer, spellings), counts, ids.astype(np.int32)


def _counted(streams: Sequence[Ints], shown: Flags, length: int) -> tuple[np.ndarray, Ints]:
    """Return the hash of each n-gram made of shown tokens, and its count in each stream."""
    sides = []
    for ids in streams:
        hashes, is_shown = window_hashes(ids, length), shown[ids]
        is_whole = [is_shown[place : place + len(hashes)] for place in range(length)]
        sides.append(np.unique(hashes[np.logical_and.reduce(is_whole)], return_counts=True))
    both, _ = np.unique(np.concatenate([own for own, _ in sides]), return_counts=True)
    counts = np.zeros((len(streams), len(both)), np.int64)
    for row, (own, times) in zip(counts, sides, strict=True):
        row[both.searchsorted(own)] = times
    return both, counts


def _highest(scores: Floats, number: int) -> Ints:
    """Return the rows of the highest positive scores."""
    rows = np.flatnonzero(scores > 0)
    return rows[highest(scores[rows], number)]
