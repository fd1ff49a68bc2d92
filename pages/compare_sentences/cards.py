"""Cards rank sentences by perplexity. A click on a token explains its probability."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from lm_core import Corpus
from lm_core.analysis.sentences import (
    Ranking,
    by_difficulty,
    extremes,
    ranking,
    scored_tokens,
    token_surprisals,
)
from lm_core.base.formatting import counted, number, probability
from lm_core.models.neural import PretrainedModel
from pages.compare_sentences import arithmetic, attention, choices
from pages.compare_sentences.typed_sentences import typed
from pages.corpus.summary import held_out_typing
from pages.tune.measures import basis_of, why_infinite
from pages.ui import tables, tabs, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import button, component, on_screen
from pages.ui.word_order import offer_trigram

PAGE = "compare_sentences"
TYPED, HELD_OUT = "ranking", "easiest-and-hardest"
ARITHMETIC, ATTENTION = "one-token-s-arithmetic", "where-it-looks"  # these open a token at once
VIEWS = TYPED, HELD_OUT, ARITHMETIC, ATTENTION
MAX_CARDS, EXTREMES = 30, 5
_SCRIPT = Path(__file__).with_name("tokens.js").read_text(encoding="utf-8")


def ranked(live: LiveWorkspace) -> None:
    model, lines = live.model, typed(live)
    table, result = scored = ranking(model, model.typed(lines))
    offer_trigram(live, "so it favours any string of common tokens")
    cards = _Cards(live, lines)
    cards.draw(scored, lines, ranked=True)
    notes = [] if table["rank"].notna().any() else ["∞ has no rank."]
    if len(table) > MAX_CARDS:
        notes.append(f"These are the first {MAX_CARDS} of {len(table):,}.")
    text.notes([*notes, _legend(live, result.unknown_tokens)])
    why_infinite(live, model, result, "your sentences")
    with st.container(horizontal=True):
        if live.visit.page == PAGE:
            to_held_out = partial(_show, live, HELD_OUT)
            button(live, "Rank held-out text", "held-out", to_held_out, type="tertiary")
        tables.download("sentences", lambda: table)
        by_token = partial(token_surprisals, result)
        tables.download("surprisal", by_token, "Download by token")


def easiest_and_hardest(live: LiveWorkspace) -> None:
    button(live, "Rank your own sentences", "typed", partial(_show, live, TYPED))
    held_out_typing(live)
    model, held_out = live.model, live.parts.held_out
    if held_out is None:
        return
    offer_trigram(live, "so it favours any string of common tokens")
    role = live.parts.scored_role
    basis = basis_of(live, role)
    text.notes(basis.caveats)
    easiest, hardest = extremes(basis.result, basis.text, EXTREMES)
    cards = _Cards(live, [*easiest, *hardest])
    for title, side in (("Easiest", easiest), ("Hardest", hardest)):
        if side:
            st.subheader(f"{title} {role} {held_out.unit}s", anchor=False)
            cards.draw(ranking(model, Corpus.from_texts(side)), side, ranked=False)
    st.caption(_legend(live, basis.result.unknown_tokens))
    work, scored = live.workspace, basis.text
    label = f"Download all {counted(len(scored), held_out.unit)}"
    label += " of the sample" if len(scored) < len(held_out) else ""
    tables.download("easiest-and-hardest", lambda: by_difficulty(work.model(), scored), label)


def _legend(live: LiveWorkspace, unknown_tokens: int) -> str:
    unknown = " Dashed tokens are unknown to the model." if unknown_tokens else ""
    clicking = on_screen(live, " Click a token to see why.")
    return f"Lower perplexity is better. More orange is higher surprisal.{unknown}{clicking}"


def _show(live: LiveWorkspace, view: str) -> None:
    tabs.go_to(live, PAGE, view)
    live.choose(choices.TOKEN, 0)


class _Cards:
    """Each sentence gets a card and a number, which repeats share. One token may be open."""

    def __init__(self, live: LiveWorkspace, sentences: Sequence[str]) -> None:
        self.live, self.view = live, live.workspace.places.get(PAGE)
        self.numbers = {each: n for n, each in enumerate(dict.fromkeys(sentences), start=1)}
        is_open = live[choices.TOKEN] or self.view in (ARITHMETIC, ATTENTION)
        self.unopened = min(live[choices.SENTENCE], len(self.numbers)) if is_open else None
        if live.visit.is_printing:
            self.unopened = None
        else:
            component(live, "token-clicks", _SCRIPT, {"open": self._click})

    def draw(self, scored: Ranking, sentences: Sequence[str], ranked: bool) -> None:
        table = scored.table if ranked else scored.table.sort_index()
        with st.container(gap="xsmall"):
            for place, row in table.head(MAX_CARDS).to_dict("index").items():
                sentence = sentences[int(str(place))]
                tokens = scored_tokens(scored.result, int(str(place)))
                facts = [
                    f"Perplexity {number(row['perplexity'])}",
                    f"log₂ probability {number(row['log2 probability'])}",
                ]
                lead = number(row["rank"], 0) + (" (tie)" if row["tied"] else "") if ranked else ""
                shaded = text.shaded(tokens, self.numbers[sentence])
                with st.container(gap="xsmall"):  # so that details move no later card
                    text.cards([text.card(shaded, facts, lead)])
                    if self.numbers[sentence] == self.unopened:
                        self.unopened = None
                        self._details(sentence, tokens)

    def _details(self, sentence: str, tokens: pd.DataFrame) -> None:
        live = self.live
        usual = max(len(tokens) - 1, 1) if self.view == ATTENTION else 2
        token = min(live[choices.TOKEN] or usual, len(tokens)) - 1
        chosen = f'[data-token="{self.numbers[sentence]}-{token + 1}"]'
        st.html(f"<style>{chosen} {{outline: 3px solid #3f83e8}}</style>")
        with st.container(border=True, key="token-details"):
            with st.container(horizontal=True, vertical_alignment="center"):
                label, chance, bits = tokens[["label", "probability", "surprise"]].iloc[token]
                st.markdown(
                    f"{text.code(label[:100])} has probability **{probability(chance)}** here: "
                    f"a surprisal of **{number(bits)} bits**.",
                    width="stretch",
                )
                button(live, "Close", "close-token", self._close, icon=":material/close:")
            if isinstance(model := live.model, PretrainedModel):
                attention.attention(live, model, sentence, token)
            elif self.view == ATTENTION:
                attention.attention_beside_window(live, sentence, token)
            elif live.has_counts:
                arithmetic.one_token(live.ngram_model, sentence, token)
            else:
                arithmetic.likeliest(model, sentence, token)

    def _click(self, sentence: int, token: int) -> None:
        if (sentence, token) == (self.live[choices.SENTENCE], self.live[choices.TOKEN]):
            self._close()
        else:
            self.live.choose(choices.SENTENCE, sentence)  # which closes the last token
            self.live.choose(choices.TOKEN, token)

    def _close(self) -> None:
        _show(self.live, HELD_OUT if self.view == HELD_OUT else TYPED)
