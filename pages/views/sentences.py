"""Typed sentences ranked by perplexity, and the easiest and hardest held-out texts."""

from functools import partial

import streamlit as st

from lm_core import Corpus, CorpusError, analysis
from lm_core.analysis import Ranking
from lm_core.base.formatting import counted, number, probability_from_bits
from lm_core.text import without_markers
from pages.ui import tables, text
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import control
from pages.views.measures import why_infinite
from pages.views.reading import held_out_typing
from pages.workspace.view_choices import MAX_TYPED

MAX_CARDS, EXTREMES = 30, 5
LEGEND = (
    f"The more orange, the more a token surprised the model, up to {text.DEEPEST_SHADE_BITS} bits. "
    "Dashed ones are unknown. With a mouse, point at one for its probability."
)


def typing(live: LiveWorkspace) -> None:
    control(
        live,
        st.text_area,
        "Your sentences, one on each line",
        "sentences",
        live.workspace.shown_sentences(),
        lambda typed: live.change(sentences=typed),
        max_chars=MAX_TYPED,
        help="Click outside the box, or press Ctrl+Enter, to score them.",
    )


def typed_lines(live: LiveWorkspace) -> list[str]:
    lines = [line.strip() for line in live.workspace.shown_sentences().splitlines() if line.strip()]
    if not all(map(without_markers, lines)) and not live.model.trained_on_marker_spellings():
        lines = [line for line in lines if without_markers(line)]  # only markers: a blank line
    return lines


def typed(live: LiveWorkspace) -> list[str]:
    if lines := typed_lines(live):
        return lines
    raise CorpusError("There is no sentence yet. Type at least one in the box above.")


def _cards(ranking: Ranking, ranked: bool) -> None:
    boxes, table = [], ranking.table if ranked else ranking.table.sort_index()
    for place, row in table.head(MAX_CARDS).to_dict("index").items():
        facts = [
            f"Perplexity {number(row['perplexity'])}",
            f"entropy {number(row['entropy'], 3)} bits",
            f"probability {probability_from_bits(-row['log2 probability'])}",
            f"geometric mean {probability_from_bits(row['entropy'])}",
            f"{row['unknown']:,} of {counted(row['tokens'], 'token')} unknown",
            f"probability 0: {row['impossible'][:200]}" if row["impossible"] else "",
        ]
        lead = ""
        if ranked:
            lead = number(row["rank"], 0) + (" (tie)" if row["tied"] else "")
        tokens = analysis.scored_tokens(ranking.result, int(str(place)))
        boxes.append(text.card(text.shaded(tokens), facts, lead))
    text.cards(boxes)


def ranked(live: LiveWorkspace) -> None:
    model = live.model
    table, result = ranking = analysis.ranking(model, model.typed(typed(live)))
    _cards(ranking, ranked=True)
    is_ranked = table["rank"].notna().any()
    notes = ["The least surprising comes first." if is_ranked else "∞ has no rank.", LEGEND]
    if model.context == 0 and table.tied.any():
        notes.append("A unigram model ignores the order of tokens, so the same tokens always tie.")
    if len(table) > MAX_CARDS:
        notes.append(f"These are the first {MAX_CARDS}; the download has all {len(table):,}.")
    text.notes(notes)
    why_infinite(live, model, result, "your sentences")
    with st.container(horizontal=True):
        tables.download("sentences", lambda: table)
        by_token = partial(analysis.each_tokens_surprise, result)
        tables.download("surprise", by_token, "Download each token's surprise")


def extremes(live: LiveWorkspace) -> None:
    held_out_typing(live)
    model, held_out = live.model, live.parts.held_out
    if held_out is None:
        return
    role = live.parts.scored_role
    basis = analysis.whole(model, live.parts, role, live.workspace.recipe.quick_bytes)
    text.notes(basis.caveats)
    sides = analysis.extremes(model, basis.text, EXTREMES)
    rankings = [analysis.ranking(model, Corpus.from_texts(side)) for side in sides if side]
    for column, title, ranking in zip(
        st.columns(2), ("Easiest", "Hardest"), rankings, strict=False
    ):
        with column:
            st.subheader(f"{title} {role} {held_out.unit}s", anchor=False)
            _cards(ranking, ranked=False)
    st.caption(LEGEND)
    work, scored = live.workspace, basis.text
    label = f"Download all {counted(len(scored), held_out.unit)}"
    label += " of the sample" if len(scored) < len(held_out) else ""
    tables.download(
        "easiest-and-hardest", lambda: analysis.by_difficulty(work.model(), scored), label
    )
