"""This module scores a model's samples, and shows sampling one step at a time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base.arrays import Ints, offsets_of
from lm_core.models import LanguageModel, Sample, SamplingParams
from lm_core.models.evaluation import perplexity_of, surprisal
from lm_core.models.sampler import NO_FOLLOWER
from lm_core.tokens import END, START, Vocabulary
from lm_core.tokens.writing import pieces

END_SIGN = " ¶"


def sample_table(model: LanguageModel, samples: Sequence[Sample]) -> pd.DataFrame:
    """Return each sample with its perplexity. One that did not reach </s> is not charged for it.

    `retypes` says whether its text, typed in again, is cut into the very tokens that were drawn.
    """
    if not samples:
        return pd.DataFrame(columns=["text", "tokens", "perplexity", "ended", "retypes"])
    prompt = samples[0].prompt
    opening = model.vocabulary.opening(prompt)
    ends = [np.array([END] if sample.ended == "end" else [], int) for sample in samples]
    texts = [np.concatenate((opening, s.ids, end)) for s, end in zip(samples, ends, strict=True)]
    ids, starts = np.concatenate(texts), offsets_of([len(text) for text in texts])[:-1]
    scored = model.vocabulary.is_scored(ids)
    bits = np.add.reduceat(np.where(scored, surprisal(model.probabilities(ids)), 0), starts)
    tokens = np.add.reduceat(scored, starts, dtype=np.int64)
    return pd.DataFrame(
        {
            "text": [sample.text for sample in samples],
            "tokens": [len(prompt) + len(sample.ids) for sample in samples],
            "perplexity": np.where(tokens > 0, perplexity_of(bits / tokens.clip(min=1)), np.nan),
            "ended": [sample.ended for sample in samples],
            "retypes": [_retypes(model, sample) for sample in samples],
        }
    )


def _retypes(model: LanguageModel, sample: Sample) -> bool:
    ids = model.vocabulary.ids_of(model.tokenizer.tokenize(sample.text.strip()))
    return np.array_equal(ids, [*model.vocabulary.ids_of(sample.prompt), *sample.ids])


class NextStep(NamedTuple):
    candidates: pd.DataFrame  # likeliest first: token, id, probability, chance
    left_out: float  # the model's probability for all the tokens that cannot be drawn
    possible: int  # how many tokens can be drawn
    is_reshaped: bool  # whether temperature, top-k or top-p changes any token's chance


def next_step(
    model: LanguageModel, opening: Ints, sampling_params: SamplingParams, unknown: bool, limit: int
) -> NextStep:
    """Return each next token's probability, and its chance under the sampling parameters."""
    ids, probabilities, chances, left_out = model.sampler(
        sampling_params, unknown, 0
    ).chances_after(opening)
    candidates = {
        "token": model.vocabulary.labels(ids[:limit]).to_pandas(),
        "id": ids[:limit],
        "probability": probabilities[:limit],
        "chance": chances[:limit],
    }
    is_reshaped = not np.allclose(chances * probabilities.sum(), probabilities, atol=0)
    return NextStep(pd.DataFrame(candidates), left_out, int(np.count_nonzero(chances)), is_reshaped)


def draw_one(
    model: LanguageModel, opening: Ints, sampling_params: SamplingParams, unknown: bool, seed: int
) -> int | None:
    sampler = model.sampler(sampling_params, unknown, seed)
    sampler.start(opening, 1)
    (token,) = sampler.draw().tolist()
    return None if token == NO_FOLLOWER else int(token)


def last_text(ids: Ints) -> Ints:
    """Return the history of the text in progress, where each END has begun another."""
    ends = np.flatnonzero(ids == END)
    return np.concatenate(([START], ids[ends[-1] + 1 :] if len(ends) else ids))


def pieces_so_far(vocabulary: Vocabulary, prompt: str, ids: Ints) -> list[str]:
    """Return the text of each token of a prompt and of the texts after it, with leading spaces."""
    edges = [0, *vocabulary.tokenizer.spans(prompt)[1]]
    found = [prompt[start:end] for start, end in pairwise(edges)]
    texts = np.split(ids, np.flatnonzero(ids == END) + 1) if len(ids) else []
    for number, own in enumerate(texts):
        spelt = pieces(vocabulary, "" if number else "".join(found), own)[1:]
        spelt[:1] = [f" {piece}" if number else piece for piece in spelt[:1]]
        found += [END_SIGN if id_ == END else piece for id_, piece in zip(own, spelt, strict=True)]
    return found
