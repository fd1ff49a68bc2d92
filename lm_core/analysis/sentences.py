"""Sentences ranked by perplexity, and the way from their probabilities to that figure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base import formatting
from lm_core.base.cache import cached
from lm_core.models import LanguageModel
from lm_core.models.evaluation import Evaluation
from lm_core.text.corpus import Corpus
from lm_core.tokens import MARKER_LABELS
from lm_core.tokens.markers import MARKER_SPELLINGS

TIE_DECIMALS = 9  # the same terms summed in another order can differ in the last places


@cached
def evaluated(model: LanguageModel, text: Corpus) -> Evaluation:
    return model.evaluate(text)


def ranks_of(entropies: pd.Series) -> pd.Series:
    """1 for the lowest; equal values share a rank."""
    ordered = entropies.sort_values()
    tied = np.isclose(ordered, ordered.shift(), rtol=0, atol=10**-TIE_DECIMALS)
    places = pd.Series(np.arange(1, len(ordered) + 1), ordered.index)
    return places.mask(tied).ffill().astype(int).sort_index()


def ranking(model: LanguageModel, sentences: Sequence[str]) -> pd.DataFrame:
    """The sentences, least surprising first, indexed by their place in the input."""
    typed = model.typed(sentences)
    result = model.evaluate(typed)
    scores = result.by_text()
    ranks = ranks_of(scores.entropy)
    table = {
        "rank": ranks,
        "tied": ranks.duplicated(keep=False),
        "sentence": list(typed),
        "perplexity": scores.perplexity,
        "entropy": scores.entropy,
        "probability": scores.bits.map(formatting.probability_from_bits),
        "geometric mean": scores.entropy.map(formatting.probability_from_bits),
        "tokens": scores.tokens,
        "unknown": scores.unknown,
        "impossible": [impossible_ngram(result, text) or "" for text in range(len(typed))],
    }
    return pd.DataFrame(table).sort_values("rank", kind="stable")


def labelled(model: LanguageModel, sentence: str) -> pd.DataFrame:
    """`explain`, with each token's label for the screen."""
    table = model.explain(sentence)
    shown = [
        MARKER_LABELS[MARKER_SPELLINGS.index(token)] if marker else model.tokenizer.label(token)
        for token, marker in zip(table.token, table.marker, strict=True)
    ]
    return table.assign(label=shown)


def impossible_ngram(result: Evaluation, text: int | None = None) -> str | None:
    """The label of the n-gram that makes a perplexity infinite."""
    ids = result.impossible_ids(text)
    return None if ids is None else result.stream.ngram_label(ids)


class Working(NamedTuple):
    steps: pd.DataFrame
    result: Evaluation
    underflow: int | None  # the row at which the plain product becomes 0 though no factor is


def working(model: LanguageModel, sentence: str) -> Working:
    """The running product of the probabilities, in a float and by logarithms."""
    tokens = labelled(model, sentence)
    product, bits = tokens.probability.cumprod(), tokens.surprise.cumsum()
    steps = {
        "token": tokens.label,
        "probability": tokens.probability,
        "product in a float": product,
        "true product": bits.map(formatting.probability_from_bits),
        "surprise": tokens.surprise,
        "total surprise": bits,
    }
    lost = np.flatnonzero((product == 0) & np.isfinite(bits))
    result = model.evaluate(model.typed([sentence]))
    return Working(pd.DataFrame(steps), result, int(lost[0]) if len(lost) else None)


def extremes(model: LanguageModel, texts: Corpus, number: int) -> tuple[list[str], list[str]]:
    """The distinct texts with the lowest and with the highest perplexity."""
    order = np.argsort(model.evaluate(texts).by_text().entropy.to_numpy(), kind="stable")
    distinct = texts.texts.take(order).unique()
    number = min(number, -(-len(distinct) // 2))
    return distinct[:number].to_pylist(), distinct[number:][-number:].to_pylist()[::-1]
