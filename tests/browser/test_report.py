"""Downloading the printable report, and printing it."""

import io

from pypdf import PdfReader


def test_the_report_prints_the_figure_on_screen(screen):
    screen.open("tune?order=2&smoothing=add-k_0.1")
    perplexity = screen.metric("Perplexity").inner_text()
    screen.unfold("Save, open and export")
    html = screen.download("Printable report").decode()
    assert f"{screen.url}/tune?order=2&amp;smoothing=add-k_0.1" in html
    paper, requests = screen.context.new_page(), []
    paper.on("request", lambda request: requests.append(request.url))
    paper.set_content(html)
    assert paper.locator("svg").count() == 3
    printed = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(paper.pdf())).pages)
    assert f"Perplexity on development text: {perplexity}" in " ".join(printed.split())
    assert not requests
