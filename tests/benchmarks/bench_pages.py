"""The pages in a browser, beside a bare Streamlit page: python -m tests.benchmarks.bench_pages"""

import os
import random
import re
import statistics
import sys
import time
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from lm_core import library
from tests.benchmarks.timing import best_seconds, large, print_header, print_row, published
from tests.browser.screen import Screen, file, title_of
from tests.protocol import PAGES, Visitor
from tests.serving import chromium, serve, streamlit_command

BARE = streamlit_command(Path(__file__).with_name("bare_page.py"))
OURS = [sys.executable, "-m", "pages.ui.launcher", "--no-browser", "--port"]
BARE_START = streamlit_command(Path(__file__).with_name("bare_start.py"))
TIME_THE_NEXT_KEY = """(selector) => {
    const figure = () => document.querySelector(selector).textContent;
    const before = figure();
    window.elapsed = new Promise((done) => document.addEventListener("keydown", (key) => {
        const watcher = new MutationObserver(() => {
            if (figure() === before) return;
            watcher.disconnect();
            done(performance.now() - key.timeStamp);
        });
        watcher.observe(document.body, {subtree: true, childList: true, characterData: true});
    }, {once: true, capture: true}));
}"""
COUNTING_LESSONS = 9  # the later ones wait for a network or a transformer
TYPED = ["the", "It is a truth", "She said nothing.\nNothing said she.", "3.5", "of the"]
KEEP_THE_CORPUS = ("Samples and books", "Use this text", "Use the sample", "Training corpus")
KEEP_THE_COUNTS = (*KEEP_THE_CORPUS, "Model", "Train", "Pin the ladder")
VIEW_LISTS = re.compile("Second chart|Show as|What varies|Plan")  # each chooses within a tab
NO_DOWNLOADS = TemporaryDirectory()
SLIDERS = {
    "unigram's λ": ("order=1", "Interpolation weight", "ArrowLeft"),
    "unigram's cut-off": ("cutoff=3", "Cut-off", "ArrowRight"),
    "5-gram's λ₂": (
        "order=5&smoothing=interpolation_0.95_0.6_0.3_0.2_0.1",
        "Bigram weight",
        "ArrowLeft",
    ),
    "5-gram's d": ("order=5&smoothing=absolute_0.75", "Discount", "ArrowLeft"),
    "trigram's k": ("order=3&smoothing=add-k_1", "Pseudocount", "ArrowLeft"),
}


def offering(path):
    """The environment in which a server offers this file, and the link that chooses it."""
    environment = {"LM_EXPLORER_CORPORA": str(path), "LM_EXPLORER_CACHE": NO_DOWNLOADS.name}
    with patch.dict(os.environ, environment):
        return environment, f"corpus={library.entries()[-1].key}"


def key_to_figure(screen, slider, key, figure='[data-testid="stMetricValue"]'):
    screen.page.evaluate(TIME_THE_NEXT_KEY, figure)
    screen.slider(slider).press(key)
    time.sleep(0.7)
    screen.settle()
    return screen.page.evaluate("window.elapsed") / 1000


def sliders(browser, path):
    environment, corpus = offering(path)
    with serve(OURS, **environment) as ours, serve(BARE) as bare:
        for name, (link, slider, key) in SLIDERS.items():
            screen = Screen(browser, ours.url, listen=False).open(
                f"tune?{corpus}&tokens=whitespace&{link}"
            )
            screen.charts.first.wait_for()
            charts = screen.charts.count()
            plain = Screen(browser, bare.url, listen=False).open(f"?charts={charts}")
            pairs = [
                (
                    key_to_figure(screen, slider, key),
                    key_to_figure(plain, "Interpolation weight", "ArrowLeft"),
                )
                for _ in range(11)
            ]
            medians = map(statistics.median, zip(*pairs, strict=True))
            print_row(f"Key press on a {name}, against {charts} bare charts", *medians, at_most=1.5)
            screen.context.close()
            plain.context.close()


def merging(browser, path):
    environment, corpus = offering(path)
    with serve(OURS, **environment) as ours:
        merges, tune = (
            Screen(browser, ours.url, listen=False).open(f"{page}&{corpus}")
            for page in ("tokens?view=merge-by-merge&merge-step=500", "tune?order=1")
        )
        pairs = [
            (
                key_to_figure(merges, "Merges made", "ArrowRight", ".lm-card"),
                key_to_figure(tune, "Interpolation weight", "ArrowLeft"),
            )
            for _ in range(11)
        ]
    medians = map(statistics.median, zip(*pairs, strict=True))
    print_row("A novel: key press on the merges, against one on λ", *medians, at_most=1.1)


def key_to_bars(screen, key):
    screen.page.evaluate(TIME_THE_NEXT_KEY, ".lm-next")
    screen.page.keyboard.press(key)
    time.sleep(0.3)
    return screen.page.evaluate("window.elapsed") / 1000


def typing(browser, path):
    environment, corpus = offering(path)
    with serve(OURS, **environment) as ours, serve(BARE_START) as bare:
        screens = [Screen(browser, s.url, listen=False).open(f"?{corpus}") for s in (ours, bare)]
        for screen in screens:
            screen.box("Prompt").fill("It ")
            time.sleep(1)
        pairs = []
        for word in ["is", "a", "truth", "that", "she", "was", "not", "in", "the", "house"]:
            pairs += [[key_to_bars(screen, key) for screen in screens] for key in word]
            for screen in screens:
                screen.page.keyboard.press("Space")
                time.sleep(0.3)
    medians = map(statistics.median, zip(*pairs, strict=True))
    print_row("Start, on a novel: key press to new bars, against bare ones", *medians, at_most=2)


def searching(browser, name, path, limit):
    """From Frequencies' first tab, which by default has cut the whole corpus into words."""
    environment, corpus = offering(path)
    with serve(OURS, **environment) as server:
        screen = Screen(browser, server.url).open(f"frequencies?{corpus}&counted-in=training")
        uncut = timed(screen.tab, "Concordance")
        screen.context.close()
    with serve(OURS, **environment) as server:
        screen = Screen(browser, server.url)
        screen.page.set_default_timeout(120_000)
        screen.open(f"frequencies?{corpus}")
        first = timed(screen.tab, "Concordance")
        seconds = {}
        for query in ("water", "of the *", "*ing", "the", "*"):
            seconds[f"`{query}`"] = timed(screen.type, "Word or phrase", query)
            order = screen.main.get_by_text("Word after" if len(seconds) % 4 < 2 else "Word before")
            seconds[f"sorting `{query}`"] = timed(screen.do, order.click)
        screen.context.close()
    print_row(f"{name}: opening the concordance", first, limit, at_most=1)
    print_row(f"{name}: the same, with the whole corpus still to cut", uncut, limit, at_most=1)
    slowest = max(seconds, key=seconds.get)
    print_row(f"{name}: slowest search or sort ({slowest})", seconds[slowest], limit, at_most=1)


def open_report(screen):
    """The seconds from the click until the page is whole, with its last chart."""
    screen.unfold("Save, open and export")
    started = time.perf_counter()
    screen.go("Printable report")
    screen.button("Print, or save as PDF").wait_for()
    screen.charts.last.locator("svg.marks").wait_for()
    return time.perf_counter() - started


def reporting(browser, path):
    environment, corpus = offering(path)
    with serve(OURS, **environment) as server:
        screen = Screen(browser, server.url).open(f"tune?{corpus}&order=3")
        seconds = open_report(screen)
        screen.context.close()
    print_row("A novel: opening the report of a trigram", seconds, 1, at_most=1)


def coursework(browser, novel):
    """Three novels by author, then a report, then a class set."""
    books = [novel, *map(published, ("alice.txt", "sherlock-holmes.txt"))]
    with serve(OURS, LM_EXPLORER_CACHE=NO_DOWNLOADS.name) as server:
        screen = Screen(browser, server.url).open("corpus?view=upload&order=2")
        screen.upload("Training text", [file(book.name, book.read_bytes()) for book in books])
        screen.go("Compare models")
        seconds = {"a bigram for each": timed(screen.press, "Pin a model for each")}
        seconds["their predictions"] = timed(screen.tab, "Classify")
        seconds["opening the report"] = open_report(screen)
        screen.go("Worksheets")
        screen.box("Sheets").fill("200")
        seconds["making 200 sheets"] = timed(screen.do, lambda: screen.page.keyboard.press("Enter"))
        seconds["downloading those"] = timed(screen.download, "Download the class set")
        screen.context.close()
    for work, each in seconds.items():
        print_row(f"Three novels: {work}", each, 1, at_most=1)


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def first_chart(browser, command):
    with serve(command) as server:
        screen = Screen(browser, server.url)
        screen.page.goto(f"{server.url}/{'corpus' if command is OURS else ''}")
        screen.charts.locator("svg").first.wait_for(state="attached")
        screen.context.close()


def every_view(screen):
    """Each page, tab, view within a tab and lesson, with the seconds until it is whole."""
    for page in PAGES:
        title = title_of(page)
        yield title, timed(screen.go, title)
        within = lesson_steps(screen) if page == "lessons" else tabs_and_lists(screen)
        for view, seconds in chain(within, opened_by_a_control(screen, page)):
            yield f"{title} › {view}", seconds


def lesson_steps(screen):
    for number in range(1, COUNTING_LESSONS + 1):
        for step in ("Try it", "Why"):
            yield f"{number} {step}", timed(screen.tab, step)
        screen.press("Next lesson")


def tabs_and_lists(screen):
    yield from listed_views(screen)
    for tab in screen.main.get_by_role("tab").all_inner_texts()[1:]:
        yield tab, timed(screen.tab, tab)
        yield from listed_views(screen)


def listed_views(screen):
    """Those in the open tab's list of views, if it has one, after the first."""
    views, options = (
        screen.main.get_by_role("combobox", name=VIEW_LISTS),
        screen.page.get_by_role("option"),
    )
    if not views.count():
        return
    views.click()
    options.first.wait_for()
    titles = options.all_inner_texts()[1:]
    screen.page.keyboard.press("Escape")
    for title in titles:
        views.click()
        yield title, timed(screen.do, options.filter(has_text=title).click)


def opened_by_a_control(screen, page):
    match page:
        case "tune":
            yield "All measures", timed(screen.do, screen.main.get_by_text("All measures").click)
        case "compare_sentences":
            yield "a token", timed(screen.do, screen.cards.get_by_role("button").nth(1).click)
            yield "held-out text", timed(screen.press, "Rank held-out text")
        case "compare_models":  # it ranks nothing until there is a second model
            screen.tab("Ranking")
            screen.press("Pin this model")
            yield "two models", timed(screen.slide, "Cut-off")
            screen.slide("Cut-off", "ArrowLeft")
        case "worksheets":
            screen.tab("Make")
            screen.box("Sheets").fill("30")
            yield "a class set", timed(screen.do, lambda: screen.page.keyboard.press("Enter"))


def views(browser, name, path, links, limit):
    environment, corpus = offering(path)
    for model, link in links.items():
        with serve(OURS, **environment) as server:  # fresh, so that no view is cached
            screen = Screen(browser, server.url, width=1600, height=900)
            screen.page.set_default_timeout(120_000)
            Visitor(server, "compare_sentences", f"{corpus}&{link}").leave()  # has it counted
            seconds = dict(every_view(screen.open(f"?{corpus}&{link}")))
            screen.context.close()
        slowest = max(seconds, key=seconds.get)
        median = statistics.median(seconds.values())
        work = (
            f"{name}, {model}: slowest of {len(seconds)} views ({slowest}; median {median:.2f} s)"
        )
        print_row(work, seconds[slowest], limit, at_most=1)
        if os.environ.get("LM_EXPLORER_VERBOSE"):
            print({view: round(each, 2) for view, each in seconds.items() if each > 0.6})


def any_action(path, steps=600):
    """One visitor operates every kind of control at random, extreme values included."""
    environment, corpus = offering(path)
    for tokens in ("words", "characters"):
        with serve(OURS, **environment) as server:
            visitor, rng = Visitor(server, link=f"{corpus}&tokens={tokens}"), random.Random(tokens)
            actions = []
            for _ in range(steps):
                action = visitor.act_at_random(rng, TYPED, KEEP_THE_COUNTS)
                actions.append((visitor.seconds[-1], action, visitor.page, visitor.link))
        work = f"A novel, starting with {tokens}: slowest of {steps} random actions"
        print_row(work, max(actions)[0], 1, at_most=1)
        if os.environ.get("LM_EXPLORER_VERBOSE"):
            print(*sorted(actions)[-6:], sep="\n")


def main(browser):
    print_header("Pages")
    starts = best_seconds(*(partial(first_chart, browser, each) for each in (OURS, BARE)), runs=5)
    print_row("From the command to the first chart, against a bare page", *starts, at_most=1.5)
    words = {"word unigram": "order=1", "word 5-gram": "order=5"}
    characters = {"character 5-gram": "tokens=characters&order=5"}
    if treebank := published("test-only/ptb.train.txt"):
        sliders(browser, treebank)
        tokenised = {name: f"tokens=whitespace&{link}" for name, link in words.items()}
        views(browser, "Penn Treebank", treebank, tokenised, limit=1)
        deepest = {"character 10-gram": "tokens=characters&order=10&smoothing=interpolation_0.5"}
        novel = published("pride-and-prejudice.txt")
        views(browser, "A novel", novel, words | characters | deepest, limit=1)
        typing(browser, novel)
        merging(browser, novel)
        searching(browser, "A novel", novel, limit=1)
        reporting(browser, novel)
        coursework(browser, novel)
        any_action(novel)
    if corpus := large("large.train"):
        views(browser, "Large corpus", corpus, {"word trigram": "order=3"} | characters, limit=2)
        searching(browser, "Large corpus", corpus, limit=2)


if __name__ == "__main__":
    with chromium() as launched:
        main(launched)
