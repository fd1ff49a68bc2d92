"""Generation is autoregressive: each round adds one token to each of many texts."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints, offsets_of
from lm_core.base.errors import SettingsError, check_number
from lm_core.models.sampler import NO_FOLLOWER, Sampler
from lm_core.tokens import END
from lm_core.tokens.writing import written

SHOWING_SECONDS = 0.1  # between two calls of `show`
MAX_SAMPLED_TOKENS = 200_000_000
STOP_REASONS = ("end", "limit", "no follower")

Show = Callable[[list[str]], object]  # is given the texts so far


class Sample(NamedTuple):
    text: str  # the prompt as typed and what was drawn, without markers
    ended: str  # one of STOP_REASONS
    ids: Ints  # the drawn tokens
    prompt: tuple[str, ...]  # its tokens
    typed_prompt: str


def check_amount(number: int, max_tokens: int) -> None:
    check_number("The number of samples", number, 0, 10_000_000, whole=True)
    check_number("The length limit", max_tokens, 0, 1_000_000, whole=True)
    if int(number) * int(max_tokens) > MAX_SAMPLED_TOKENS:
        raise SettingsError(
            f"That could be more than {MAX_SAMPLED_TOKENS:,} tokens. "
            "Ask for fewer samples or lower the length limit."
        )


def generate(
    sampler: Sampler, number: int, prompt: str, max_tokens: int, show: Show | None = None
) -> list[Sample]:
    check_amount(number, max_tokens)
    vocabulary = sampler.model.vocabulary
    opening = tuple(vocabulary.tokenizer.tokenize(prompt))
    sampler.start(vocabulary.opening(opening), number)
    running: Ints = np.arange(number)
    lengths, last_drawn = np.zeros(number, np.int64), np.zeros(number, np.int64)
    rounds: list[tuple[Ints, Ints]] = []

    def texts_so_far() -> tuple[list[str], Ints, Ints]:
        offsets = offsets_of(lengths)
        ids = np.empty(offsets[-1], np.int64)
        for position, (samples, tokens) in enumerate(rounds):
            ids[offsets.take(samples) + position] = tokens
        return written(vocabulary, prompt, ids, offsets), ids, offsets

    shown_at = time.monotonic()
    while len(running) and len(rounds) < max_tokens:
        tokens = last_drawn[running] = sampler.draw()
        going_on = ((tokens != END) & (tokens != NO_FOLLOWER)).nonzero()[0]
        running, tokens = running.take(going_on), tokens.take(going_on)
        rounds.append((running, tokens))
        lengths[running] = len(rounds)
        sampler.advance(going_on, tokens)
        if show and time.monotonic() - shown_at > SHOWING_SECONDS:
            # The next token may complete a character whose first bytes show as �.
            show([prompt + text[len(prompt) :].rstrip("�") for text in texts_so_far()[0]])
            shown_at = time.monotonic()

    texts, ids, offsets = texts_so_far()
    endings = np.select([last_drawn == END, last_drawn == NO_FOLLOWER], [0, 2], 1).tolist()
    bounds = offsets.tolist()
    return [
        Sample(text, STOP_REASONS[ending], ids[first:last], opening, prompt)
        for text, ending, first, last in zip(texts, endings, bounds, bounds[1:], strict=False)
    ]
