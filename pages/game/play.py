"""Shannon's guessing game is replayed on each run from the moves that the workspace holds."""

from functools import partial

import pandas as pd
import streamlit as st

from lm_core import Corpus, LanguageModel
from lm_core.base.formatting import counted, number, percent
from lm_core.teaching import Game, Round, deal, guess, replayed, shannon_bits
from lm_core.tokens import Subwords, Tokenizer
from pages.game import choices
from pages.server.cache import cached
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, show_error, submit_button


def _in_play(live: LiveWorkspace, held_out: Corpus) -> tuple[Game, int]:
    """Return the game so far, and the number of texts that were dealt."""
    games = deal(live.model, held_out, live.sampling.seed)
    moves = live[choices.GUESSES].split("\n")[:-1]
    game = games[min(live[choices.GAME_TEXT], len(games)) - 1]
    return _after(game, live.model, moves), len(games)


def _after(game: Game, model: LanguageModel, moves: list[str]) -> Game:
    for move in moves:
        if (played := _replayed(game, model, [move])) == game:  # that move is not allowed
            break
        game = played
    return game


_replayed = cached(replayed)


def _move(live: LiveWorkspace, is_guess: bool, typed: str) -> None:
    if held_out := live.parts.held_out:
        if is_guess:
            guess(_in_play(live, held_out)[0], live.model, typed)  # it refuses what is no guess
        live.choose(choices.GUESSES, f"{live[choices.GUESSES]}{typed if is_guess else ''}\n")


def play(live: LiveWorkspace, held_out: Corpus) -> None:
    game, dealt = _in_play(live, held_out)
    place, tokenizer = live[choices.GAME_TEXT], live.model.tokenizer
    with st.container(horizontal=True, vertical_alignment="center"):
        st.metric("You", game.player_score, width=110)
        st.metric("The model", game.model_score, width=140)
        next_text = partial(live.choose, choices.GAME_TEXT, place + 1)
        button(live, f"New {held_out.unit}", "new-text", next_text, disabled=place >= dealt)
        if place >= dealt:
            st.caption("This is the last one that was dealt.")
    blank = "" if game.finished else "▁" if tokenizer.keeps_spaces else "▁▁▁"
    text.cards([text.card(text.plain(game.revealed_text + blank), [])])
    if game.finished:
        lead = game.player_score - game.model_score
        st.success("You win." if lead > 0 else "The model wins." if lead else "It is a draw.")
        _entropies(live, game)
    else:
        unit = tokenizer.unit + (" (or the word “space”)" if tokenizer.keeps_spaces else "")
        if isinstance(tokenizer, Subwords):
            unit = "token: a short word, or a piece of one"
        with st.form("guessing", clear_on_submit=True, border=False):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input(
                    f"Your guess at the next {unit}", key="guess", max_chars=100, width=390
                )
                submit_button(
                    live, "Guess", "guess", "guess", partial(_move, live, True), type="primary"
                )
                submit_button(live, "Give up", "guess", "guess", partial(_move, live, False))
            show_error(live, "guess")
    if game.wrong_guesses:
        wrong = ", ".join(text.code(tokenizer.label(token)) for token in game.wrong_guesses)
        st.write(f"Not {wrong}. Guesses left: {game.guesses_left}.")
    if game.rounds:
        rounds = pd.DataFrame(_row(played, tokenizer) for played in reversed(game.rounds))
        tables.table(rounds, "game", "Each token with both players' guesses, latest first", rows=6)
    if live.model.context == 0:
        st.caption("A unigram ignores context. Raise the order for a real contest.")


def _entropies(live: LiveWorkspace, game: Game) -> None:
    unit, size = game.tokenizer.unit, live.model.known_tokens
    players = {
        "Your": [played.player_points for played in game.rounds],
        "The model's": [played.model_points for played in game.rounds],
    }
    with st.container(horizontal=True):
        for whose, points in players.items():
            st.metric(f"{whose} entropy, bits per {unit}", number(shannon_bits(points, size), 1))
    st.caption(
        "Shannon's estimate, for both: the entropy of which guess was right, plus "
        f"log₂ of the rest of the {size:,} known tokens for each miss. Lower is better. It errs "
        f"on the high side in a long game, and is rough from {counted(len(game.rounds), unit)}."
    )


def _row(played: Round, tokenizer: Tokenizer) -> dict[str, object]:
    label = tokenizer.label
    guesses = (
        f"{label(each.token)} ({percent(each.probability)})" for each in played.model_guesses
    )
    return {
        "token": label(played.token),
        "your guesses": "   ".join(map(label, played.player_guesses)),
        "your points": played.player_points,
        "the model's guesses": "   ".join(guesses),
        "its points": played.model_points,
    }
