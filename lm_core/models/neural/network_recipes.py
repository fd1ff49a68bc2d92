"""Every choice that defines a network, or its mixture with counts, and building them as jobs."""

from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

import numpy as np

from lm_core.base import jobs
from lm_core.base.cache import shared
from lm_core.base.errors import MAX_NUMBER, SettingsError, check_choice, check_number
from lm_core.base.threads import Progress, no_progress
from lm_core.models.language_model import Texts, as_corpus
from lm_core.models.mixture import Mixture
from lm_core.models.neural.network import Checkpoint, Network, network_name
from lm_core.models.neural.network_rival import rival_loss, tuned_weight
from lm_core.models.neural.network_text import NetworkText, capped, prepared
from lm_core.models.neural.network_training import (
    LEARNING_RATE,
    Run,
    bytes_to_train,
    planned_steps,
    trained,
)
from lm_core.models.ngram import KneserNey, Settings
from lm_core.models.recipe import Recipe
from lm_core.text.corpus import Corpus
from lm_core.tokens import DEFAULT_MERGES, VocabSize, Vocabulary, training_stream
from lm_core.tokens.stream import shared_stream

MAX_CONTEXT, RIVAL_ORDER = 16, 5
PREPARING_BYTES_PER_TOKEN, QUICK_BYTES = 16, 60_000


def train_network(
    corpus: Texts,
    context: int = 3,
    seed: int = 0,
    *,
    tokenizer: str = "words",
    lowercase: bool = False,
    cutoff: int = 0,
    rare: str = "drop",
    vocab_size: VocabSize = "auto",
    markers: str = "end",
    merges: int = DEFAULT_MERGES,
    steps: int | None = None,
    learning_rate: float = LEARNING_RATE,
    progress: Progress = no_progress,
) -> Network:
    """Train a small feed-forward network, for at most `steps`. Tokens are chosen as in `train`."""
    check_number("The learning rate", learning_rate, 1e-6, 1000)
    recipe = NetworkRecipe(
        tokenizer, lowercase, cutoff, rare, vocab_size, markers, merges, context, seed, steps
    )
    corpus, asked = as_corpus(corpus), recipe.asked
    text = prepared(corpus, asked, *capped(corpus, asked, training_stream))
    run = Run(recipe.context, recipe.seed, float(learning_rate))
    return trained(text, run, recipe.steps, progress)


@dataclass(frozen=True)
class NetworkRecipe(Recipe):
    kind = "network"
    quick_bytes = QUICK_BYTES

    tokenizer: str = "words"
    lowercase: bool = False
    cutoff: int = 0
    rare: str = "drop"
    vocab_size: VocabSize = "auto"
    markers: str = "end"
    merges: int = DEFAULT_MERGES
    context: int = 3
    seed: int = 0
    steps: int | None = None  # where training was stopped; None lets it finish

    def __post_init__(self) -> None:
        _ = self.asked  # which checks the options for tokens and vocabulary
        check_number("The context", self.context, 1, MAX_CONTEXT, whole=True)
        check_number("The seed", self.seed, 0, 2**64, whole=True)
        if self.steps is not None:
            check_number("The number of steps", self.steps, 0, MAX_NUMBER, whole=True)
        for name, value in vars(self).items():
            if isinstance(value, np.generic):
                object.__setattr__(self, name, value.item())

    @classmethod
    def like(cls, settings: Settings, **own: Any) -> NetworkRecipe:
        """With an n-gram model's options for tokens and vocabulary."""
        return cls(**_fields_in_common(settings, cls) | own)

    @property
    def asked(self) -> Settings:
        """The Kneser-Ney 5-gram with these options, before the vocabulary is capped."""
        options = _fields_in_common(self, Settings)
        return Settings(order=RIVAL_ORDER, smoothing=KneserNey(), **options)

    def settings(self, training: Corpus) -> Settings:
        """That 5-gram with the vocabulary that the network gets on this text. Trains nothing."""
        return capped(training, self.asked, shared_stream)[0]

    def vocabulary(self, training: Corpus, size: int | None) -> Vocabulary:
        vocabulary = capped(training, self.asked, shared_stream)[1]
        return vocabulary.sized(size) if size and vocabulary.unknown_tokens else vocabulary

    def build(self, training: Corpus) -> Network:
        if (built := self.built(training)) is not None:
            return built
        text, key = self._text(training), self._key(training)

        def publish(so_far: Network) -> None:
            # The model first, so that whoever sees a checkpoint can stop there.
            shared.put(replace(self, steps=so_far.history[-1].step)._key(training), so_far)
            shared.put((key, "checkpoints"), so_far.history)

        work = partial(trained, text, Run(self.context, self.seed), self.steps, publish=publish)
        needed = partial(bytes_to_train, text)
        return jobs.cached_run(key, "Training the network", work, needed, is_long=True)

    def built(self, training: Corpus) -> Network | None:
        """The network, if it is there already. This never waits."""
        network: Network | None = shared.peek(self._key(training))
        return network

    def checkpoints(self, training: Corpus) -> tuple[Checkpoint, ...]:
        """Those so far, of training that is under way, broken off or done. This never waits."""
        if (built := self.built(training)) is not None:
            return built.history
        return shared.peek((self._key(training), "checkpoints")) or ()

    def planned_steps(self, training: Corpus) -> int:
        """The most that training takes if nobody stops it."""
        return planned_steps(self._text(training))

    def kneser_ney_loss(self, training: Corpus) -> float | None:
        """The line for held-out loss to pass; None where the text is too short to hold any out."""
        return rival_loss(self._text(training))

    def _text(self, training: Corpus) -> NetworkText:
        settings, vocabulary = capped(training, self.asked, shared_stream)
        return jobs.cached_run(
            ("network text", training.cache_key, self.asked),
            "Holding out some text",
            lambda _: prepared(training, self.asked, settings, vocabulary),
            lambda: len(vocabulary.training.ids) * PREPARING_BYTES_PER_TOKEN,
        )

    def _key(self, training: Corpus) -> Hashable:
        return self.kind, training.cache_key, self._choices()

    def _choices(self) -> Hashable:
        return self.asked, self.context, self.seed, self.steps

    def is_same(self, other: Recipe) -> bool:
        return isinstance(other, NetworkRecipe) and self._choices() == other._choices()

    def describe(self) -> str:
        seed = f" · seed {self.seed}" if self.seed else ""
        stopped = "" if self.steps is None else f" · stopped at step {self.steps:,}"
        return network_name(self.asked, self.context) + seed + stopped

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> NetworkRecipe:
        return cls(**_checked_fields(cls, plain))


@dataclass(frozen=True)
class MixtureRecipe(Recipe):
    """A Kneser-Ney 5-gram and a network on one vocabulary, in that order."""

    kind = "mixture"
    quick_bytes = QUICK_BYTES

    network: NetworkRecipe = field(default_factory=NetworkRecipe)
    weight: float | None = None  # the network's; None tunes it on held-out training text

    def __post_init__(self) -> None:
        if not isinstance(self.network, NetworkRecipe):
            raise SettingsError(f"A mixture needs a network's recipe, not {self.network!r:.40}.")
        if self.weight is not None:
            check_number("The network's weight", self.weight, 0, 1)
            object.__setattr__(self, "weight", float(self.weight))

    def build(self, training: Corpus) -> Mixture:
        network = self.network.build(training)
        weight = tuned_weight(network) if self.weight is None else self.weight
        return Mixture([network.settings.build(training), network], [1 - weight, weight])

    def vocabulary(self, training: Corpus, size: int | None) -> Vocabulary:
        return self.network.vocabulary(training, size)

    def is_same(self, other: Recipe) -> bool:
        if not isinstance(other, MixtureRecipe):
            return False
        return self.weight == other.weight and self.network.is_same(other.network)

    def describe(self) -> str:
        weight = "tuned weight" if self.weight is None else f"weight {self.weight:g}"
        return f"{self.network.describe()} · mixed with Kneser-Ney, {weight}"

    def to_plain(self) -> dict[str, Any]:
        return vars(self) | {"network": self.network.to_plain()}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> MixtureRecipe:
        network = NetworkRecipe.from_plain(_checked_fields(cls, plain).get("network", {}))
        return cls(network, plain.get("weight"))


def _fields_in_common(recipe: Recipe, kind: type[Recipe]) -> dict[str, Any]:
    return {
        each.name: vars(recipe)[each.name] for each in fields(kind) if each.name in vars(recipe)
    }


def _checked_fields(kind: type[Recipe], plain: object) -> dict[str, Any]:
    if not isinstance(plain, dict):
        raise SettingsError(f"A {kind.kind} cannot be {plain!r:.40}. Give its settings by name.")
    for name in plain:
        check_choice(f"A {kind.kind}'s setting", name, [each.name for each in fields(kind)])
    return plain
