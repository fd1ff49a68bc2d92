"""The report page, as the browser prints it."""

import io
from itertools import pairwise

from pypdf import PdfReader

BLACK, WHITE = (0, 0, 0), (1, 1, 1)


def open_report(screen):
    screen.unfold("Save, open and export")
    screen.do(screen.link("Printable report").click)
    screen.button("Print, or save as PDF").wait_for()
    screen.rest()


def printed(screen, **options):
    return PdfReader(io.BytesIO(screen.page.pdf(**options))).pages


def test_the_report_prints_the_figure_on_screen_and_the_charts(screen, expect):
    screen.open("tune?order=2&smoothing=add-k_0.1")
    perplexity = screen.metric("Perplexity").inner_text()
    open_report(screen)
    expect(screen.charts.locator("svg.marks")).to_have_count(5)
    text = " ".join(word for page in printed(screen) for word in page.extract_text().split())
    assert f"Perplexity on development text {perplexity}" in text
    assert f"{screen.url}/tune?order=2&smoothing=add-k_0.1" in text
    for in_a_chart in (
        "0% 40% 80% Coverage",
        "Development text Training text",
        "Counted Fitted line",
    ):
        assert in_a_chart in text
    assert "Print, or save" not in text


def colours(page):
    """Those of a printed page's text, and of its large filled rectangles."""
    colour, opacity = BLACK, 1
    for (operands, operator), (_, following) in pairwise(page.get_contents().operations):
        if operator == b"rg":
            colour = tuple(operands)
        elif operator == b"gs":
            opacity = page["/Resources"]["/ExtGState"][operands[0]]["/ca"]
        elif operator in (b"Tj", b"TJ"):
            yield "text", colour
        elif (operator, following) == (b"re", b"f") and opacity and min(operands[2:]) > 100:
            yield "background", colour


def test_under_a_dark_theme_it_prints_black_on_white(new_screen):
    screen = new_screen(color_scheme="dark").open("tune")
    open_report(screen)
    used = {each for page in printed(screen, print_background=True) for each in colours(page)}
    assert used == {("text", BLACK), ("background", WHITE)}


def test_the_print_button_opens_the_browsers_dialog(screen):
    open_report(screen.open("tune"))
    screen.page.evaluate("() => { window.prints = 0; window.print = () => window.prints++; }")
    screen.press("Print, or save as PDF")
    assert screen.page.evaluate("window.prints") == 1
