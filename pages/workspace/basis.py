"""A figure's basis is the model and the text behind it, and any sample taken of either."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from lm_core.base.formatting import counted
from lm_core.models import Evaluation, LanguageModel, Recipe
from lm_core.text import Corpus, Split, sample_if_long
from pages.server.cache import cached

STAND_IN = "held-out training"


@cached
def evaluated(model: LanguageModel, text: Corpus) -> Evaluation:
    return model.evaluate(text)


def affordable(corpus: Corpus, nbytes: int) -> Corpus:
    """Return the whole corpus, or a sample that all visitors share."""
    return corpus if corpus.texts.nbytes <= nbytes else _sample_if_long(corpus, nbytes)


_sample_if_long = cached(sample_if_long)


@dataclass(frozen=True)
class Basis[AnyModel: LanguageModel]:
    model: AnyModel
    text: Corpus
    role: str  # development, test, training or STAND_IN
    texts_in_role: int  # of which `text` may be a sample
    training_texts: int = 0  # of which the model may have counted fewer
    size_raised: bool = False  # whether V is above the one that was chosen

    @property
    def cache_key(self) -> Hashable:
        return self.model.cache_key, self.text.cache_key

    @property
    def result(self) -> Evaluation:
        return evaluated(self.model, self.text)

    @property
    def where(self) -> str:
        """Name the scored text for a caption, such as “a sample of the test text”."""
        is_sample = len(self.text) < self.texts_in_role
        return f"a sample of the {self.role} text" if is_sample else f"{self.role} text"

    @property
    def caveats(self) -> list[str]:
        """List each way in which this is not the chosen model on a whole part of the corpus."""
        caveats, countable, unit = [], self.training_texts, self.text.unit
        if self.role == STAND_IN:
            countable -= self.texts_in_role
            caveats.append(
                f"With no development text, the model is counted here without "
                f"{self.texts_in_role:,} of its {self.training_texts:,} training {unit}s, "
                "and scored on what was left out."
            )
        if self.model.training and len(self.model.training) < countable:
            sampled = f"{len(self.model.training):,} of {countable:,} training {unit}s"
            caveats.append(f"For speed, this counts a sample: {sampled}.")
        if len(self.text) < self.texts_in_role:
            sampled = f"{len(self.text):,} of {counted(self.texts_in_role, unit)}"
            caveats.append(f"For speed, this scores a sample: {sampled}.")
        if self.size_raised:
            caveats.append(
                f"V is {self.model.vocab_size:,} here, to leave room for unknown tokens."
            )
        return caveats


class Headline(NamedTuple):
    basis: Basis[LanguageModel]
    test: Evaluation | None  # the final figure, where it is asked for beside the headline


def whole(
    model: LanguageModel, parts: Split, role: str | None = None, nbytes: int = Recipe.quick_bytes
) -> Basis[LanguageModel]:
    """Pair the model with one part, by default the scored one, sampled if it exceeds `nbytes`."""
    role = role or parts.scored_role
    part = parts.parts()[role]
    return Basis(model, affordable(part, nbytes), role, len(part))
