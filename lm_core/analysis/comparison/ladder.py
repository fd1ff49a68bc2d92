"""The ladder has ever better models of one corpus, on subwords so that bits per byte compare."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from lm_core.base.arrays import Flags
from lm_core.models import Evaluation, LanguageModel
from lm_core.models.neural import MixtureRecipe, NetworkRecipe
from lm_core.models.ngram import Settings, default_smoothing
from lm_core.text import Corpus
from lm_core.tokens import BytePairs

MERGES = 4000  # with 1,000, mixing in the network gains next to nothing on a novel
_COUNTED = [
    Settings(BytePairs.name, order=order, smoothing=default_smoothing(order), merges=MERGES)
    for order in (1, 2, 5)
]
MIXTURE = MixtureRecipe(NetworkRecipe.like(_COUNTED[0]))
LADDER = (*_COUNTED, MIXTURE)


class Costs(NamedTuple):
    bits_per_byte: float
    inside_words: float  # the bits for all subwords that continue a word
    elsewhere: float  # the bits for all other tokens


def subword_costs(model: LanguageModel, text: Corpus) -> Costs:
    """Return what a subword model spends on finishing words, and on everything else."""
    result = model.evaluate(text)
    inside = _continues_a_word(result)[model.vocabulary.is_scored(result.stream.ids[:-1])]
    bits = result.surprise
    return Costs(result.bits_per_byte or 0, float(bits[inside].sum()), float(bits[~inside].sum()))


def _continues_a_word(result: Evaluation) -> Flags:
    ids, spellings = result.stream.ids[:-1], result.stream.spellings
    opens, closes = (
        np.asarray(pc.match_substring_regex(spellings, letter)) for letter in (r"^\pL", r"\pL$")
    )
    inside: Flags = opens[ids] & np.roll(closes[ids], 1)
    return inside
