"""The tokens that tell two corpora apart."""

import numpy as np
import pandas as pd
import pyarrow as pa

from lm_core.base.cache import cached
from lm_core.text.corpus import Corpus
from lm_core.tokens import FIRST_TOKEN, UNKNOWN, Tokenizer
from lm_core.tokens.stream import shared_fit, shared_stream

PRIOR_SHARE = 0.1  # imagined text, with both corpora's frequencies, as a share of their size


@cached
def distinctive_tokens(
    first: Corpus, second: Corpus, tokenizer: Tokenizer, number: int = 15
) -> pd.DataFrame:
    """Each side's most distinctive tokens, by the z-score of their log odds ratio.

    The prior (Monroe, Colaresi and Quinn, 2008) keeps a token seen once or twice from winning.
    A positive score leans to the first corpus.
    """
    if tokenizer.has_merges:  # only the same tokens can be compared
        tokenizer = shared_fit(Corpus(pa.concat_arrays([first.texts, second.texts])), tokenizer)
    ours, theirs = (shared_stream(corpus, tokenizer, True) for corpus in (first, second))
    ids = ours.translate(theirs)
    only_theirs = FIRST_TOKEN + np.flatnonzero(ids[FIRST_TOKEN:] == UNKNOWN)
    ids[only_theirs] = len(ours.frequencies) + np.arange(len(only_theirs))
    counts = np.zeros((2, len(ours.frequencies) + len(only_theirs)))
    counts[0, : len(ours.frequencies)], counts[1, ids] = ours.frequencies, theirs.frequencies
    counts = counts[:, FIRST_TOKEN:]

    padded = counts + PRIOR_SHARE * counts.sum(axis=0)
    others = np.maximum(padded.sum(axis=1, keepdims=True) - padded, PRIOR_SHARE)
    log_odds = np.log(padded / others)
    leaning = np.sign(counts[0] * counts[1].sum() - counts[1] * counts[0].sum())
    scores = (log_odds[0] - log_odds[1]) / np.sqrt((1 / padded).sum(axis=0))
    scores[leaning == 0] = 0
    ranking = np.argsort(-scores, kind="stable")
    rows = np.concatenate(
        (ranking[scores[ranking] > 0][:number], ranking[scores[ranking] < 0][::-1][:number])
    )
    names = pa.concat_arrays(
        [ours.labels(np.arange(FIRST_TOKEN, len(ours.frequencies))), theirs.labels(only_theirs)]
    )
    return pd.DataFrame(
        {
            "token": names.take(rows).to_pandas(),
            "score": scores[rows],
            "count in first": counts[0, rows].astype(int),
            "count in second": counts[1, rows].astype(int),
        }
    )
