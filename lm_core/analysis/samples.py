"""Samples as the pages show them: scored, readably spaced, and one step at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base.arrays import Ints, offsets_of
from lm_core.models.evaluation import perplexity_of
from lm_core.models.ngram.distribution import Shaping, contexts_after
from lm_core.models.ngram.fast_sampler import Drawer
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.sampling import Sample, spell_texts
from lm_core.models.ngram.scoring import surprise
from lm_core.tokens.labels import labels
from lm_core.tokens.stream import END, START, UNKNOWN


def readable(model: Model, prompt: Sequence[str], drawn: Sequence[Ints]) -> list[str]:
    """Texts with natural spacing around punctuation, whichever word tokenizer cut them."""
    style = "characters" if model.settings.tokenizer == "characters" else "words"
    ids, offsets = np.concatenate([np.zeros(0, int), *drawn]), offsets_of([len(d) for d in drawn])
    return spell_texts(model.counts.stream.spellings, list(prompt), ids, offsets, style)


def sample_table(model: Model, samples: Sequence[Sample]) -> pd.DataFrame:
    """Each sample with its perplexity. One that did not reach </s> is not charged for it."""
    prompt = samples[0].prompt
    opening = np.concatenate(([START], model.ids_of(prompt)))
    ends = [np.array([END] * (sample.ended == "end"), int) for sample in samples]
    texts = [np.concatenate((opening, s.ids, end)) for s, end in zip(samples, ends, strict=True)]
    ids, starts = np.concatenate(texts), offsets_of([len(text) for text in texts])[:-1]
    scored = model.is_scored(ids)
    bits = np.add.reduceat(np.where(scored, surprise(model.probabilities(ids)), 0), starts)
    tokens = np.add.reduceat(scored, starts, dtype=np.int64)
    return pd.DataFrame(
        {
            "text": readable(model, prompt, [sample.ids for sample in samples]),
            "tokens": [len(prompt) + len(sample.ids) for sample in samples],
            "perplexity": np.where(tokens > 0, perplexity_of(bits / tokens.clip(min=1)), np.nan),
            "ended": [sample.ended for sample in samples],
        }
    )


class NextStep(NamedTuple):
    candidates: pd.DataFrame  # likeliest first: token, id, probability, chance
    left_out: float  # the probability of the tokens that are never drawn
    possible: int  # how many tokens can be drawn


def next_step(model: Model, opening: Ints, shaping: Shaping, unknown: bool, limit: int) -> NextStep:
    """The model's probability of each next token, and its chance of being drawn after shaping."""
    table = model.tokens_after(opening, unknown=True)
    drawable = (table.id != START) & ((table.id != UNKNOWN) | unknown)
    left_out = float(table.probability[~drawable].sum())
    table = table[drawable & (table.probability > 0)]
    ids, probabilities = table.id.to_numpy(), table.probability.to_numpy()
    chances = probabilities
    if len(table):
        weights, kept = shaping.apply(probabilities, np.ones(len(table), np.int64))
        chances = weights * kept / (weights * kept).sum()
    candidates = {
        "token": labels(model.counts.stream, ids[:limit]).to_pandas(),
        "id": ids[:limit],
        "probability": probabilities[:limit],
        "chance": chances[:limit],
    }
    return NextStep(pd.DataFrame(candidates), left_out, int(np.count_nonzero(chances)))


def draw_one(model: Model, opening: Ints, shaping: Shaping, unknown: bool, seed: int) -> int:
    return int(Drawer(model, shaping, unknown, seed).draw(contexts_after(model, opening))[0])
