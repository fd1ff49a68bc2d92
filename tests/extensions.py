"""A kind of model and a smoothing method that the product has never heard of."""

from dataclasses import dataclass

import numpy as np

from lm_core import LanguageModel
from lm_core.models import Recipe
from lm_core.models.ngram import Parameter, Smoothing
from lm_core.tokens import END, UNKNOWN, Vocabulary, Words, training_stream


class Echo(LanguageModel):
    """Repeats a token of the text so far with probability `weight`, and otherwise picks any."""

    def __init__(self, corpus, weight):
        self.vocabulary = Vocabulary.of(training_stream(corpus, Words(), end_marker=True))
        self.weight = weight

    def next_probabilities(self, history):
        uniform = np.zeros(self.vocabulary.width)
        uniform[[UNKNOWN, *self.vocabulary.known_ids]] = 1 / self.vocab_size
        repeated = history[1:] if len(history) > 1 else [END]
        echoed = np.bincount(repeated, minlength=len(uniform)) / len(repeated)
        return self.weight * echoed + (1 - self.weight) * uniform


def echo_recipe():
    @dataclass(frozen=True)
    class EchoRecipe(Recipe):
        weight: float = 0.25
        kind = "echo"

        def build(self, training):
            return Echo(training, self.weight)

        def describe(self):
            return f"Echo, weight {self.weight}"

    return EchoRecipe


def dirichlet_method():
    @dataclass(frozen=True)
    class Dirichlet(Smoothing):
        mu: float = 1.0
        name, title, source = "dirichlet", "Dirichlet prior", "MacKay and Peto (1995)"
        declared = (
            Parameter(
                "μ",
                "Weight of the lower order",
                "As if the lower order had been counted this many times.",
                allowed=(0.01, 10**5),
                grid=(1, 10, 100, 1000, 10_000),
                logarithmic=True,
            ),
        )

        def own(self, count, history, vocab_size):
            return count / (history.total + self.mu)

        def leftover(self, history, vocab_size):
            return self.mu / (history.total + self.mu)

    return Dirichlet
