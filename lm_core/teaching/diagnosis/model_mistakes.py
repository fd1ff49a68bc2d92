"""This module tries models with other markers, case, tokens, V or add-k denominator."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import SettingsError
from lm_core.models.ngram import AddK, Smoothing
from lm_core.models.ngram.counting.tables import History
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.options import Options
from lm_core.teaching.diagnosis.differences import Difference, Differences
from lm_core.tokens import FIRST_TOKEN, Vocabulary

MARKER_MESSAGES = {
    "end": "You scored `</s>` at the end of each sentence, and used `<s>` only as a history.",
    "both": "You counted and scored both `<s>` and `</s>`.",
    "none": "You did not count or score the end marker `</s>`.",
}
CASE_MESSAGES = {
    True: "You put everything in lower case.",
    False: "You kept capital letters, so “The” and “the” are different tokens.",
}
TOKENIZER_MESSAGES = {
    "words": "You split punctuation from the words.",
    "whitespace": "You split only at spaces, so punctuation stays on its word.",
}


class _OpenVocabulary(Vocabulary):
    @property
    def unknown_tokens(self) -> int:
        return max(super().unknown_tokens, 1)


class AnyVocabSizeModel(Model):
    """This model puts any V into the formulas, as a student does, even if the sum exceeds 1."""

    def __post_init__(self) -> None:
        pass

    @cached_property
    def vocabulary(self) -> Vocabulary:
        fields: dict[str, Any] = vars(self.counts.vocabulary) | {"size": self.settings.vocab_size}
        return _OpenVocabulary(**fields)


@dataclass(frozen=True)
class _WrongDenominator(AddK):
    """This mistaken add-k computes (c(h,w) + k) / (c(h) + below), where `below` should be kV."""

    below: float = 0

    def __post_init__(self) -> None:
        pass

    def own(self, count: Ints, history: History, vocab_size: int) -> Floats:
        return (count + self.k) / (history.total + self.below)

    def leftover(self, history: History, vocab_size: int) -> Floats:
        return np.zeros(np.shape(history.total))


def _denominator_mistakes(smoothing: Smoothing) -> Iterator[tuple[Difference, Smoothing]]:
    if smoothing.name != AddK.name:
        return
    (k,) = smoothing.arguments
    due = "V" if k == 1 else "k × V"
    mistakes = {
        f"You added {k:g} to each count, but did not add {due} to the denominator.": 0,
        f"You added {k:g} to the denominator, where {due} belongs.": k,
    }
    for message, below in mistakes.items():
        yield Difference("denominator", message, message), _WrongDenominator(k, below)


def model_variants(ours: Model) -> Iterator[tuple[Differences, Model]]:
    """Yield our model, and those that other markers, case, tokens, V and denominators give."""
    choices = [
        _setting_choices(ours.settings, "markers", MARKER_MESSAGES),
        _setting_choices(ours.settings, "lowercase", CASE_MESSAGES),
        _setting_choices(ours.settings, "tokenizer", TOKENIZER_MESSAGES),
    ]
    for chosen in product(*choices):
        differences = tuple(difference for own in chosen for difference in own)
        changes = {difference.topic: difference.choice for difference in differences}
        counted = ours.with_settings(vocab_size="auto", **changes)
        with suppress(SettingsError):  # our V may be too small for these tokens
            yield differences, counted.with_settings(vocab_size=ours.settings.vocab_size)
        for mistake, smoothing in _denominator_mistakes(ours.smoothing):
            yield (
                (*differences, mistake),
                counted.with_settings(smoothing=smoothing, vocab_size=None),
            )
        for size, model in _size_variants(counted):
            yield (*differences, size), model


def _setting_choices(settings: Options, name: str, messages: dict[Any, str]) -> list[Differences]:
    ours = getattr(settings, name)
    others = [choice for choice in messages if choice != ours and ours in messages]
    return [(), *((Difference(name, choice, messages[choice]),) for choice in others)]


def _size_variants(model: Model) -> Iterator[tuple[Difference, Model]]:
    known = model.known_tokens
    plain = model.vocabulary.seen_width - FIRST_TOKEN
    length, texts = int(model.counts.stream.frequencies[FIRST_TOKEN:].sum()), len(model.training)
    sizes = {
        "the distinct tokens without any marker": plain,
        "the known tokens, with no place for an unknown one": known,
        "the known tokens and one more, for `<unk>` or `<s>`": known + 1,
        "the known tokens and two more, such as `<unk>` and `<s>`": known + 2,
        "the distinct tokens without any marker, and one more": plain + 1,
        "how many tokens the corpus has, not how many different ones": length,
        "how many tokens the corpus has with each `</s>`, not how many different ones": length
        + texts,
        "how many tokens the corpus has with both markers, not how many different ones": length
        + 2 * texts,
    }
    for choice, size in sizes.items():
        if size:
            message = f"You used the vocabulary size V = {size:,}: {choice}."
            resized = AnyVocabSizeModel(model.counts, replace(model.settings, vocab_size=size))
            yield Difference("vocab_size", choice, message), resized
    with suppress(SettingsError):  # pooled tokens need room
        message = f"You closed the vocabulary at V = {known:,}: an unknown token is impossible."
        yield Difference("vocab_size", "closed", message), model.with_settings(vocab_size="closed")
