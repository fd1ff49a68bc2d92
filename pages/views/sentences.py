"""Typed sentences ranked by perplexity, and the easiest and hardest held-out texts."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from lm_core import CorpusError, LanguageModel, analysis
from lm_core.base.formatting import counted, number
from pages.ui import tables, text
from pages.ui.state import LiveWorkspace
from pages.ui.widgets import control
from pages.views.measures import why_infinite
from pages.views.reading import held_out_typing
from pages.workspace.choices import MAX_TYPED

MAX_CARDS, EXTREMES = 30, 5
LEGEND = (
    "The more orange, the more a token surprised the model; dashed ones are unknown. "
    "Point at one for its probability."
)


def typing(live: LiveWorkspace) -> None:
    control(
        st.text_area,
        "Your sentences, one on each line",
        live.key("sentences"),
        live.workspace.sentences,
        lambda typed: live.change(sentences=typed),
        max_chars=MAX_TYPED,
        help="Click outside the box, or press Ctrl+Enter, to score them.",
    )


def typed(live: LiveWorkspace) -> list[str]:
    if lines := [line.strip() for line in live.workspace.sentences.splitlines() if line.strip()]:
        return lines
    raise CorpusError("There is no sentence yet. Type at least one in the box above.")


def _cards(
    model: LanguageModel, sentences: Sequence[str], ranking: pd.DataFrame, ranked: bool
) -> None:
    boxes = []
    for place, row in ranking.head(MAX_CARDS).to_dict("index").items():
        facts = [
            f"Perplexity {number(row['perplexity'])}",
            f"entropy {number(row['entropy'], 3)} bits",
            f"probability {row['probability']}",
            f"geometric mean {row['geometric mean']}",
            f"{row['unknown']:,} of {counted(row['tokens'], 'token')} unknown",
            f"probability 0: {row['impossible'][:200]}" if row["impossible"] else "",
        ]
        lead = f"{row['rank']}{' (tie)' if row['tied'] else ''}" if ranked else ""
        tokens = analysis.labelled(model, sentences[int(str(place))])
        boxes.append(text.card(text.shaded(tokens), facts, lead))
    text.cards(boxes)


def ranked(live: LiveWorkspace) -> None:
    model, sentences = live.model, typed(live)
    ranking = analysis.ranking(model, sentences)
    _cards(model, sentences, ranking, ranked=True)
    notes = ["The least surprising comes first.", LEGEND]
    if model.context == 0 and ranking.tied.any():
        notes.append("A unigram model cannot tell word orders apart, so the same words tie.")
    if len(ranking) > MAX_CARDS:
        notes.append(f"The download has all {len(ranking):,}.")
    text.notes(notes)
    why_infinite(live, model, model.evaluate(model.typed(sentences)), "a sentence")
    tables.download("sentences", lambda: ranking)


def extremes(live: LiveWorkspace) -> None:
    held_out_typing(live)
    model, held_out = live.model, live.parts.held_out
    if held_out is None:
        return
    role = live.parts.scored_role
    sides = analysis.extremes(model, held_out, EXTREMES)
    rankings = [analysis.ranking(model, side) for side in sides if side]
    for column, title, side, ranking in zip(
        st.columns(2), ("Easiest", "Hardest"), sides, rankings, strict=False
    ):
        with column:
            st.subheader(f"{title} {role} texts", anchor=False)
            _cards(model, side, ranking.sort_index(), ranked=False)
    st.caption(LEGEND)
    tables.download(
        "easiest-and-hardest", lambda: pd.concat(rankings).drop(columns=["rank", "tied"])
    )
