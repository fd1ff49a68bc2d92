"""This module maps a pretrained model's ids to and from a `Vocabulary`'s, where markers lead."""

import numpy as np
import pyarrow as pa

from lm_core.base.arrays import Floats, Ints
from lm_core.models.neural.pretrained.folders import CONFIG, TOKENIZER, damaged
from lm_core.models.neural.transformer.config import Config
from lm_core.tokens import END, FIRST_TOKEN, START, PretrainedTokenizer, Vocabulary
from lm_core.tokens.markers import MARKER_SPELLINGS
from lm_core.tokens.pretrained import unused_token
from lm_core.tokens.stream import Stream


def vocabulary_of(tokenizer: PretrainedTokenizer, config: Config) -> Vocabulary:
    """Return the model's vocabulary, in which END stands for its end-of-text (EOS) tokens.

    END can be drawn, but evaluation scores no text for it.
    """
    if len(tokenizer.all_tokens) > config.tokens:
        raise damaged(TOKENIZER, f"has more tokens than its {CONFIG} allows")
    unused = map(unused_token, range(len(tokenizer.all_tokens), config.tokens))
    markers, padding = (pa.array(each, pa.large_string()) for each in (MARKER_SPELLINGS, unused))
    spellings = pa.concat_arrays([markers, tokenizer.all_tokens, padding])
    known_ids = np.delete(np.arange(config.tokens), list(config.ends)) + FIRST_TOKEN
    if config.ends:
        known_ids = np.append(END, known_ids)
    # It has seen every token, in a training text that we do not have.
    frequencies = np.zeros(len(spellings), np.int64)
    no_text = Stream(tokenizer, spellings, np.array([START]), np.array([0]), frequencies, None)
    return Vocabulary(
        tokenizer, spellings, no_text, "none", len(spellings), known_ids, len(known_ids)
    )


def own_ids(ids: Ints, config: Config) -> Ints:
    ids = np.asarray(ids, np.int64)
    own = np.where(ids < FIRST_TOKEN, config.start, ids - FIRST_TOKEN)
    return np.where(ids == END, config.ends[0], own) if config.ends else own


def by_vocabulary_id(probabilities: Floats, config: Config) -> Floats:
    """Move probabilities from the model's ids to the vocabulary's, summing EOS tokens in END."""
    moved = np.zeros((*probabilities.shape[:-1], FIRST_TOKEN + config.tokens))
    moved[..., FIRST_TOKEN:] = probabilities
    ends = [FIRST_TOKEN + end for end in set(config.ends)]
    moved[..., END] = moved[..., ends].sum(axis=-1)
    moved[..., ends] = 0
    return moved
