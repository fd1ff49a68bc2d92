"""This module splits a corpus into training, development and test text."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from lm_core.base.errors import SettingsError, check_number
from lm_core.base.strings import offsets_and_bytes
from lm_core.text.corpus import Corpus

SMALLEST_TO_SPLIT = 20


@dataclass(frozen=True)
class Split:
    train: Corpus
    development: Corpus | None = None
    test: Corpus | None = None

    def parts(self) -> dict[str, Corpus]:
        named = {"training": self.train, "development": self.development, "test": self.test}
        return {name: part for name, part in named.items() if part is not None}

    def also_in_training(self, held_out: Corpus) -> int:
        """Count how many held-out texts occur, whole, in the training text."""
        repeated = self.train.texts.filter(pc.is_in(self.train.texts, held_out.texts))
        return int(pc.is_in(held_out.texts, repeated).true_count)

    @property
    def scored_role(self) -> str:
        """Name the part that a model is scored on: development, else test, else training."""
        return "development" if self.development else "test" if self.test else "training"

    @property
    def held_out(self) -> Corpus | None:
        """Return the part that a model is scored on, or None if that is the training text."""
        return None if self.scored_role == "training" else self.parts()[self.scored_role]

    @property
    def shared_parts(self) -> list[Corpus]:
        return list(self.parts().values())

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.parts().values())


def split(corpus: Corpus, development: float = 0.1, test: float = 0.1, seed: int = 0) -> Split:
    """Hold out these shares of the texts at random. A small exercise is trained on whole."""
    check_number("The development share", development, 0, 1)
    check_number("The test share", test, 0, 1)
    check_number("The seed", seed, 0, 2**64, whole=True)
    if development + test >= 1:
        raise SettingsError("That leaves nothing to train on. Hold out smaller shares.")
    if len(corpus) < SMALLEST_TO_SPLIT or development == test == 0:
        return Split(corpus)
    sizes = [max(int(share * len(corpus) + 1e-9), share > 0) for share in (test, development)]
    if sum(sizes) >= len(corpus):
        raise SettingsError("That leaves nothing to train on. Hold out smaller shares.")
    # The test text comes first, so that it stays the same when the development share changes.
    *held_out, training = np.split(shuffled(corpus, seed), np.cumsum(sizes))
    parts = [corpus.take(np.sort(rows)) if len(rows) else None for rows in reversed(held_out)]
    return Split(corpus.take(np.sort(training)), *parts)


def hold_out_for_tuning(train: Corpus) -> tuple[Corpus, Corpus]:
    """Split the training text into nine tenths, and a tenth to stand in for development text."""
    if len(train) < 2:
        raise SettingsError(
            "One text is too few to hold any out. Add more texts, or give development text."
        )
    held_out, kept = np.split(shuffled(train, 0), [max(len(train) // 10, 1)])
    return train.take(np.sort(kept)), train.take(np.sort(held_out))


def at_most(corpus: Corpus, nbytes: int) -> Corpus:
    """Return the corpus, or a fixed random sample of it if it has more than `nbytes`.

    The sample keeps at least one text.
    """
    offsets, _ = offsets_and_bytes(corpus.texts)
    if offsets[-1] <= nbytes:
        return corpus
    rows = shuffled(corpus, 0)
    fitting = np.searchsorted(np.cumsum(np.diff(offsets)[rows]), nbytes, "right")
    return corpus.take(np.sort(rows[: max(int(fitting), 1)]))


def sample_if_long(corpus: Corpus, nbytes: int) -> Corpus:
    """Return the whole corpus, unless a sample of this size would save over half of the work."""
    return corpus if corpus.texts.nbytes <= 2 * nbytes else at_most(corpus, nbytes)


def shuffled(corpus: Corpus, seed: int) -> np.ndarray:
    # NumPy promises that a bit generator's raw stream never changes, so saved splits stay the same.
    return np.argsort(np.random.PCG64(seed).random_raw(len(corpus)))
