import random
from collections import Counter

import numpy as np
import pytest

from lm_core import AddK, Interpolation, MaximumLikelihood, SettingsError, train
from lm_core.tokens import END, START
from tests.reference import random_case

DRAWS = 4000


def shaped(table, temperature=1.0, top_k=None, top_p=1.0):
    """The chance of each id, worked out on the full table."""
    table = table[(table.id != START) & (table.probability > 0)]
    weights = (table.probability.to_numpy() ** (1 / temperature))[:top_k]
    weights = weights[np.cumsum(weights) - weights < top_p * weights.sum() * (1 - 1e-9)]
    return dict(zip(table.id, weights / weights.sum(), strict=False))


def assert_frequencies_match(drawn, chances):
    counts = Counter(drawn)
    assert set(counts) <= set(chances)
    for token, chance in chances.items():
        spread = (chance * (1 - chance) * len(drawn)) ** 0.5
        assert abs(counts[token] - chance * len(drawn)) <= 4.5 * spread + 2


@pytest.mark.parametrize("seed", range(200))
def test_frequencies_match_next_tokens(seed):
    texts, options, held_out = random_case(seed)
    rng = random.Random(seed)
    model = train(texts, **options)
    prompt, unknown = rng.choice(["", texts[0][:3], *held_out]), rng.random() < 0.3
    sampling_params = rng.choice(
        [
            {},
            {},
            {"temperature": 2.5},
            {"top_k": 3},
            {"top_p": 0.5},
            {"temperature": 0.7, "top_k": 6, "top_p": 0.9},
        ]
    )
    samples = model.sample(DRAWS, seed, prompt, max_tokens=1, unknown=unknown, **sampling_params)
    chances = shaped(model.next_tokens(prompt, unknown), **sampling_params)
    if chances:
        assert "no follower" not in {sample.ended for sample in samples}
        assert_frequencies_match([[*sample.ids, END][0] for sample in samples], chances)
    else:
        assert {sample.ended for sample in samples} == {"no follower"}


@pytest.mark.parametrize("sampling_params", [{}, {"temperature": 0.8}])
@pytest.mark.parametrize("smoothing", [None, AddK(0.1), MaximumLikelihood()])
def test_later_tokens_follow_their_whole_history(smoothing, sampling_params):
    texts = ["a b c d", "a b c e", "a b c d", "b b c f", "c c c a"]
    model = train(texts, order=4, smoothing=smoothing)
    samples = model.sample(3 * DRAWS, seed=1, max_tokens=4, **sampling_params)
    fourth = [[*sample.ids, END][3] for sample in samples if sample.text.startswith("a b c")]
    assert len(fourth) > 500
    assert_frequencies_match(fourth, shaped(model.next_tokens("a b c"), **sampling_params))


def test_one_seed_gives_one_output():
    model = train(["a b c", "a b d"], order=2)
    texts = [[sample.text for sample in model.sample(9, seed=seed)] for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]


@pytest.mark.parametrize("seed", range(40))
def test_asking_for_more_samples_leaves_the_first_ones_the_same(seed):
    texts, options, _ = random_case(seed)
    model, sampling_params = train(texts, **options), [{}, {"temperature": 0.7}][seed % 2]
    few, many = (
        [s.text for s in model.sample(n, seed, max_tokens=12, **sampling_params)] for n in (5, 9)
    )
    assert few == many[:5]


def test_each_sample_says_why_it_ended():
    def only(texts, **options):
        model = train(texts, order=2, smoothing=MaximumLikelihood(), **options)
        (sample,) = model.sample(1, greedy=True, max_tokens=4)
        return sample.text, sample.ended

    assert only(["a b"]) == ("a b", "end")
    assert only(["a b"], markers="none") == ("a b", "no follower")
    assert only(["a a a"]) == ("a a a a", "limit")


def test_a_prompt_opens_the_text_even_when_unseen():
    model = train(["the cat sat."], order=2, smoothing=Interpolation(0.9))
    assert model.sample(1, prompt="Zebras, the", greedy=True)[0].text == "Zebras, the cat sat."


def test_a_space_at_the_end_of_a_character_prompt_counts():
    model = train(["ab cd"], "characters", order=2, smoothing=MaximumLikelihood())
    assert model.next_tokens("ab ").token[0] == "c"


def test_sampling_ends_when_nearly_all_probability_is_unknown():
    model = train(["a b"], smoothing=AddK(1), vocab_size=10**15)
    assert set(" ".join(sample.text for sample in model.sample(50)).split()) == {"a", "b"}
    assert model.sample(1, max_tokens=2, unknown=True)[0].text == "⁇ ⁇"


@pytest.mark.parametrize(
    "options",
    [{"number": -1}, {"seed": -1}, {"temperature": -1}, {"top_k": 0}, {"top_p": 0}, {"top_p": 2}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(SettingsError):
        train(["a"]).sample(**options)
