"""Where several files make up one corpus, each can have its own figures."""

import numpy as np
import pandas as pd

from lm_core.models import Evaluation
from lm_core.models.evaluation import perplexity_of
from lm_core.text import Corpus

FILE = "file"  # the label column that reading several files adds


def file_of_each(texts: Corpus) -> pd.Series:
    names, edges = texts.files()
    return pd.Series(names, dtype="str").repeat(np.diff(edges).tolist()).reset_index(drop=True)


def files_of(texts: Corpus) -> list[str]:
    """Return the files that these texts come from, in their order."""
    return list(dict.fromkeys(texts.files()[0]))


def by_file(result: Evaluation, texts: Corpus) -> pd.DataFrame:
    """Return a row per file, with the figures that the file would get by itself."""
    rows = result.by_text().assign(spelling=result.spelling_bits(), bytes=result.text_bytes)
    groups = rows.astype({"spelling": float}).groupby(file_of_each(texts).rename(FILE), sort=False)
    sums = groups.sum(min_count=1)
    entropy = sums.bits / sums.tokens
    columns = {
        "texts": groups.size(),
        "tokens": sums.tokens,
        "perplexity": perplexity_of(entropy.to_numpy()),
        "entropy": entropy,
        "bits per byte": sums.spelling / sums.bytes,
        "coverage": 1 - sums.unknown / sums.tokens,
    }
    return pd.DataFrame(columns).reset_index()
