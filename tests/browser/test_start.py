"""The first screen, and the pages on a phone."""

import re

import pytest

from tests.browser.screen import file


def bar(screen, word):
    return screen.main.locator(".lm-bar").filter(has=screen.page.get_by_text(word, exact=True))


def written(screen):
    return screen.main.locator(".lm-written")


def test_typing_clicking_and_undoing(screen, expect):
    screen.open()
    expect(bar(screen, "a")).to_contain_text("8 of 22 times")
    expect(screen.sidebar).to_have_count(0)
    assert screen.main.evaluate("main => main.scrollHeight <= main.clientHeight")
    screen.box("Prompt").fill("")
    screen.box("Prompt").press_sequentially("he sat on the", delay=5)
    expect(written(screen).locator(".lm-seen")).to_have_text("on the")
    bar(screen, "floor").get_by_role("button", name="6 of 76 times").click()
    expect(screen.main.locator(".lm-line mark")).to_have_count(6)
    bar(screen, "floor").get_by_role("button", name="floor").click()
    expect(written(screen)).to_have_text("he sat on the floor ___")
    expect(screen.main.locator(".lm-sources")).to_contain_text("Short stories")
    screen.reload()
    expect(written(screen)).to_have_text("he sat on the floor ___")
    screen.press("Undo")
    expect(written(screen)).to_have_text("he sat on the ___")


def test_bars_follow_the_keys_with_no_http_request(screen, expect):
    screen.open().rest()
    screen.requests.clear()
    screen.box("Prompt").fill("")
    screen.box("Prompt").press_sequentially("he sat on the", delay=5)
    expect(bar(screen, "floor")).to_contain_text("6 of 76 times")
    assert screen.requests == []


def test_saved_work_opens_on_start(screen, new_screen, expect):
    screen.open("corpus?view=upload").upload("Training text", file("jam.txt", "we like jam"))
    screen.unfold("Save, open and export")
    saved = file("work.zip", screen.download("Save my work"))
    other = new_screen().open()
    other.press("Open saved work")
    other.upload("Open saved work", saved)
    expect(other.page.get_by_text("Your saved work is open.")).to_be_visible()
    expect(bar(other, "jam")).to_be_visible()


def test_on_a_phone_a_wide_table_shows_every_figure(new_screen, expect):
    screen = new_screen(width=390, height=844).open("tune?view=all-measures")
    row = screen.main.get_by_role("listitem").filter(has_text="Entropy, bits per token")
    exact = re.search(r"development\s(\d+\.\d{6})", row.inner_text())[1]
    expect(screen.metric("Entropy")).to_have_text(f"{float(exact):.2f}")
    assert row.evaluate("row => row.scrollWidth <= row.clientWidth")


def test_on_a_phone_a_late_tab_is_in_sight(new_screen, expect):
    screen = new_screen(width=390, height=844).open("frequencies?view=two-corpora")
    expect(screen.main.get_by_role("tab", name="Keywords")).to_be_in_viewport(ratio=0.9)


def test_your_own_text_leads_to_upload(screen, expect):
    screen.open("?corpus=reviews").do(screen.main.get_by_text("Explore your own text").click)
    expect(screen.main.get_by_role("tab", selected=True)).to_have_text("Upload")
    expect(screen.sidebar).to_contain_text("Film reviews")
    screen.do(screen.page.go_back)
    screen.rest()
    expect(screen.main.locator("h1")).to_have_text("LM Explorer")
    expect(screen.page).to_have_url(f"{screen.url}/?corpus=reviews")


def test_the_lines_behind_a_bar_close_as_any_pop_up_does(screen, expect):
    lines = screen.open().main.locator(".lm-lines")
    for close in (lambda: screen.page.keyboard.press("Escape"), written(screen).click):
        screen.press("8 of 22 times")
        lines.locator("mark").first.click()
        screen.rest()
        expect(lines).to_be_visible()
        close()
        expect(lines).to_have_count(0)


def test_on_a_phone_teaching_brings_the_prompt_back_into_sight(new_screen, expect):
    screen = new_screen(width=390, height=600).open()
    screen.box("Teach it something").scroll_into_view_if_needed()
    screen.type("Teach it something", "Purple walruses secretly govern Belgium.")
    expect(screen.button("Play")).to_be_in_viewport()


def test_on_a_phone_the_heat_map_shows_every_column(new_screen, expect):
    screen = new_screen(width=390, height=844).open("tune?view=heat-map")
    expect(screen.charts).to_have_count(2)
    assert screen.main.locator(".st-key-heat-map").evaluate("m => m.scrollWidth <= m.clientWidth")
    screen.do(lambda: screen.charts.last.get_by_text("348", exact=True).click(force=True))
    assert "cutoff=7" in screen.page.url


def test_a_taught_sentence_plays_back_as_yours(screen, expect):
    screen.open().type("Teach it something", "Purple walruses secretly govern Belgium.")
    screen.button("Play").click()
    yours = written(screen).locator(".lm-from-yours")
    expect(yours.first).to_have_text("secretly", use_inner_text=True)
    expect(written(screen)).to_contain_text("Purple walruses secretly govern Belgium. ¶")
    screen.button("Pause").click()
    expect(screen.button("Play")).to_be_visible()
    screen.rest()
    before = written(screen).inner_text()
    screen.rest(1)
    assert written(screen).inner_text() == before


def test_one_choice_changes_the_text_and_files_are_named(screen, expect):
    screen.open().choose("Training corpus", "Film reviews")
    assert "corpus=reviews" in screen.page.url
    screen.press("Upload or paste")
    screen.upload("Training text", [file("a.txt", "we like tea"), file("b.txt", "we like jam")])
    screen.page.keyboard.press("Escape")
    bar(screen, "jam").get_by_role("button", name="jam").click()
    expect(screen.main.locator(".lm-sources")).to_have_text("Pieced together fromb.txt")


@pytest.mark.parametrize(
    ("address", "title"), [("?view=paste", "Corpus"), ("start", "LM Explorer")]
)
def test_addresses(screen, expect, address, title):
    expect(screen.open(address).main.locator("h1")).to_have_text(title)


def test_a_bar_of_step_by_step_takes_its_token(screen, expect):
    screen.open("generate?view=step-by-step&order=2")
    bar(screen, "She").get_by_role("button").click()
    expect(screen.cards.first).to_contain_text("⟨s⟩She")


def test_a_click_on_an_ngrams_text_selects_it(screen, expect):
    screen.open("frequencies?view=n-grams")
    screen.rest()
    table = screen.main.get_by_test_id("stDataFrame").first
    for row in (2, 4):
        table.click(position={"x": 70, "y": 35 * (row + 1) + 17})
        expect(screen.page).to_have_url(f"{screen.url}/frequencies?ngram-row={row}&view=n-grams")


def test_on_a_phone_the_sliders_stand_beside_the_figures(new_screen, expect):
    screen = new_screen(width=390, height=844).open("tune")
    weight = screen.main.get_by_test_id("stSlider").filter(has_text="Interpolation weight")
    expect(weight).to_be_in_viewport()
    expect(screen.metric("Entropy")).to_be_in_viewport()
    before = screen.metric("Entropy").inner_text()
    weight.get_by_role("slider").press("ArrowLeft")
    expect(screen.metric("Entropy")).not_to_have_text(before)
    screen.page.get_by_test_id("stExpandSidebarButton").click()
    screen.go("Generate")
    expect(screen.sidebar).to_have_attribute("data-collapsed", "true")
