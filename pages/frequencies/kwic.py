"""The KWIC concordance lists the hits of a word or phrase, with their dispersion and collocates."""

import html
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lm_core.analysis import concordance
from lm_core.analysis.concordance import Hits, Index, LineIndex
from lm_core.base.formatting import counted, listed
from pages.frequencies import choices, counted_text
from pages.frequencies.choices import MAX_SPAN
from pages.server import streams
from pages.server.cache import cached, shared
from pages.ui import charts, tables, tabs, text
from pages.ui.chart_specs import Axis
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import bound, button, choice, named
from pages.workspace.choices import MAX_SEARCH
from pages.workspace.source import given_files, original_files, unsplit
from pages.workspace.state import Workspace

TAB = "concordance"
ORDERS = {"position": "Position", "before": "Word before", "match": "Hit", "after": "Word after"}
NO_LINE = (
    " A token's number stands in where the line is not certain, as in saved work, a large "
    "corpus or a format without lines."
)
PAGE, MOST_CURVES, NAMED_FILES, LONGEST_QUOTE = 100, 3, 4, 2000
_index = cached(partial(Index.of, cut=streams.stream))
_example_query, _search = cached(concordance.example_query), cached(concordance.search)
_in_order, _collocates_of = cached(Hits.in_order), cached(concordance.collocates)


def _line_index(work: Workspace) -> LineIndex | None:
    index, files = _index(unsplit(work.source)), original_files(work.source)
    trace = partial(concordance.line_index, index.stream, index.corpus, files)
    key = "lines", index.cache_key, tuple((file.name, hash(file.data)) for file in files)
    return shared.get(key, lambda: [trace()])[0]  # in a list, so that None is kept too


def _query(work: Workspace) -> str:
    return work[choices.PHRASE].strip() or _example_query(_index(unsplit(work.source)))


def _hits(work: Workspace) -> Hits:
    return _search(_index(unsplit(work.source)), _query(work), work[choices.MATCH_CASE])


def _all_lines(work: Workspace) -> pd.DataFrame:
    hits = _hits(work)
    return concordance.lines(hits, _in_order(hits, work[choices.HIT_ORDER]), _line_index(work))


def link(live: LiveWorkspace, phrase: str, match_case: bool) -> None:
    """Draw a button that opens the concordance of a phrase from another tab."""

    def open_it() -> None:
        live.choose(choices.PHRASE, phrase)
        live.choose(choices.MATCH_CASE, match_case)
        tabs.go_to(live, "frequencies", TAB)

    if phrase.strip() and len(phrase) <= MAX_SEARCH and not {"*", "|"} & set(phrase):
        label = f"Concordance of {text.code(phrase[:40])}"
        button(live, label, "to-concordance", open_it, icon=":material/manage_search:")


def every_hit(live: LiveWorkspace) -> None:
    work = live.workspace
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice(
            live,
            st.text_input,
            "Word or phrase",
            choices.PHRASE,
            max_chars=MAX_SEARCH,
            placeholder=_query(work)[:60],
            help="`walk*` finds walked and walking, `as * as` has any word in the middle, and "
            "`Lizzy | Eliza` finds either.",
        )
        choice(live, st.toggle, "Match case", choices.MATCH_CASE)
    hits = _hits(work)
    _summary(live, hits)
    if hits.total:
        left, right = st.columns([9, 4], gap="medium")
        with left:
            _list(live, hits)
            _by_file(hits)
        with right:
            _dispersion(hits)
            _collocates(live, hits)


def _summary(live: LiveWorkspace, hits: Hits) -> None:
    query, corpus = _query(live.workspace), hits.corpus
    where = "the training text" if len(given_files(live.source)) > 1 else "the whole corpus"
    case = "" if live[choices.MATCH_CASE] else ", in any letter case"
    times = counted(hits.total, "time")
    said = f"{text.code(query[:MAX_SEARCH])} occurs **{times}** in {where}{case}."
    if compounds := hits.in_compounds():
        examples = listed([text.code(word[:40]) for word, _ in compounds[:2]])
        times = counted(sum(count for _, count in compounds), "time")
        said += (
            f" It is also part of a compound, such as {examples}, {times}: "
            "put `*` on each side to find those."
        )
    if not hits.total:
        said += (
            " Punctuation counts, so type it as in the text (`Mr. Darcy`), with no quotation "
            "marks. `*` stands for any letters, and `|` for “or”."
        )
        if corpus.unit != "sentence":
            said += f" A phrase must lie within one {corpus.unit}."
    st.write(said)
    if hits.total > len(hits.starts):
        st.info(f"The list, its download and the collocates have the first {len(hits.starts):,}.")


def _list(live: LiveWorkspace, hits: Hits) -> None:
    options = {"required": True, "wrap": True, **named(ORDERS)}
    order = choice(live, st.segmented_control, "Sort by", choices.HIT_ORDER, **options)
    pages = -(-len(hits.starts) // PAGE)
    page = min(live[choices.HIT_PAGE], pages)
    numbers = _in_order(hits, order)[(page - 1) * PAGE : page * PAGE]
    rows = concordance.lines(hits, numbers, _line_index(live.workspace)).to_dict("records")
    names, _ = hits.corpus.files()
    shown = map(
        partial(_line, len(names) > 1), rows, concordance.passages(hits, numbers), strict=True
    )
    # A list with another key starts at its top, and with every passage closed.
    with st.container(key=f"hits-{hash((hits.cache_key, order, page))}"):
        st.html(f'<div class="lm-lines lm-hits" tabindex="0">{"".join(shown)}</div>')
    first, file = (page - 1) * PAGE, "" if names[1:] else f" in {text.code(names[0])}"
    st.caption(
        f"Hits {first + 1:,} to {first + len(rows):,} of {hits.total:,}, "
        f"each with its place{file}. Click one for its passage."
        + (NO_LINE if any(pd.isna(row["line"]) for row in rows) else "")
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if pages > 1:
            key, record = bound(
                live, "hit-page", page, lambda to: live.choose(choices.HIT_PAGE, to)
            )
            st.pagination(pages, default=page, max_visible_pages=5, key=key, on_change=record)
        label = f"Download {counted(len(hits.starts), 'hit')}"
        tables.download("concordance", lambda: _all_lines(live.workspace), label)


def _line(with_file: bool, row: dict[Any, Any], passage: tuple[str, str, str]) -> str:
    place = f"token {row['token']:,}" if pd.isna(row["line"]) else f"line {row['line']:,}"
    where = html.escape(f"{row['file']}, {place}" if with_file else place)
    before, match, after = _shown(row["before"], row["match"], row["after"])
    through = html.escape(f"{row['through']:.0%} of the way through {row['file']}")
    whole = "{}<mark>{}</mark>{}".format(*_shown(*passage))
    return (
        f'<details class="lm-line" name="hit"><summary dir="auto"><span>{before}</span>'
        f'<mark>{match}</mark><span>{after}</span><small dir="ltr">{where}</small></summary>'
        f'<p dir="auto">{whole} <small>({through})</small></p></details>'
    )


def _shown(before: str, match: str, after: str) -> list[str]:
    """Truncate each part and escape it for HTML, since one token can be a whole file."""
    parts = before[-LONGEST_QUOTE:], match[:LONGEST_QUOTE], after[:LONGEST_QUOTE]
    return list(map(html.escape, parts))


def _dispersion(hits: Hits) -> None:
    table = concordance.dispersion(hits)
    alternatives, has_files = list(table.columns[2:]), len(hits.corpus.files()[0]) > 1
    series = {name: name for name in alternatives}
    if len(alternatives) > MOST_CURVES:
        table, series = table.assign(all=table[alternatives].sum(axis=1)), {"all": "All"}
    st.markdown("**Where it occurs**", help=f"Hits in each of {len(table)} equal slices.")
    axes = Axis("Way through the text", "zero", ".0%"), Axis("Hits", "zero", ",d")
    alt = "The number of hits in each slice of the corpus"
    labels = "file" if has_files else None
    charts.curves(
        table, "through", series, *axes, alt, labels=labels, height=170 + 35 * len(series)
    )
    if has_files:
        ends = concordance.file_ends(hits)
        named_ends = [f"{text.code(name[:40])} to {end:.0%}" for name, end in ends[:NAMED_FILES]]
        more = ", and so on" if ends[NAMED_FILES:] else ""
        st.caption(f"The files follow each other: {', '.join(named_ends)}{more}.")


def _by_file(hits: Hits) -> None:
    if len(table := concordance.hits_by_file(hits)) > 1:
        tables.table(table, "hits-by-file", "Hits in each file, and per 10,000 tokens")


def _collocates(live: LiveWorkspace, hits: Hits) -> None:
    span = live[choices.SPAN]
    table = _collocates_of(hits, span, counted_text.stopwords_of(live.workspace))
    st.markdown("**Its collocates**")
    if table.empty:
        st.write("No word stands near it twice or more, and more often than by chance.")
    else:
        shown, alt = table.iloc[:, :3], "Words near the hits, by log-likelihood"
        tables.table(shown, "collocates", alt, {"G²": "%.1f"}, lambda: table, rows=7)
    st.caption(
        f"Words within {counted(span, 'token')} of a hit, in its {hits.corpus.unit}, ranked by "
        "log-likelihood (G²) against the rest of the text. Below 11, it may well be chance."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        limits = {"min_value": 1, "max_value": MAX_SPAN, "width": 140}
        choice(live, st.number_input, "Tokens each side", choices.SPAN, **limits)
        counted_text.hide(live, with_punctuation=False)
