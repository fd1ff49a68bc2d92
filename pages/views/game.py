"""Shannon's guessing game."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from lm_core import Corpus
from lm_core.base.formatting import percent
from lm_core.teaching import Game, Round, deal, give_up, guess
from lm_core.tokens import Tokenizer
from pages.ui import tables, text
from pages.ui.state import LiveWorkspace, guarded


@dataclass
class _Match:
    """The games on offer, the one in play, and what they were dealt from."""

    basis: object
    games: list[Game]
    number: int = 0


def play(live: LiveWorkspace, held_out: Corpus) -> None:
    model, seed = live.model, live.sampling.seed
    tokenizer = model.tokenizer
    basis = live.parts.train.cache_key, held_out.cache_key, tokenizer, seed
    if getattr(st.session_state.get("game"), "basis", None) != basis:
        st.session_state["game"] = _Match(basis, deal(model, held_out, seed))
    match: _Match = st.session_state["game"]

    def next_text() -> None:
        match.number += 1

    def take_guess() -> None:
        match.games[match.number] = guess(game, live.model, st.session_state["guess"])

    def pass_turn() -> None:
        match.games[match.number] = give_up(game, live.model)

    game, is_last = match.games[match.number], match.number == len(match.games) - 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.metric("You", game.player_score, width=110)
        st.metric("The model", game.model_score, width=140)
        st.button("New text", on_click=next_text, disabled=is_last)
        if is_last:
            st.caption("This is the last text of this deal.")
    blank = "" if game.finished else "▁" if tokenizer.keeps_spaces else " ▁▁▁"
    text.cards([text.card(text.plain(game.revealed_text + blank), [])])
    if game.finished:
        lead = game.player_score - game.model_score
        st.success("You win." if lead > 0 else "The model wins." if lead else "It is a draw.")
    else:
        unit = tokenizer.unit + (" (or the word “space”)" if tokenizer.keeps_spaces else "")
        with st.form("guessing", clear_on_submit=True, border=False):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            row.text_input(f"Your guess at the next {unit}", key="guess", max_chars=100, width=330)
            row.form_submit_button("Guess", on_click=guarded(take_guess), type="primary")
            row.form_submit_button("Give up", on_click=guarded(pass_turn))
    if game.wrong_guesses:
        wrong = ", ".join(text.code(tokenizer.label(token)) for token in game.wrong_guesses)
        st.write(f"Not {wrong}. Guesses left: {game.guesses_left}.")
    if game.rounds:
        rounds = pd.DataFrame(_row(played, tokenizer) for played in reversed(game.rounds))
        tables.table(rounds, "game", "Each token with both players' guesses, latest first", rows=6)
    if model.context == 0:
        st.caption("At order 1 the model ignores context. Raise the order for a real contest.")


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
