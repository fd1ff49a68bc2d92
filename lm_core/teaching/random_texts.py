"""This module samples texts from a corpus by seed, at a cost that does not grow with its size."""

from itertools import pairwise
from random import Random

import numpy as np
import pyarrow.compute as pc

from lm_core.base.errors import check_number
from lm_core.text.corpus import Corpus, tidy
from lm_core.tokens import Tokenizer
from lm_core.tokens.stream import tokenize

SAMPLED_TEXTS = 500
SAMPLED_CHARACTERS = 200_000


def seeded_rng(seed: int) -> Random:
    check_number("The seed", seed, 0, 2**64, whole=True)
    return Random(int(seed))


def sample_texts(
    corpus: Corpus, rng: Random, tokenizer: Tokenizer
) -> list[tuple[str, tuple[str, ...]]]:
    """Return some texts with their tokens, in random order. A long text gives only its opening."""
    rows = rng.sample(range(len(corpus)), min(len(corpus), SAMPLED_TEXTS))
    texts, limit = corpus.texts.take(np.array(rows)), SAMPLED_CHARACTERS // len(rows)
    openings = tidy(pc.utf8_slice_codeunits(texts, 0, limit))
    stream = tokenize(openings, tokenizer, end_marker=False)
    tokens = stream.spell(stream.ids)
    # The last token of an opening may be half a word.
    was_cut = pc.greater(pc.utf8_length(texts), limit).to_pylist()
    bounds = pairwise(stream.starts.tolist())
    return [
        (text, tuple(tokens[start + 1 : end - 1 if cut else end]))
        for text, (start, end), cut in zip(openings.to_pylist(), bounds, was_cut, strict=True)
    ]
