"""The small network beside Kneser-Ney: python -m tests.benchmarks.bench_network"""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import lm_core as lm
from lm_core.base.blas import one_blas_thread
from lm_core.models.neural import NetworkRecipe
from lm_core.models.neural.network_training import BATCH, HIDDEN_UNITS
from lm_core.models.ngram import Settings
from pages.server import cache
from tests.benchmarks.timing import best_seconds, print_header, print_row, published

TUNED_ON = "pride-and-prejudice.txt"
NOVELS = (TUNED_ON, "sherlock-holmes.txt", "alice.txt", "die-verwandlung.txt")
OPTIONS = {"cutoff": 4, "rare": "pool"}


def bare_products(network):
    """The seconds that the output layer's three products take in as many steps, on one core."""
    hidden, output = np.ones((BATCH, HIDDEN_UNITS), np.float32), network.weights.output

    def hundred_steps():
        for _ in range(100):
            scores = hidden @ output
            _ = scores @ output.T, hidden.T @ scores

    with one_blas_thread():
        return best_seconds(hundred_steps)[0] * network.history[-1].step / 100


def beside_kneser_ney(name):
    parts = lm.split(lm.read_corpus(published(name)))
    start = time.perf_counter()
    network = lm.train_network(parts.train, **OPTIONS)
    seconds = time.perf_counter() - start
    counted = lm.train(parts.train, order=5, smoothing=lm.KneserNey(), **OPTIONS)
    theirs, ours, mixed = (
        model.evaluate(parts.development).perplexity
        for model in (counted, network, lm.Mixture([counted, network]))
    )
    print_header(f"{name}, K = {network.known_tokens:,}")
    print_row("The network's perplexity against a 5-gram's", ours, theirs, "", at_most=1.05)
    print_row("Their even mixture's", mixed, theirs, "", at_most=0.9)
    print_row("Training against its largest products", seconds, bare_products(network), at_most=3)


def while_ten_train(corpus):
    def answer():
        cache.shared.drop_idle(0)
        Settings(order=3).build(corpus).evaluate(corpus)

    [alone] = best_seconds(answer, runs=10)
    with ThreadPoolExecutor(10) as pool:
        recipes = [NetworkRecipe(seed=seed, steps=100, **OPTIONS) for seed in range(10)]
        builds, waits = [pool.submit(recipe.build, corpus) for recipe in recipes], []
        while not all(build.done() for build in builds):
            waits += best_seconds(answer, runs=1)
    print_header("Counting and scoring a novel's trigrams while ten visitors train")
    print_row("The slowest answer against one when idle", max(waits), alone, at_most=10)


if __name__ == "__main__":
    if path := published(TUNED_ON):
        for novel in NOVELS:
            beside_kneser_ney(novel)
        while_ten_train(lm.read_corpus(path))
