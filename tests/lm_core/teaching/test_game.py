import pickle
from dataclasses import replace

import pytest

from lm_core import Corpus, CorpusError, MaximumLikelihood, SettingsError, train
from lm_core.teaching import deal
from lm_core.teaching.game import give_up, guess, shannon_bits

# 16 counted tokens: cat 4, `</s>` 4, the 3, The 2, dog 2, sat 1.
MODEL = train(
    ["cat cat cat cat", "the the the", "The The", "dog dog sat"], smoothing=MaximumLikelihood()
)


def start(text, model=MODEL):
    return deal(model, Corpus.from_texts([text]), 0)[0]


def from_the_top(text, model=MODEL):
    """With no opening given, and every token to guess."""
    game = start(text, model)
    return replace(game, asked=tuple(range(len(game.tokens))))


def play(game, *guesses, model=MODEL):
    for typed in guesses:
        game = guess(game, model, typed)
    return game


@pytest.mark.parametrize(
    ("guesses", "points"),
    [(["CAT"], 3), (["a", "cat"], 2), (["a", "A", "b", "a", "cat"], 1), (["a", "b", "c"], 0)],
)
def test_the_players_points(guesses, points):
    game = play(from_the_top("cat sat"), *guesses)
    assert (game.revealed, game.player_score, game.guesses_left) == (("cat",), points, 3)


def test_the_model_joins_cases_skips_markers_and_earns_the_same_points():
    game = from_the_top("THE cat dog sat")
    while not game.finished:
        game = give_up(game, MODEL)
    assert [played.model_points for played in game.rounds] == [3, 2, 1, 0]
    assert (game.model_score, game.player_score, game.guesses_left) == (6, 0, 0)
    tokens, probabilities = zip(*game.rounds[0].model_guesses, strict=True)
    assert tokens == ("the", "cat", "dog")
    assert probabilities == pytest.approx((5 / 16, 4 / 16, 2 / 16))
    with pytest.raises(SettingsError, match="finished"):
        guess(game, MODEL, "a")


def test_the_model_follows_the_history_and_never_guesses_the_impossible():
    model = train(["a b"], order=2, smoothing=MaximumLikelihood())
    game = play(from_the_top("a b x y", model), "a", "b", "x", "y", model=model)
    assert [played.model_guesses for played in game.rounds] == [(("a", 1),), (("b", 1),), (), ()]


def test_giving_up_keeps_the_wrong_guesses():
    game = play(from_the_top("cat sat"), "dog")
    assert (game.rounds, game.revealed_text, game.guesses_left) == ((), "", 2)
    assert give_up(game, MODEL).rounds[0].player_guesses == ("dog",)


@pytest.mark.parametrize("space", [" ", "Space"])
def test_any_white_space_can_be_guessed(space):
    model = train(["a b"], "characters")
    game = play(from_the_top("a b\tc", model), "a", space, "b ", space, "c", model=model)
    assert (game.player_score, game.revealed_text) == (15, "a b\tc")


@pytest.mark.parametrize(
    ("tokenizer", "typed"),
    [
        ("words", " "),
        ("words", "two words"),
        ("words", "<b>"),
        ("whitespace", "a b"),
        ("characters", "ab"),
        ("characters", ""),
    ],
)
def test_a_guess_is_exactly_one_token(tokenizer, typed):
    model = train(["a b"], tokenizer)
    with pytest.raises(SettingsError, match="Type one"):
        guess(start("b a", model), model, typed)


def test_the_game_opens_with_a_few_words_and_asks_only_for_words():
    model = train(["a , . , . 's 's b"])
    game = start("Well, you see, Jo won’t go, ever.", model)
    assert game.revealed_text == "Well, you see, "
    with pytest.raises(SettingsError, match="Punctuation is filled in"):
        guess(game, model, ",")
    game = play(game, "jo", "won't", "go", "ever", model=model)
    assert (game.finished, game.player_score, game.revealed_text[-5:]) == (True, 12, "ever.")
    assert [each.token for each in game.rounds[0].model_guesses] == ["a", "b"]


@pytest.mark.parametrize(
    ("points", "bits"), [([3, 3], 0), ([3, 3, 2, 1], 1.5), ([3, 0], 1 + 10 / 2), ([0], 10)]
)
def test_shannons_estimate(points, bits):
    assert shannon_bits(points, 1027) == pytest.approx(bits)


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "characters"])
def test_seeded_games_are_playable_and_small(stories, tokenizer):
    model = train(stories.train, tokenizer, order=2)
    games = [deal(model, stories.test, seed)[0] for seed in range(6)]
    assert games[0] == deal(model, stories.test, 0)[0]
    assert len(set(games)) > 1
    shortest, longest = (15, 50) if tokenizer == "characters" else (6, 16)
    assert all(shortest <= len(game.tokens) <= longest for game in games)
    perfect = play(games[0], *(games[0].tokens[place] for place in games[0].asked), model=model)
    assert perfect.player_score == 3 * len(perfect.asked) > 0
    assert len(pickle.dumps(perfect)) < 20_000  # no model inside


def test_no_text_is_dealt_twice_or_was_seen_in_training():
    model = train(["Emma", "noah"], "characters")
    held_out = Corpus.from_texts(["emma", "ava", "noah", "Ava", "liam", "ava"])
    assert sorted("".join(game.tokens).lower() for game in deal(model, held_out, 0)) == [
        "ava",
        "liam",
    ]
    with pytest.raises(CorpusError, match="seen every held-out text"):
        start("noah", model)


def test_texts_of_other_lengths():
    assert len(start("a b " * 250_000).tokens) == 16
    assert start("a").tokens == ("a",)
    with pytest.raises(CorpusError, match="characters tokenizer"):
        start("a" * 10**6)


def test_a_model_with_other_tokens_is_refused():
    with pytest.raises(SettingsError, match="new game"):
        give_up(start("cat"), train(["cat"], "characters"))
