from itertools import product

import numpy as np
import pytest

import lm_core as lm
from lm_core.analysis.embeddings import (
    continuations,
    is_too_small,
    neighbours,
    unseen_examples,
    vector_map,
)

ANIMALS, PEOPLE = ["cat", "dog", "fox"], ["boy", "girl", "king"]
NEW = "the red cat ran"


@pytest.fixture(scope="module")
def network():
    texts = [
        f"the {colour} {noun} {verb} {'away' if noun in ANIMALS else 'home'}"
        for colour, noun, verb in product(["red", "old"], ANIMALS + PEOPLE, ["ran", "went"])
    ]
    return lm.train_network([text for text in texts if "cat ran" not in text] * 6)


def test_words_that_are_used_alike_are_near(network):
    assert set(neighbours(network, "dog", 2).token) == {"cat", "fox"}
    places = vector_map(network).set_index("token")[["x", "y"]]
    distances = np.hypot(*(places - places.loc["dog"]).to_numpy().T)
    assert distances[places.index == "fox"] < distances[places.index == "king"]
    assert places.x.var() > places.y.var() > 0


@pytest.mark.parametrize("word", ["", "zebra", "c at", "<s>"])
def test_only_a_known_token_has_neighbours(network, word):
    with pytest.raises(lm.CorpusError, match="no embedding"):
        neighbours(network, word)


def test_the_rule_for_a_small_corpus(network):
    assert is_too_small(network)
    assert not is_too_small(lm.train_network(["a b c d e"] * 10_000, steps=0))


def test_the_network_generalises_where_counting_backs_off(network):
    found = continuations(network, NEW)
    assert (found.offered, found.matched, found.is_unseen) == (4, 1, True)
    away = found.table.set_index("token").loc["away"]
    assert away.network > 0.9 > 0.6 > away.counting
    assert not continuations(network, "the red dog ran").is_unseen
    assert not continuations(network, "").is_unseen


def test_examples_come_from_held_out_text(network):
    found = unseen_examples(network, lm.Corpus.from_texts(["the old dog ran away", f"{NEW} away"]))
    [example] = found.examples
    assert (example.context, example.actual) == (["red", "cat", "ran"], "away")
    assert found.network_bits < found.counting_bits
    assert unseen_examples(network, network.training) == ([], 0, None, None)
