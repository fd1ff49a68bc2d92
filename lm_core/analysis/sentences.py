"""This module ranks sentences by perplexity, and shows how their probabilities lead to it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base import formatting
from lm_core.models import LanguageModel
from lm_core.models.evaluation import Evaluation
from lm_core.text.corpus import Corpus
from lm_core.tokens import FIRST_TOKEN

TIE_DECIMALS = 9  # the same terms summed in another order can differ in the last places


def ranks_of(entropies: pd.Series) -> pd.Series:
    """Rank from 1 for the lowest. Equal values share a rank; if all are infinite, none has one."""
    if not np.isfinite(entropies).any():
        return entropies.where(np.isfinite(entropies))
    ordered = entropies.sort_values()
    tied = np.isclose(ordered, ordered.shift(), rtol=0, atol=10**-TIE_DECIMALS)
    places = pd.Series(np.arange(1, len(ordered) + 1), ordered.index)
    return places.mask(tied).ffill().astype(int).sort_index()


class Ranking(NamedTuple):
    table: pd.DataFrame  # least surprising first, indexed by the place in the input
    result: Evaluation


def ranking(model: LanguageModel, sentences: Corpus) -> Ranking:
    result = model.evaluate(sentences)
    scores = result.by_text()
    ranks = ranks_of(scores.entropy)
    table = {
        "rank": ranks,
        "tied": ranks.duplicated(keep=False) & ranks.notna(),
        "sentence": list(sentences),
        "perplexity": scores.perplexity,
        "entropy": scores.entropy,
        "log2 probability": -scores.bits,  # the probability itself can be too small for a float
        "probability": np.exp2(-scores.bits),
        "geometric mean": np.exp2(-scores.entropy),
        "tokens": scores.tokens,
        "unknown": scores.unknown,
        "impossible": [
            impossible_ngram(result, text) if is_infinite else ""
            for text, is_infinite in enumerate(np.isinf(scores.bits))
        ],
    }
    return Ranking(pd.DataFrame(table).sort_values("rank", kind="stable"), result)


def scored_tokens(result: Evaluation, text: int = 0) -> pd.DataFrame:
    """Return a row for each scored token of one text, with its label for the screen."""
    first, last = result.text_starts[text : text + 2]
    end = result.stream.starts[text + 1]
    ids, bits = result.stream.ids[end - (last - first) : end], result.surprise[first:last]
    columns = {
        "label": result.stream.labels(ids).to_pandas(),
        "probability": np.exp2(-bits),
        "surprise": bits,
        "known": result.known[first:last],
        "marker": ids < FIRST_TOKEN,
    }
    return pd.DataFrame(columns)


def likeliest_at(model: LanguageModel, sentence: str, token: int, number: int) -> pd.DataFrame:
    """Return the likeliest known tokens in place of a sentence's scored token, counted from 0."""
    encoded = model.encode(model.typed([sentence]))
    table = model.tokens_after(encoded.ids[: np.flatnonzero(encoded.scored)[token]])
    table = table[table.probability > 0].head(number)
    labels = model.vocabulary.labels(table.id.to_numpy()).to_pandas()
    return pd.DataFrame({"token": labels, "probability": table.probability})


def token_surprisals(result: Evaluation) -> pd.DataFrame:
    """Return the surprisal of each scored token of each text. Texts are numbered from 1."""
    texts = {text + 1: scored_tokens(result, text) for text in range(result.texts)}
    table = pd.concat(texts, names=["sentence"]).reset_index("sentence")
    return table.rename(columns={"label": "token", "surprise": "surprisal in bits"})


def chance_of_word(model: LanguageModel, context: str, word: str) -> float:
    """Return the joint probability of the word's tokens, after the context and a space."""
    history = model.vocabulary.opening(model.tokenize(f"{context} {word}"))
    return float(model.probabilities(history)[1 + len(model.tokenize(context)) :].prod())


def impossible_ngram(result: Evaluation, text: int | None = None) -> str | None:
    """Return the label of the n-gram that makes a perplexity infinite, if there is one."""
    ids = result.impossible_ids(text)
    return None if ids is None else result.stream.ngram_label(ids)


def first_unknown(result: Evaluation) -> str | None:
    if not result.unknown_tokens:
        return None
    text = int(result.text_starts.searchsorted(result.known.argmin(), "right")) - 1
    return str(scored_tokens(result, text).query("not known").label.iloc[0])


class Working(NamedTuple):
    steps: pd.DataFrame
    result: Evaluation
    underflow: int | None  # the row at which the plain product becomes 0 though no factor is


def working(model: LanguageModel, sentence: str) -> Working:
    """Return the running product of the probabilities, both in a float and by logarithms."""
    result = model.evaluate(model.typed([sentence]))
    tokens = scored_tokens(result)
    product, bits = tokens.probability.cumprod(), tokens.surprise.cumsum()
    steps = {
        "token": tokens.label,
        "probability": tokens.probability,
        "product in a float": product,
        "true product": bits.map(formatting.probability_from_bits),
        "surprisal": tokens.surprise,
        "total surprisal": bits,
    }
    lost = np.flatnonzero((product == 0) & np.isfinite(bits))
    return Working(pd.DataFrame(steps), result, int(lost[0]) if len(lost) else None)


def by_difficulty(model: LanguageModel, texts: Corpus) -> pd.DataFrame:
    """Return every text's row of the ranking, easiest first, with its number among the texts."""
    table = ranking(model, texts).table
    return table.set_axis(table.index + 1).rename_axis("number").reset_index()


def extremes(result: Evaluation, texts: Corpus, number: int) -> tuple[list[str], list[str]]:
    """Return the distinct texts with the lowest perplexity, and those with the highest."""
    order = np.argsort(result.by_text().entropy.to_numpy(), kind="stable")
    distinct = texts.texts.take(order).unique()
    number = min(number, -(-len(distinct) // 2))
    return distinct[:number].to_pylist(), distinct[number:][-number:].to_pylist()[::-1]
