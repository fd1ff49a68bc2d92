"""Texts that a model saw in training must not pass for new ones: that is data contamination."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from lm_core.analysis.matching.phrases import find_hashes, window_hashes
from lm_core.base.arrays import Flags, Ints, offsets_of
from lm_core.base.strings import lowercased
from lm_core.text import Corpus
from lm_core.tokens import FIRST_TOKEN, Words
from lm_core.tokens.stream import Cutter, tokenize, training_stream

SHARED_RUN = 8  # words in a row that two unrelated texts hardly ever share


type Overlap = Callable[[Corpus, Corpus, bool], Flags]  # such as `seen_in_training`


def seen_in_training(
    training: Corpus, texts: Corpus, is_cut_alike: bool, cut: Cutter = training_stream
) -> Flags:
    """Say which texts were seen. Those that were cut as the training text was must equal one."""
    return seen_whole(training, texts) if is_cut_alike else seen_in_part(training, texts, cut)


def seen_whole(training: Corpus, texts: Corpus) -> Flags:
    """Say which texts are training texts too, whatever their letter case."""
    ours, theirs = lowercased(texts.texts), lowercased(training.texts)
    # Arrow hashes the second argument, so the long one goes first.
    return np.asarray(pc.is_in(ours, theirs.filter(pc.is_in(theirs, ours))))


def seen_in_part(training: Corpus, texts: Corpus, cut: Cutter) -> Flags:
    """Say which texts were seen whole, or overlap training text that was cut into other units.

    Such a text shares a long run of words with it or, if it is short, stands whole inside it.
    """
    words = Words(lowercase=True)
    known, new = cut(training, words, False), tokenize(texts.texts, words, False)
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
        found, _ = find_hashes(running, hashes[wanted], run)
        seen[owners[wanted][np.isin(hashes[wanted], found)]] = True
    return seen
