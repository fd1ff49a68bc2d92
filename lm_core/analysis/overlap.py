"""Which texts a model has seen in training, so that they do not pass for new ones."""

import numpy as np
import pyarrow.compute as pc

from lm_core.analysis.runs import occurrences, window_hashes
from lm_core.base.arrays import Flags, Ints, offsets_of
from lm_core.base.cache import cached
from lm_core.base.strings import lowercased
from lm_core.text import Corpus
from lm_core.tokens import FIRST_TOKEN, Words
from lm_core.tokens.stream import shared_stream, tokenize

SHARED_RUN = 8  # words in a row that two unrelated texts hardly ever share


@cached
def seen_whole(training: Corpus, texts: Corpus) -> Flags:
    """Which texts are training texts too, whatever their letter case."""
    ours, theirs = lowercased(texts.texts), lowercased(training.texts)
    # Arrow hashes the second argument, so the long one goes first.
    return np.asarray(pc.is_in(ours, theirs.filter(pc.is_in(theirs, ours))))


@cached
def seen_in_part(training: Corpus, texts: Corpus) -> Flags:
    """Those, and the texts that overlap training text which was cut into other units.

    Such a text shares a long run of words with it or, if it is short, stands whole inside it.
    """
    words = Words(lowercase=True)
    known, new = shared_stream(training, words, False), tokenize(texts.texts, words, False)
    running = known.ids[known.ids >= FIRST_TOKEN]  # no text's edge interrupts a run
    ids = known.translate(new)[new.ids[new.ids >= FIRST_TOKEN]]
    lengths = np.diff(new.starts) - 1
    text_of, ends = np.arange(len(texts)).repeat(lengths), offsets_of(lengths)[1:]
    runs = lengths.clip(max=SHARED_RUN)
    seen = seen_whole(training, texts).copy()
    for run in np.unique(runs).tolist():
        hashes = window_hashes(ids, run)
        owners: Ints = text_of[: len(hashes)]
        wanted = (runs[owners] == run) & (np.arange(len(hashes)) + run <= ends[owners])
        found, _ = occurrences(running, hashes[wanted], run)
        seen[owners[wanted][np.isin(hashes[wanted], found)]] = True
    return seen
