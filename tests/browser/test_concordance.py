"""Reading a whole text on Frequencies."""

import io
import re

import pandas as pd

from tests.browser.screen import file


def test_every_place_where_a_character_is_named(screen, expect, test_data):
    novel = (test_data / "corpora" / "pride-and-prejudice.txt").read_bytes()
    lines = novel.decode().split("\n")
    places = [n + 1 for n, line in enumerate(lines) for _ in re.finditer("Wickham", line)]
    screen.open("corpus?view=upload").upload("Training text", [file("novel.txt", novel)])
    screen.go("Frequencies")
    screen.type("Search the tokens", "Wickham")
    screen.press("Concordance of")
    expect(screen.main).to_contain_text(f"Wickham occurs {len(places)} times in the whole corpus")
    shown = screen.main.locator(".lm-hits summary small")
    expect(shown).to_have_text([f"line {place:,}" for place in places[:100]])
    screen.do(screen.main.get_by_test_id("stPaginationNext").click)
    expect(shown).to_have_text([f"line {place:,}" for place in places[100:]])

    passage = screen.main.locator(".lm-hits p").first
    expect(passage).to_be_hidden()
    shown.first.click()
    expect(passage).to_be_visible()
    expect(passage).to_contain_text(lines[places[100] - 1].strip())

    screen.do(screen.main.get_by_text("Word before").click)
    table = pd.read_csv(io.BytesIO(screen.download(f"Download {len(places)} hits")))
    assert sorted(table.line) == places
    assert list(table.line) != places
    expect(shown.first).to_have_text(f"line {table.line[0]:,}")
    expect(screen.charts).to_have_count(1)
