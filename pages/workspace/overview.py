"""A corpus's overview needs no model, so it works whatever the settings are."""

from itertools import pairwise

import numpy as np
import pandas as pd

from lm_core.analysis.counts import Size, corpus_size
from lm_core.models.ngram import Settings
from lm_core.text import SEPARATORS, Corpus, Split, is_tokenised
from lm_core.tokens import Stream
from pages.server import streams
from pages.server.cache import cached

FIRST_TEXTS, FIRST_TOKENS = 4, 60


def _stream(corpus: Corpus, settings: Settings) -> Stream:
    return streams.stream(corpus, *settings.counting.tokenizing)


def size_of_training(corpus: Corpus, settings: Settings) -> Size:
    return corpus_size(_stream(corpus, settings), settings.cutoff)


@cached
def also_in_training(training: Corpus, held_out: Corpus) -> int:
    return Split(training).also_in_training(held_out)


def looks_tokenised(corpus: Corpus) -> bool:
    return is_tokenised(corpus.texts)


def first_texts(corpus: Corpus, settings: Settings) -> list[list[str]]:
    """Return the labels of the first tokens of the corpus's first few texts."""
    stream, texts = _stream(corpus, settings), []
    for first, last in pairwise(stream.starts[: FIRST_TEXTS + 1].tolist()):
        shown = stream.labels(stream.ids[first : min(last, first + FIRST_TOKENS)]).to_pylist()
        if last - first > FIRST_TOKENS:
            shown.append("…")
        texts.append([label[:100] for label in shown])
    return texts


def text_lengths(corpus: Corpus, settings: Settings) -> pd.DataFrame:
    """Count the texts that have 1 token, 2 to 3, 4 to 7 and so on."""
    lengths = _stream(corpus, settings).text_lengths()
    texts = np.bincount(np.log2(lengths).astype(int))
    powers = range(int(np.argmax(texts > 0)), len(texts))
    names = [f"{2**p:,}–{2 ** (p + 1) - 1:,} tokens" if p else "1 token" for p in powers]
    return pd.DataFrame({"tokens": names, "texts": texts[powers.start :]})


def files_read(corpus: Corpus) -> pd.DataFrame:
    rows = (vars(file) | {"removed": "; ".join(file.removed)} for file in corpus.readings)
    table = pd.DataFrame(rows).drop(columns="columns").dropna(axis="columns", how="all")
    return table.replace({"separator": SEPARATORS})
