"""Samples as the pages show them: scored, readably spaced, and one step at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base.arrays import Ints, offsets_of
from lm_core.models import LanguageModel, Sample, Shaping
from lm_core.models.evaluation import perplexity_of, surprise
from lm_core.models.generation import spell_texts
from lm_core.tokens import END, Words


def readable(model: LanguageModel, prompt: Sequence[str], drawn: Sequence[Ints]) -> list[str]:
    """Texts with natural spacing around punctuation, whichever word tokenizer cut them."""
    joiner = model.tokenizer if model.tokenizer.keeps_spaces else Words()
    ids, offsets = np.concatenate([np.zeros(0, int), *drawn]), offsets_of([len(d) for d in drawn])
    return spell_texts(model.vocabulary, joiner, list(prompt), ids, offsets)


def sample_table(model: LanguageModel, samples: Sequence[Sample]) -> pd.DataFrame:
    """Each sample with its perplexity. One that did not reach </s> is not charged for it."""
    prompt = samples[0].prompt
    opening = model.vocabulary.opening(prompt)
    ends = [np.array([END] if sample.ended == "end" else [], int) for sample in samples]
    texts = [np.concatenate((opening, s.ids, end)) for s, end in zip(samples, ends, strict=True)]
    ids, starts = np.concatenate(texts), offsets_of([len(text) for text in texts])[:-1]
    scored = model.vocabulary.is_scored(ids)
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


def next_step(
    model: LanguageModel, opening: Ints, shaping: Shaping, unknown: bool, limit: int
) -> NextStep:
    """The model's probability of each next token, and its chance of being drawn after shaping."""
    ids, probabilities, chances, left_out = model.sampler(shaping, unknown, 0).chances_after(
        opening
    )
    candidates = {
        "token": model.vocabulary.labels(ids[:limit]).to_pandas(),
        "id": ids[:limit],
        "probability": probabilities[:limit],
        "chance": chances[:limit],
    }
    return NextStep(pd.DataFrame(candidates), left_out, int(np.count_nonzero(chances)))


def draw_one(
    model: LanguageModel, opening: Ints, shaping: Shaping, unknown: bool, seed: int
) -> int:
    sampler = model.sampler(shaping, unknown, seed)
    sampler.start(opening, 1)
    return int(sampler.draw()[0])
