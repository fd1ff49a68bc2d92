"""Each view, used once."""

import re
from functools import partial

import pytest

from tests.protocol import PAGES


def test_frequencies(screen, expect):
    screen.open("frequencies?corpus=reviews")
    screen.type("Search the tokens", "film")
    assert screen.download("Download CSV", nth=-1).count(b"film") >= 1
    screen.charts.first.hover()
    assert screen.download("Download as PNG").startswith(b"\x89PNG")

    screen.tab("N-grams")
    screen.type("Starting with", "the")
    before = screen.main.get_by_text("in the whole corpus").last.inner_text()
    grid = screen.main.get_by_test_id("stDataFrame").first
    screen.do(lambda: grid.click(position={"x": 18, "y": 123}, delay=100))
    expect(screen.main.get_by_text("in the whole corpus").last).not_to_have_text(before)

    screen.pick("Show as", "Grid of bigrams")
    screen.type("Tokens of the grid", "the film")
    screen.do(screen.main.get_by_text("Reconstituted counts").click)
    expect(screen.charts.locator(".mark-rect.role-mark").first.locator("path")).to_have_count(9)
    screen.tab("Tokens")
    expect(screen.charts.last).to_contain_text("Fitted line")
    for chart, words in {"Vocabulary growth": "Tokens read", "Rare events": "Good-Turing"}.items():
        screen.pick("Second chart", chart)
        expect(screen.charts).to_have_count(2)
        expect(screen.charts.last).to_contain_text(words)
    screen.tab("Keywords")
    screen.do(screen.main.get_by_text("Training text", exact=True).click)
    expect(screen.charts).to_contain_text(["nothing", "wonderful"])


def test_tune(screen, expect):
    screen.open("tune?n=open&rare=pool")
    expect(screen.charts.nth(1)).to_contain_text("V fixed")
    screen.do(lambda: screen.charts.first.click(position={"x": 200, "y": 150}))
    expect(screen.sidebar).not_to_contain_text("λ = 0.95")
    screen.press("Find the best λ")
    expect(screen.sidebar).to_contain_text("λ = 0.8")

    screen.pick("What varies", "Vary both, as a heat map")
    cell = screen.charts.locator('path[aria-label*="Cut-off 2, λ 0.5"]').first
    runs = screen.finished_runs
    cell.hover(position={"x": 3, "y": 3})
    expect(screen.page.locator("#vg-tooltip-element")).to_contain_text("Cut-off 2, λ 0.5")
    assert screen.finished_runs == runs
    screen.do(lambda: cell.click(force=True))
    expect(screen.sidebar).to_contain_text("λ = 0.5")
    assert "cutoff=2" in screen.page.url

    for varied, words in {"the order": "Order", "the amount of text": "Training tokens"}.items():
        screen.pick("What varies", f"Vary {varied}")
        expect(screen.charts).to_contain_text(words)
    screen.tab("Methods")
    expect(screen.charts).to_contain_text("Kneser-Ney")
    screen.pick("Show as", "Seen and unseen")
    expect(screen.charts).to_contain_text("Really unseen")
    screen.do(screen.main.get_by_text("All measures").click)
    assert b"nats per sentence" in screen.download("Download CSV")


def test_generate(screen, expect):
    screen.open("generate?order=3&smoothing=maximum-likelihood&view=step-by-step&top-k=2")
    screen.press("Sample a token")
    expect(screen.main.locator(".lm-token")).to_have_count(2)
    screen.press("Undo")
    screen.press("She")
    expect(screen.main.locator(".lm-token")).to_have_text(["⟨s⟩", "She"])
    screen.tab("Side by side")
    expect(screen.main.locator("h3")).to_have_text(["Unigram", "Bigram", "Trigram", "4-gram"])
    expect(screen.main.locator("mark").first).to_be_visible()
    expect(screen.charts).to_contain_text("Copied share")


def test_compare_sentences(screen, expect):
    screen.open("compare_sentences?corpus=toy&order=2&smoothing=add-k_1")
    screen.type("Your sentences", "<s> the cat sat </s>\n" + "the dog " * 400, "Control+Enter")
    screen.do(screen.cards.get_by_role("button", name="sat").click)
    expect(screen.main).to_contain_text("count 1 of 2")
    expect(screen.main).to_contain_text("probability 0.1667")
    screen.press("Rank held-out text")
    screen.type("Nothing is held out", "mat the\nthe cat sat on the mat", "Control+Enter")
    expect(screen.cards).to_contain_text(["sat", "mat"])


@pytest.mark.parametrize("view", ["ranking", "easiest-and-hardest"])
def test_a_token_opens_its_arithmetic_under_its_card(screen, expect, view):
    screen.open(f"compare_sentences?order=2&view={view}")
    details, cards = screen.main.locator(".st-key-token-details"), screen.cards.all_text_contents()
    expect(details).to_have_count(0)

    def expect_open(card, token):
        expect(details.locator("code").first).to_have_text(token.inner_text())
        expect(details.locator(".katex").first).to_be_visible()
        tops = [each.bounding_box()["y"] for each in (screen.cards.nth(card), details)]
        assert tops[0] < tops[1] < screen.cards.nth(card + 1).bounding_box()["y"]

    first, second = (screen.cards.nth(n).get_by_role("button").nth(n) for n in (0, 1))
    screen.do(first.click)
    expect_open(0, first)
    screen.do(lambda: second.press("Enter"))
    expect_open(1, second)
    screen.do(lambda: second.press("Space"))
    expect(details).to_have_count(0)
    screen.do(first.click)
    screen.do(details.get_by_role("button", name="Close").click)
    expect(details).to_have_count(0)
    expect(screen.cards).to_have_text(cards)


def test_a_token_keeps_the_keyboard_when_another_card_was_open(screen, expect):
    screen.open("compare_sentences")
    for card in (0, 1):
        token = screen.cards.nth(card).get_by_role("button").first
        screen.do(partial(token.press, "Enter"))
        expect(token).to_be_focused()


def test_a_long_sentences_product_underflows_in_the_lesson_on_perplexity(screen, expect):
    screen.open("lessons?corpus=toy&view=3-perplexity&step=try-it")
    screen.type("Your sentences", "the cat sat\n" + "the dog " * 400, "Control+Enter")
    screen.choose("Sentence", "2. the dog")
    expect(screen.main).to_contain_text("underflows")
    expect(screen.main.locator(".katex-error")).to_have_count(0)


def test_compare_models(screen, expect):
    screen.open("compare_models?corpus=reviews&order=2")
    screen.type("Name", "critics")
    screen.go("Corpus")
    screen.choose("Samples and books", "Python")
    screen.go("Compare models")
    expect(screen.main).to_contain_text("common V")
    assert b'"critics"' in screen.download("Download CSV").splitlines()[2]
    screen.tab("Classify")
    screen.type("A sentence", "A dull film with a terrible ending.")
    expect(screen.main).to_contain_text("Most likely: critics")


@pytest.mark.parametrize("page", PAGES)
def test_nothing_spills_off_a_phone_and_every_chart_has_words(new_screen, expect, page):
    screen = new_screen(width=390, height=800, color_scheme="dark").open(page)
    assert screen.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    for chart in screen.charts.all():
        chart.locator("svg").first.wait_for()
        expect(chart).to_have_attribute("aria-label", re.compile(".{26}"))
