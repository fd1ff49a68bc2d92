"""The five things that a teacher does, and starting the dashboard."""

import os
import sys

import pytest

from tests.browser.screen import file, title_of
from tests.protocol import PAGES
from tests.serving import ROOT, serve

MARKUP = ["$x$", "*a*", "<b>", "null", "__proto__", "constructor", ":smile:", "=1+1", "[x](y)"]


def test_the_wikipedia_exercise_by_point_and_click(screen, expect, test_data):
    screen.open("corpus").tab("Upload")
    screen.upload("Training text", test_data / "corpora" / "wiki-en-train.word")
    screen.upload("Your own test text", test_data / "corpora" / "wiki-en-test.word")
    expect(screen.metric("Training")).to_have_text("1,301")
    screen.preset("Word unigram with λ")
    screen.go("Tune")
    expect(screen.metric("Entropy")).to_have_text("10.53")
    expect(screen.metric("Coverage")).to_have_text("89.5%")
    screen.do(screen.main.get_by_text("All measures").click)
    entropy, coverage = (screen.measure(n).last for n in ("Entropy, bits per token", "Coverage"))
    expect(entropy).to_have_text("10.527337")
    expect(coverage).to_have_text("89.5226%")
    screen.slide("Interpolation weight", "ArrowLeft")
    expect(entropy).not_to_have_text("10.527337")
    for _ in range(2):
        screen.slide("Cut-off")
    expect(screen.metric("Coverage")).to_have_text("80.5%")
    expect(coverage).to_have_text("80.5239%")

    screen.go("Generate")
    expect(screen.cards).to_have_count(5)
    first = screen.cards.first.inner_text()
    screen.press("Generate")
    expect(screen.cards.first).not_to_have_text(first, use_inner_text=True)
    assert screen.download("Download CSV").count(b"\n") == 6

    screen.go("Compare sentences")
    screen.type("Your sentences", "zebra quark\nthe language of", "Control+Enter")
    expect(screen.cards).to_contain_text(["language", "zebra"])
    expect(screen.cards.last.locator(".lm-token")).to_have_count(3)
    expect(screen.cards.last.locator(".lm-unknown")).to_have_text(["zebra", "quark"])
    screen.go("Corpus")
    expect(screen.sidebar).to_contain_text("wiki-en-train.word")


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_by_its_address_on_a_fresh_server(new_screen, expect, page):
    with serve() as fresh:
        screen = new_screen(fresh.url).open(page)
        headings = {"lessons": "Counting tokens", "beat_the_model": "Beat the model"}
        expect(screen.main.locator("h1")).to_have_text(headings.get(page, title_of(page)))
        expect(screen.sidebar).to_contain_text("Short stories")
        expect(screen.page.get_by_role("dialog")).to_have_count(0)


def test_users_text_stays_text(screen, expect):
    screen.open("?view=upload&tokens=whitespace")
    screen.upload("Training text", file("*a* :smile: <i>.txt", " ".join(MARKUP)))
    expect(screen.sidebar).to_contain_text("*a* :smile: <i>.txt")
    screen.upload("Training text", file("$bad$ :smile: --.txt", b"\x89PNG\r\n\x1a\n" + bytes(99)))
    expect(screen.main.get_by_role("alert")).to_contain_text("$bad$ :smile: --.txt")
    screen.go("Frequencies")
    for token in MARKUP:
        expect(screen.charts.first.get_by_text(token, exact=True)).to_be_visible()
    assert b'"\'=1+1"' in screen.download("Download CSV", nth=-1)
    screen.main.get_by_test_id("stDataFrame").hover()
    expect(screen.main.get_by_role("button", name="Search:")).to_be_visible()
    expect(screen.main.get_by_label("Download as CSV")).to_have_count(1)
    expect(screen.main.get_by_label("Download as CSV")).to_be_hidden()  # it does not guard cells
    screen.go("Compare sentences")
    screen.type("Your sentences", " ".join(MARKUP), "Control+Enter")
    expect(screen.main.locator(".lm-token")).to_have_text([*MARKUP, "⟨/s⟩"])
    opened = screen.main.locator(".st-key-token-details code").first
    for token in MARKUP:
        screen.do(screen.cards.get_by_role("button", name=token, exact=True).click)
        expect(opened).to_have_text(token)


def test_the_command_opens_the_whole_dashboard_from_any_folder(new_screen, expect, tmp_path):
    """CI names the command of a freshly installed wheel."""
    installed = os.environ.get("LM_EXPLORER_COMMAND")
    command = [installed] if installed else [sys.executable, "-m", "pages.ui.launcher"]
    (tmp_path / "essays.txt").write_text("un café noir\nun thé vert", encoding="utf-8")
    environment = {"PYTHONPATH": "" if installed else str(ROOT), "LC_ALL": "C", "PYTHONUTF8": "0"}
    with serve(
        [*command, "essays.txt", "--no-browser", "--port"], tmp_path, **environment
    ) as server:
        screen = new_screen(server.url).open("lessons")
        screen.tab("Why")
        expect(screen.main).to_contain_text("Zipf's law")
        screen.go("Generate")
        draw = screen.page.get_by_role("button", name="Generate")
        expect(draw).to_have_css("background-color", "rgb(31, 95, 191)")
        screen.go("Corpus")
        screen.choose("Samples and books", "essays.txt")
        expect(screen.cards.first).to_contain_text("café")
