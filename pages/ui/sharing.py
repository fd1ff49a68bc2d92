"""Work can be shared as a link, a saved file, a report, an exported model, or Python."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal
from urllib.parse import urlencode, urljoin

import streamlit as st

from lm_core import Corpus, Model, SettingsError, Upload, ngram_table, write_arpa
from lm_core.base import Progress
from lm_core.base.formatting import csv_bytes, listed
from pages.server import cache, jobs
from pages.ui import earlier_work, text
from pages.ui.frame import browser, forget_my_work
from pages.ui.invitation import invite_button
from pages.ui.live import LiveWorkspace
from pages.ui.widgets import admit, button, page_link, uploader
from pages.workspace import links
from pages.workspace.saving import open_saved, save
from pages.workspace.snippet import SAVED_FILE, as_python
from pages.workspace.source import title_of
from pages.workspace.state import Workspace

MAX_EXPORTED_NGRAMS = 5_000_000  # the browser's download is built in the server's memory
BYTES_PER_NGRAM, KENLM_ORDER = 250, 6
MAX_LINK = 7500  # proxies commonly refuse an address of 8 kB


def links_out(live: LiveWorkspace, width: Literal["stretch", "content"] = "stretch") -> None:
    popover = st.popover(
        "Copy link", icon=":material/link:", width=width, key="copy-link", on_change="rerun"
    )
    if popover.open:
        with popover:
            _link(live)
    invite_button(width)


def draw(live: LiveWorkspace) -> None:
    links_out(live)
    folded = st.expander("Save, open and export", key="sharing", on_change="rerun")
    if folded.open:
        with folded:
            _saving(live)


def address_of(page: str, link: links.Link) -> str:
    base = urljoin(st.context.url or "", ".") + ("" if page == "start" else page)
    return f"{base}?{urlencode(link.parameters)}".removesuffix("?")


def _link(live: LiveWorkspace) -> None:
    page = live.visit.page
    link = links.link_to(live.workspace, page)
    address = address_of(page, link)
    row = st.container(horizontal=True, vertical_alignment="center")
    if link.typed and st.toggle("Include what I typed", key="link-typed"):
        whole = links.link_to(live.workspace, page, typed=True)
        if len(longer := address_of(page, whole)) <= MAX_LINK:
            link, address = whole, longer
        else:
            st.warning("That is too much text for a link. “Save my work” holds all of it.")
    left_out = [*link.uploaded, *link.typed]
    with row:
        button(live, "Copy", "copy-to-clipboard", lambda: "The link is copied.", type="primary")
        st.caption(
            f"It leaves out {listed(left_out)}." if left_out else "It shows all that you see."
        )
    st.container(key="link").code(address, language=None, wrap_lines=True)


def open_saved_work(live: LiveWorkspace) -> None:
    uploader(live, "Open saved work", "saved", lambda files: _ask_to_open(live, files))
    if opening := live.visit.opening:
        st.warning("Opening that file discards pinned models or uploads that you have not saved.")
        button(live, "Open it anyway", "open-anyway", lambda: _open(live, opening), type="primary")
        button(live, "Keep my work", "keep-work", lambda: setattr(live.visit, "opening", None))


def _saving(live: LiveWorkspace) -> None:
    hint = "The corpus, settings, pinned models and all that you typed, in one file."
    _download("Save my work", lambda: _saved(live), SAVED_FILE, hint)
    open_saved_work(live)
    if not live.visit.is_paused:
        hint = "Your corpus, settings, figures, charts and pinned models, on one page to print."
        with st.container(key="to-report"):
            page_link("report", "Printable report", "print", help=hint, width="stretch")
        if st.button("Copy as Python", icon=":material/code:", width="stretch"):
            _python(live)
    if live.has_counts and not live.visit.is_paused:
        with suppress(SettingsError):  # the page says what is wrong with the model
            _exports(live)
    for work in earlier_work.of_browser(browser(), live):
        label = f"Earlier work on {text.code(title_of(work.source)[:40])}"
        action = partial(earlier_work.replace_whole, live, work)
        button(
            live, label, f"earlier-{id(work)}", action, icon=":material/history:", width="stretch"
        )
    # Forgetting gives every widget a new key, which closes this.
    key = live.visit.widget_key("forgetting", None)
    with st.popover(
        "Forget my work", icon=":material/delete:", width="stretch", key=key, on_change="rerun"
    ):
        st.write(
            "For a shared computer: drops this browser's uploads, pins, typed text and settings."
        )
        button(live, "Yes, forget it", "forget", lambda: forget_my_work(live), type="primary")


def _irreplaceable(work: Workspace) -> set[object]:
    pins = ((pin.name, pin.source.cache_key, pin.recipe) for pin in work.pins)
    return {*pins, *(material.cache_key for material in work.materials)}


def _saved(live: LiveWorkspace) -> bytes:
    data = save(work := live.workspace)
    live.visit.saved = _irreplaceable(work)
    return data


def _ask_to_open(live: LiveWorkspace, files: tuple[Upload, ...]) -> str | None:
    work = open_saved(files[0].data)
    admit(live, [material for material in work.materials if isinstance(material, Corpus)])
    if _irreplaceable(live.workspace) <= live.visit.saved:
        return _open(live, work)
    live.visit.opening = work
    return None


def _open(live: LiveWorkspace, work: Workspace) -> str:
    earlier_work.replace_whole(live, work)
    live.visit.opening, live.visit.saved = None, _irreplaceable(work)
    live.visit.opened_files += 1
    return "Your saved work is open."


def _download(label: str, make: Callable[[], bytes], file: str, hint: str) -> None:
    st.download_button(
        label,
        make,
        file,
        key=file,
        help=hint,
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )


@st.dialog("Copy as Python", width="medium")
def _python(live: LiveWorkspace) -> None:
    st.caption("These lines give the same figures and samples. Run them beside any uploaded files.")
    st.code(as_python(live.workspace), wrap_lines=True)


def _exports(live: LiveWorkspace) -> None:
    model = live.ngram_model
    if model.ngrams > MAX_EXPORTED_NGRAMS:
        st.caption(
            f"The browser exports up to {MAX_EXPORTED_NGRAMS:,} n-grams. Lower the order, or use "
            "“Copy as Python” and then `lm.write_arpa(model, 'model.arpa')`."
        )
        return
    hint = "Every counted n-gram with its count and probability."
    _export(live, model, "N-grams as CSV", "ngrams.csv", _csv, hint)
    if not model.smoothing.interpolates:
        st.caption("ARPA files hold only methods that back off, such as Kneser-Ney.")
        return
    _export(
        live, model, "Model as ARPA", "model.arpa", _arpa, "The format that KenLM and SRILM load."
    )
    if model.order > KENLM_ORDER:
        st.caption(
            f"KenLM loads orders above {KENLM_ORDER} only if built with a higher KENLM_MAX_ORDER."
        )


def _export(
    live: LiveWorkspace,
    model: Model,
    label: str,
    file: str,
    write: Callable[[Model, Progress], bytes],
    hint: str,
) -> None:
    """Offer an export. A download shows no progress, so a large one takes a click to prepare."""
    work, key, nbytes = live.workspace, (file, model.cache_key), model.ngrams * BYTES_PER_NGRAM

    def make() -> bytes:  # it must not keep the model alive
        return jobs.cached_run(key, "Exporting", partial(write, work.ngram_model()), lambda: nbytes)

    if nbytes > jobs.LARGE_BYTES and cache.shared.peek(key) is None:
        button(live, f"Prepare {label}", f"prepare-{file}", make, help=hint, width="stretch")
    else:
        _download(label, make, file, hint)


def _csv(model: Model, progress: Progress) -> bytes:
    return csv_bytes(ngram_table(model), progress)


def _arpa(model: Model, progress: Progress) -> bytes:
    write_arpa(model, file := io.BytesIO(), progress)
    return file.getvalue()
