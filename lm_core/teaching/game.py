"""In Shannon's guessing game, a player and a model guess the same text under the same rules."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.analysis.comparison.overlap import seen_whole
from lm_core.base.arrays import Flags
from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.strings import lowercased, lowered
from lm_core.models import LanguageModel
from lm_core.teaching.random_texts import sample_texts, seeded_rng
from lm_core.text.corpus import Corpus
from lm_core.tokens import Tokenizer
from lm_core.tokens.bpe.spelling import LOOSE_BYTE

MAX_GUESSES = 3
SPACE_NAME = "space"  # a lone space is hard to see in a text box


class ModelGuess(NamedTuple):
    token: str
    probability: float  # of all its spellings in upper and lower case


@dataclass(frozen=True)
class Round:
    token: str
    player_guesses: tuple[str, ...]
    model_guesses: tuple[ModelGuess, ...]
    player_points: int
    model_points: int


@dataclass(frozen=True)
class Game:
    text: str  # as it was written
    tokens: tuple[str, ...]  # all that are in the game, including those still hidden
    tokenizer: Tokenizer
    asked: tuple[int, ...]  # the places of those to guess; the opening and punctuation are given
    rounds: tuple[Round, ...] = ()
    wrong_guesses: tuple[str, ...] = ()  # at the token now in play

    @property
    def revealed(self) -> tuple[str, ...]:
        return self.tokens if self.finished else self.tokens[: self.asked[len(self.rounds)]]

    @property
    def hidden_token(self) -> str:
        return self.tokens[len(self.revealed)]

    @property
    def revealed_text(self) -> str:
        """Return the text up to the hidden token, with any space before it."""
        starts, ends = self.tokenizer.spans(self.text)
        return self.text[
            : ends[len(self.tokens) - 1] if self.finished else starts[len(self.revealed)]
        ]

    @property
    def finished(self) -> bool:
        return len(self.rounds) == len(self.asked)

    @property
    def guesses_left(self) -> int:
        return 0 if self.finished else MAX_GUESSES - len(self.wrong_guesses)

    @property
    def player_score(self) -> int:
        return sum(played.player_points for played in self.rounds)

    @property
    def model_score(self) -> int:
        return sum(played.model_points for played in self.rounds)


def deal(model: LanguageModel, held_out: Corpus, seed: int) -> list[Game]:
    """Return games on different texts that the model never saw, those of playable length first."""
    unseen = np.arange(len(held_out))
    if model.training:
        unseen = np.flatnonzero(~seen_whole(model.training, held_out))
    if not len(unseen):
        raise CorpusError(
            "The model has seen every held-out text in training, so none makes a fair game. "
            "Give other held-out text, or choose another corpus."
        )
    shortest, longest = model.tokenizer.sentence_lengths
    sampled = sample_texts(held_out.take(unseen), seeded_rng(seed), model.tokenizer)
    sampled.sort(key=lambda text: (len(text[1]) < shortest, len(text[1]) > longest))
    games = [_game(text, tokens[:longest], model.tokenizer) for text, tokens in sampled]
    if not (games := [game for game in games if game.asked]):
        raise CorpusError(
            "The held-out text has no word short enough to guess. "
            "Choose the characters tokenizer, or another corpus."
        )
    return list({lowered(" ".join(game.tokens)): game for game in games}.values())


def _game(text: str, tokens: tuple[str, ...], tokenizer: Tokenizer) -> Game:
    words = np.flatnonzero(_is_asked(pa.array(tokens, pa.large_string()))).tolist()
    given = min(tokenizer.sentence_lengths[0] // 2, len(words) // 2)
    return Game(text, tokens, tokenizer, tuple(words[given:]))


def _is_asked(tokens: pa.Array) -> Flags:
    """Flag the tokens that are to be guessed: words, letters and spaces.

    The model would win on punctuation and endings such as 's.
    """
    is_word = np.asarray(pc.match_substring_regex(tokens, r"^(?:\s+$|(?:[^'].*)?[\pL\pN])"))
    is_typable = ~np.asarray(pc.match_substring_regex(tokens, LOOSE_BYTE))
    return np.asarray(is_word & is_typable)


def guess(game: Game, model: LanguageModel, typed: str) -> Game:
    """Play one guess at the next token.

    The turn ends at a right guess, or at the third wrong one.
    """
    _check_playable(game, model)
    token = _one_token(typed, game.tokenizer)
    if not _is_asked(pa.array([token], pa.large_string()))[0]:
        raise SettingsError("Punctuation is filled in for you. Guess what comes after it.")
    if _points(token, game.wrong_guesses):  # it was tried already
        return game
    guesses = (*game.wrong_guesses, token)
    if len(guesses) == MAX_GUESSES or _points(game.hidden_token, guesses):
        return _end_turn(game, model, guesses)
    return replace(game, wrong_guesses=guesses)


def give_up(game: Game, model: LanguageModel) -> Game:
    """End the turn with no points for the player. The model still plays it."""
    _check_playable(game, model)
    return _end_turn(game, model, game.wrong_guesses)


def replayed(game: Game, model: LanguageModel, moves: Iterable[str]) -> Game:
    """Return the game after these guesses, where "" gives up.

    It stops at a move that is not allowed.
    """
    with suppress(SettingsError):
        for typed in moves:
            game = guess(game, model, typed) if typed else give_up(game, model)
    return game


def shannon_bits(points: Sequence[int], vocabulary_size: int) -> float:
    """Return Shannon's (1951) upper estimate of a guesser's entropy, from each turn's points.

    A twin of the guesser could rebuild the text from the number of the right guess in each turn,
    so the entropy of those numbers is enough. After three misses, the token must be named too.
    """
    shares = np.bincount(points) / len(points)
    naming = shares[0] * np.log2(max(vocabulary_size - MAX_GUESSES, 1))
    shares = shares[shares > 0]
    return float((shares * np.log2(1 / shares)).sum() + naming)


def _check_playable(game: Game, model: LanguageModel) -> None:
    if game.finished:
        raise SettingsError("This text is finished. Start a new game.")
    if game.tokenizer != model.tokenizer:
        raise SettingsError("The model's tokens have changed since this game. Start a new game.")


def _one_token(typed: str, tokenizer: Tokenizer) -> str:
    if tokenizer.keeps_spaces and (typed.isspace() or typed.strip().lower() == SPACE_NAME):
        return " "
    cut = replace(tokenizer, lowercase=False).tokenize
    tokens = min(cut(typed.strip()), cut(f" {typed.strip()}"), key=len)  # a subword holds its space
    if tokens[1:] and tokens[1].startswith("'"):  # "won't" is a guess at "won"
        tokens = [token for token in tokens if not token.startswith("'")]
    if len(tokens) == 1:
        return tokens[0]
    space = f", or the word “{SPACE_NAME}” for a space" if tokenizer.keeps_spaces else ""
    cause = f"That guess is {len(tokens):,} tokens." if tokens else "The guess is blank."
    raise SettingsError(f"{cause} Type one {tokenizer.unit}{space}.")


def _end_turn(game: Game, model: LanguageModel, guesses: tuple[str, ...]) -> Game:
    token, models = game.hidden_token, _model_guesses(model, game.revealed)
    model_points = _points(token, tuple(own.token for own in models))
    played = Round(token, guesses, models, _points(token, guesses), model_points)
    return replace(game, rounds=(*game.rounds, played), wrong_guesses=())


def _model_guesses(model: LanguageModel, revealed: tuple[str, ...]) -> tuple[ModelGuess, ...]:
    """Return the likeliest words.

    Like the player, the model spends only one guess on “The” and “the”.
    """
    table = model.tokens_after(model.vocabulary.opening(revealed))
    is_asked = _is_asked(model.vocabulary.spellings.take(table["id"].to_numpy()))
    table = table[~table["marker"] & (table["probability"] > 0) & is_asked]
    spellings = model.vocabulary.spellings.take(table["id"].to_numpy())
    groups = _folded(spellings).dictionary_encode().indices.to_numpy()
    totals = np.bincount(groups, table["probability"].to_numpy())
    return tuple(
        ModelGuess(spellings[np.argmax(groups == group)].as_py(), float(totals[group]))
        for group in np.argsort(-totals, kind="stable")[:MAX_GUESSES]
    )


def _points(token: str, guesses: tuple[str, ...]) -> int:
    """Return 3 if the first guess is the token, 2 for the second, 1 for the third, or else 0."""
    wanted, *tried = _folded(pa.array([token, *guesses], pa.large_string())).to_pylist()
    return MAX_GUESSES - tried.index(wanted) if wanted in tried else 0


def _folded(tokens: pa.Array) -> pa.Array:
    """Lowercase the tokens and strip their leading spaces, so that guesses can be compared.

    A space stands for the tabs and line breaks that nobody can type.
    """
    space = pa.scalar(" ", pa.large_string())
    return pc.if_else(pc.utf8_is_space(tokens), space, lowercased(pc.utf8_ltrim(tokens, " ")))
