"""The draft's HTML marks the model's context, and shows where each word came from."""

import html
from itertools import groupby

from pages.start.draft import Draft
from pages.ui import text

COLOURS, NAMED_SOURCES = 5, 6


def text_so_far(draft: Draft) -> str:
    pieces, sources = draft.pieces, draft.sources
    files = [name for name in dict.fromkeys(sources) if name is not None]
    colours: dict[str | None, str] = {
        name: f"lm-from-{n % COLOURS}" for n, name in enumerate(files)
    }
    keys = [f'<span class="{colours[name]}">{text.plain(name, 50)}</span>' for name in files]
    if more := keys[NAMED_SOURCES:]:
        keys[NAMED_SOURCES:] = [f"<span>and {len(more)} more</span>"]
    if None in sources:
        colours[None] = "lm-from-yours"
        keys.append('<span class="lm-from-yours">yours: what you taught it</span>')
    lead = "Pieced together from" if draft.counted else "Written by"
    legend = "".join([f"<span>{lead}</span>", *keys]) if keys else ""

    typed = len(pieces) - len(sources)
    first_seen, first_used = (len(pieces) - last for last in draft.context_window)

    def look(place: int) -> str:
        shade = "lm-seen" if place >= first_used else "lm-unused" if place >= first_seen else ""
        if place < typed:
            return f'class="{shade}"'
        source = sources[place - typed]
        return f'class="{shade} {colours[source]}" title="{html.escape(source or "Yours")}"'

    spans = []
    for attributes, places in groupby(range(len(pieces)), look):
        run = html.escape("".join(pieces[place] for place in places))
        words = run.lstrip() or run
        spans.append(f"{run.removesuffix(words)}<span {attributes}>{words}</span>")
    return (
        f'<div class="lm-page"><div class="lm-written"><div dir="auto">{"".join(spans)}'
        '<span class="lm-blank"> ___</span></div></div>'
        f'<div class="lm-facts lm-sources">{legend}</div></div>'
    )
