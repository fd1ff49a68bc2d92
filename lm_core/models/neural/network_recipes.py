"""Every choice that defines a network, or its mixture with counts, is in a recipe."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from lm_core.base.errors import MAX_NUMBER, SettingsError, check_number
from lm_core.base.threads import Progress, no_progress
from lm_core.models.language_model import Texts, as_corpus
from lm_core.models.mixture import Mixture
from lm_core.models.neural.network import Network, network_name
from lm_core.models.neural.network_text import NetworkText, capped, prepared
from lm_core.models.neural.network_training import (
    LEARNING_RATE,
    Run,
    planned_steps,
    trained,
)
from lm_core.models.neural.ngram_baseline import baseline_loss, baseline_probabilities, tuned_weight
from lm_core.models.ngram import KneserNey, Model, Settings
from lm_core.models.recipe import Recipe, python_arguments
from lm_core.text.corpus import Corpus
from lm_core.tokens import DEFAULT_MERGES, VocabSize

MAX_CONTEXT, RIVAL_ORDER = 16, 5
QUICK_BYTES = 60_000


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
    text = recipe.text(as_corpus(corpus))
    run = Run(recipe.context, recipe.seed, float(learning_rate))
    return trained(text, run, recipe.steps, progress)


@dataclass(frozen=True)
class NetworkRecipe(Recipe):
    kind = "network"
    title = "Small neural network"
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
        """Return a recipe with an n-gram model's options for tokens and vocabulary."""
        return cls(**_fields_in_common(settings, cls) | own)

    @property
    def asked(self) -> Settings:
        """Return a Kneser-Ney 5-gram's settings with these options and no vocabulary cap."""
        options = _fields_in_common(self, Settings)
        return Settings(order=RIVAL_ORDER, smoothing=KneserNey(), **options)

    def settings(self, training: Corpus) -> Settings:
        """Return the 5-gram's settings for the network's capped vocabulary. Trains no model."""
        return capped(training, self.asked)[0]

    def text(self, training: Corpus) -> NetworkText:
        """Return the training text as the network reads it, with a part held out."""
        return prepared(training, self.asked, *capped(training, self.asked))

    def build(self, training: Corpus) -> Network:
        return trained(self.text(training), Run(self.context, self.seed), self.steps, no_progress)

    def planned_steps(self, training: Corpus) -> int:
        """Return the most steps that training takes if nobody stops it."""
        return planned_steps(self.text(training))

    def kneser_ney_loss(self, training: Corpus) -> float | None:
        """Return the 5-gram's loss on the held-out text, or None where nothing is held out."""
        return baseline_loss(baseline_probabilities(self.text(training)))

    def _choices(self) -> Hashable:
        return self.asked, self.context, self.seed, self.steps

    def is_same(self, other: Recipe) -> bool:
        return isinstance(other, NetworkRecipe) and self._choices() == other._choices()

    def describe(self) -> str:
        seed = f" · seed {self.seed}" if self.seed else ""
        stopped = "" if self.steps is None else f" · stopped at step {self.steps:,}"
        return network_name(self.asked, self.context) + seed + stopped

    def as_python(self, training: str) -> list[str]:
        options = dict(vars(self))
        if not self.asked.unfitted_tokenizer.has_merges:
            del options["merges"]
        return [f"model = lm.train_network(\n    {training},{python_arguments(options)})"]


@dataclass(frozen=True)
class MixtureRecipe(Recipe):
    """This recipe mixes a Kneser-Ney 5-gram and a network on one vocabulary, in that order."""

    kind = "mixture"
    title = "Network mixed with a 5-gram"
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
        return self.mix(
            network.settings.build(training),
            network,
            lambda: tuned_weight(network, baseline_probabilities(network.text)),
        )

    def mix(self, counts: Model, network: Network, tuned: Callable[[], float]) -> Mixture:
        weight = tuned() if self.weight is None else self.weight
        return Mixture([counts, network], [1 - weight, weight])

    def is_same(self, other: Recipe) -> bool:
        if not isinstance(other, MixtureRecipe):
            return False
        return self.weight == other.weight and self.network.is_same(other.network)

    def describe(self) -> str:
        weight = "tuned weight" if self.weight is None else f"weight {self.weight:g}"
        name, _, details = self.network.describe().partition(" · ")
        return f"{name} + 5-gram · {details} · {weight}"

    def as_python(self, training: str) -> list[str]:
        arguments = python_arguments(vars(self))
        return [
            "from lm_core.models.neural import MixtureRecipe, NetworkRecipe",
            f"model = MixtureRecipe({arguments}).build({training})",
        ]

    def to_plain(self) -> dict[str, Any]:
        return vars(self) | {"network": self.network.to_plain()}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        network = NetworkRecipe.from_plain(plain.get("network", {}))
        return super().from_plain(plain | {"network": network})


def _fields_in_common(recipe: Recipe, kind: type[Recipe]) -> dict[str, Any]:
    return {
        each.name: vars(recipe)[each.name] for each in fields(kind) if each.name in vars(recipe)
    }
