"""A hurried visitor: no pause between typing and clicking, double clicks, reloads, slow uploads."""

import io
import json
import random
import re
import zipfile

import pytest

from tests.browser.screen import file
from tests.protocol import Visitor
from tests.serving import book_server, serve

ESSAY = "".join(f"The essay makes point {number} about cats.\n" for number in range(60))


def novel(megabytes):
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=5)) for _ in range(5000)]
    paragraphs = (
        ". ".join(" ".join(rng.choices(words, k=9)).capitalize() for _ in range(6))
        for _ in range(3000)
    )
    return ".\n\n".join(paragraphs).encode() * megabytes


def test_a_reload_keeps_the_upload_the_pins_and_even_unfinished_typing(screen, new_screen, expect):
    screen.open("?view=upload").upload("Training text", file("essay.txt", ESSAY))
    screen.go("Compare models")
    screen.type("Name", "mine")
    screen.go("Compare sentences")
    screen.type("Your sentences", "The essay makes cats.", "Control+Enter")
    screen.reload()
    expect(screen.sidebar).to_contain_text("essay.txt")
    expect(screen.cards).to_contain_text(["essaymakescats"])
    screen.box("Your sentences").fill("Half a thou")
    screen.reload()
    expect(screen.box("Your sentences")).to_have_value("Half a thou")
    screen.go("Compare models")
    expect(screen.button("Unpin mine")).to_be_visible()

    stranger = new_screen().open(screen.page.url)
    expect(stranger.sidebar).to_contain_text("Short stories")
    expect(stranger.button("Unpin")).to_have_count(0)


def test_a_link_in_the_same_browser_shows_itself_and_offers_the_way_back(screen, expect):
    screen.open("?view=upload").upload("Training text", file("essay.txt", ESSAY))
    screen.open("tune?order=2")
    expect(screen.sidebar).to_contain_text("Short stories")
    screen.press("Return to it")
    expect(screen.sidebar).to_contain_text("essay.txt")


def test_an_upload_stays_on_offer_behind_later_links_and_returning_can_be_undone(screen, expect):
    screen.open("?view=upload").upload("Training text", file("essay.txt", ESSAY))
    screen.open("generate?order=2").type("Prompt", "First")
    screen.open("generate?order=3").type("Prompt", "Second")
    screen.press("Return to it")
    expect(screen.sidebar).to_contain_text("essay.txt")
    screen.press("Undo")
    expect(screen.box("Prompt")).to_have_value("Second")
    screen.unfold("Save, open and export")
    screen.press("Earlier work on Short stories")
    expect(screen.box("Prompt")).to_have_value("First")


def test_a_reload_does_not_take_over_a_closed_tab_with_the_same_address(screen, expect):
    screen.open("compare_sentences").type("Your sentences", "homework", "Control+Enter")
    other = screen.context.new_page()
    other.goto(screen.page.url)
    other.get_by_role("textbox").fill("scratch")
    other.get_by_role("textbox").press("Control+Enter")
    expect(other.locator(".lm-card")).to_contain_text("scratch")
    other.close()
    screen.reload()
    expect(screen.cards).to_contain_text("homework")


def test_a_reload_right_after_a_click_keeps_the_upload(screen, expect):
    screen.open("?view=upload").upload("Training text", file("essay.txt", ESSAY))
    screen.unfold("More options and presets")
    screen.button("KenLM 5-gram").evaluate(
        "button => (button.click(), setTimeout(() => location.reload(), 5))"
    )
    screen.page.wait_for_event("load")
    screen.rest()
    expect(screen.sidebar).to_contain_text("essay.txt")


def test_unsent_text_survives_back_and_other_pages(screen, expect):
    screen.open("beat_the_model").box("Your guess").fill("perhaps")
    screen.go("Compare sentences")
    screen.box("Your sentences").fill("Unsent")
    screen.page.go_back()
    expect(screen.box("Your guess")).to_have_value("perhaps")
    screen.page.go_forward()
    expect(screen.box("Your sentences")).to_have_value("Unsent")


def test_undoing_a_removal_keeps_later_files_and_quick_removals_hit_their_own(screen, expect):
    files = screen.open("?view=upload").main.get_by_role("button", name="Remove")
    screen.upload("Training text", [file(f"{name}.txt", name) for name in ("one", "two", "six")])
    screen.press("Remove one.txt")
    screen.upload("Training text", file("ten.txt", "ten"))
    screen.press("Undo")
    expect(files).to_contain_text(["two.txt", "six.txt", "ten.txt", "one.txt"])
    files.evaluate_all("all => (all[0].click(), setTimeout(() => all[1].click(), 15))")
    screen.rest()
    expect(files.filter(has_text=re.compile("ten.txt|one.txt"))).to_have_count(2)
    expect(files.filter(has_text="two.txt")).to_have_count(0)


def test_a_tab_whose_connection_was_dropped_finds_its_work(server, screen, expect):
    screen.page.add_init_script(
        "const Real = WebSocket; window.WebSocket = class extends Real "
        "{ constructor(...given) { super(...given); window.socket = this; } }"
    )
    screen.open("?view=upload").upload("Training text", file("essay.txt", ESSAY))
    screen.context.set_offline(True)
    screen.page.evaluate("socket.close()")
    for _ in range(20):  # more than the connections that the server keeps
        Visitor(server, "worksheets").leave()
    screen.context.set_offline(False)
    expect(screen.page.locator('[data-test-connection-state="CONNECTED"]')).to_be_attached(
        timeout=60_000
    )
    screen.rest()
    screen.go("Tune")
    expect(screen.sidebar).to_contain_text("essay.txt")
    expect(screen.main.get_by_role("alert")).to_have_count(0)


def test_forget_my_work(screen, expect):
    screen.open("?view=upload").upload("Training text", file("essay.txt", ESSAY))
    address = screen.page.url
    screen.unfold("Save, open and export")
    screen.do(screen.button("Forget my work").click)
    screen.button("Forget my work").scroll_into_view_if_needed()  # the question follows it
    screen.press("Yes, forget it")
    expect(screen.button("Yes, forget it")).to_be_hidden()
    for again in (address, "", "tune?order=2"):
        expect(screen.open(again).page.locator("body")).not_to_contain_text("essay.txt")


@pytest.mark.parametrize("second", ["Your own test text", "Training text"])
def test_a_file_added_while_another_is_read_is_taken_too(screen, expect, second):
    screen.open("?view=upload")
    with screen.page.expect_response("**/upload_file/**"):
        screen.uploader("Training text").set_input_files(
            file("novel.txt", novel(18) + second.encode())
        )
    screen.page.locator('[data-test-script-state="running"]').wait_for()
    screen.uploader(second).set_input_files(file("more.txt", ESSAY))
    for name in ("novel.txt", "more.txt"):
        expect(screen.button(f"Remove {name}")).to_be_visible()
    screen.settle()


def test_leaving_the_page_waits_for_a_slow_upload(screen, expect):
    screen.open("?view=upload")
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 700_000}
    screen.context.new_cdp_session(screen.page).send("Network.emulateNetworkConditions", slow)
    with screen.page.expect_request("**/upload_file/**"):
        screen.uploader("Training text").set_input_files(file("novel.txt", novel(1)))
    screen.page.get_by_role("link", name="Tune").click()
    expect(screen.main.locator("h1")).to_have_text("Tune")
    expect(screen.sidebar).to_contain_text("novel.txt")


def test_clicking_a_tab_the_moment_that_it_appears_changes_no_setting(new_screen, expect):
    for _ in range(3):
        screen = new_screen()
        screen.page.goto(f"{screen.url}/corpus")
        screen.page.get_by_role("tab", name="Paste").click()
        screen.box("Your text").fill("a b c\na b d")
        screen.button("Use this text").click()
        expect(screen.sidebar).to_contain_text("Pasted text")
        screen.rest(0.3)
        assert screen.page.url.endswith("?corpus=own&encoding=utf-8&view=paste")


def test_a_browser_that_has_not_heard_of_a_change_does_not_undo_it(screen, expect):
    screen.open("tune")
    screen.unfold("More options and presets")
    screen.page.evaluate(
        """async () => {
            const named = (text) => [...document.querySelectorAll("button, summary")]
                .find((each) => each.textContent.includes(text));
            named("KenLM 5-gram").click();
            for (let times = 0; times < 12; times++) {
                await new Promise((done) => setTimeout(done, 12));
                named("Save, open and export").click();
            }
        }"""
    )
    screen.rest()
    assert screen.page.url.endswith("?tokens=whitespace&order=5&n=open")


def test_stopping_a_download_changes_nothing(new_screen, expect, tmp_path):
    with book_server(tmp_path, ESSAY, seconds=3) as (command, _), serve(command) as server:
        screen = new_screen(server.url).open("corpus")
        screen.box("Samples and books").click()
        screen.page.get_by_role("option", name="Tales").click()
        screen.button("Stop").click()
        expect(screen.main).to_contain_text("nothing has changed")
        screen.tab("Paste")
        expect(screen.sidebar).to_contain_text("Short stories")
        assert screen.page.url.endswith("?view=paste")


def test_a_slow_job_shows_its_progress_and_can_be_cancelled(screen, expect):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number in range(19_990):
            archive.writestr(f"{number}.txt", f"File {number} is here.")
    screen.open("?view=upload").uploader("Training text").set_input_files(
        file("many.zip", buffer.getvalue())
    )
    expect(screen.page.get_by_role("progressbar")).to_have_attribute(
        "aria-valuenow", re.compile("^[1-9]")
    )
    screen.button("Cancel").click()
    expect(screen.page.get_by_text("Cancelled. Nothing has changed.")).to_be_visible()
    expect(screen.sidebar).to_contain_text("Short stories")


def test_a_download_is_of_what_was_just_typed(screen):
    screen.open("worksheets").box("Seed").fill("7")
    assert b"Sheet 7," in screen.download("Download to print")
    screen.do(screen.main.get_by_text("Answer key", exact=True).click)
    screen.box("Seed").fill("8")
    assert b"Sheet 8," in screen.download("Download to print")
    screen.open("frequencies").box("Search the tokens").fill("kitchen")
    assert screen.download("Download CSV", nth=-1).count(b"\n") == 2
    screen.open("compare_sentences").box("Your sentences").fill("Typed in haste.")
    assert b"Typed in haste." in screen.download("Download CSV")
    screen.unfold("Save, open and export")
    screen.box("Your sentences").fill("Saved in haste.")
    saved = zipfile.ZipFile(io.BytesIO(screen.download("Save my work")))
    assert json.loads(saved.read("work.json"))["sentences"] == "Saved in haste."


def test_typing_and_tapping_another_page_keeps_the_text(new_screen, expect):
    screen = new_screen(has_touch=True).open("tune?corpus=toy")
    for number in range(8):
        screen.box("Nothing is held out").fill(f"the cat {number}")
        title = ["Corpus", "Tune"][number % 2]
        screen.page.get_by_role("link", name=title, exact=True).tap()
        expect(screen.main.locator("h1")).to_have_text(title)
        screen.rest(0.15)
        expect(screen.box("Nothing is held out")).to_have_value(f"the cat {number}")


def double_click(screen, name):
    """As a hand does it: the page has time to change between the clicks."""
    screen.button(name).hover()
    for count in (1, 2):
        screen.page.mouse.down(click_count=count)
        screen.page.mouse.up(click_count=count)
        screen.page.wait_for_timeout(250)
    screen.rest(0.3)


def test_a_double_click_on_a_pin_acts_once_and_can_be_undone(screen, expect):
    pins = screen.open("compare_models").main.get_by_role("button", name="Unpin")
    double_click(screen, "Pin this model")
    expect(pins).to_have_count(1)
    for name in ("second", "third"):
        screen.slide("N-gram order")
        screen.type("Name", name)
    double_click(screen, "Unpin second")
    expect(pins).to_contain_text(["unigram", "third"])
    screen.press("Undo")
    expect(pins).to_contain_text(["unigram", "second", "third"])


def test_a_double_click_in_the_game_or_on_a_token_acts_once(screen, expect):
    screen.open("beat_the_model")
    double_click(screen, "Give up")
    assert screen.download("Download CSV").count(b"\n") == 2
    screen.box("Your guess").fill("zebra")
    double_click(screen, "Guess")
    expect(screen.main).to_contain_text("Guesses left: 2")
    expect(screen.main.get_by_role("alert")).to_have_count(0)
    screen.open("generate?view=step-by-step")
    double_click(screen, "and")
    screen.button("⟨/s⟩").dblclick()
    screen.rest()
    expect(screen.main.locator(".lm-token")).to_have_text(["⟨s⟩", "and", "⟨/s⟩"])


def test_files_are_listed_added_and_removed_and_none_is_dropped_without_a_word(screen, expect):
    files = screen.open("?view=upload").main.get_by_role("button", name="Remove")
    screen.upload("Your own test text", file("exam.txt", "a cat"))
    for name in ("one.txt", "two.txt"):
        screen.upload("Training text", file(name, f"{name} is here\nand more"))
    expect(files).to_contain_text(["one.txt", "two.txt", "exam.txt"])
    expect(screen.metric("Lines in all")).to_have_text("5")
    screen.press("Remove one.txt")
    expect(files).to_contain_text(["two.txt", "exam.txt"])
    screen.tab("Paste")
    screen.box("Your text").fill("a b c")
    screen.button("Use this text").click()
    expect(screen.main).to_contain_text("No longer in use: two.txt.")
    expect(screen.metric("Test")).to_have_text("1")
    screen.press("Undo")
    expect(screen.sidebar).to_contain_text("two.txt")


def test_a_corpus_that_is_read_by_letter_takes_that_choice_with_it(new_screen, expect, tmp_path):
    with book_server(tmp_path, ESSAY, characters="yes") as (command, _), serve(command) as server:
        screen = new_screen(server.url).open("corpus?tokens=whitespace")
        screen.choose("Samples and books", "Tales")
        expect(screen.box("Tokenizer")).to_have_value("Characters")
        screen.tab("Upload")
        screen.upload("Training text", file("essay.txt", ESSAY))
        assert "tokens=whitespace" in screen.page.url


def test_the_visitors_own_choices_stand(screen, expect):
    link = "order=3&n=5000&smoothing=interpolation_0.9_0.33_0.77"
    screen.open(f"tune?clean=off&tokens=characters&{link}").choose("Tokenizer", "Words")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"):
        screen.slide("N-gram order", key)
    screen.unfold("More options and presets")
    size = screen.sidebar.get_by_role("spinbutton")
    size.fill("")
    size.press("Enter")
    screen.rest()
    expect(size).to_have_value("5000")
    assert screen.page.url.endswith(f"?clean=off&{link}")


def test_after_a_restart_the_page_says_so_and_saved_work_opens(new_screen, expect):
    with serve() as first:
        screen = new_screen(first.url).open("?view=upload&order=2")
        screen.upload("Training text", file("essay.txt", ESSAY))
        screen.unfold("Save, open and export")
        saved = screen.download("Save my work")
    with serve(port=first.port):
        expect(screen.main).to_contain_text("The server has restarted", timeout=60_000)
        screen.rest()
        expect(screen.page).to_have_url(re.compile("order=2"))
        assert screen.download("Save my work").startswith(b"PK")
        screen.upload("Open saved work", file("work.zip", saved))
        expect(screen.sidebar).to_contain_text("essay.txt")


def test_back_goes_to_the_last_page_and_a_slider_keeps_the_keyboard(screen, expect):
    screen.open("generate").go("Tune")
    screen.slider("Cut-off").focus()
    for _ in range(3):
        screen.do(lambda: screen.page.keyboard.press("ArrowRight"))
    screen.page.go_back()
    expect(screen.main.locator("h1")).to_have_text("Generate")
    screen.rest()
    assert screen.page.url.endswith("/generate?cutoff=3")


def test_a_refusal_stands_beside_its_control(screen, expect):
    screen.open("?view=upload").upload(
        "Training text", file("café.txt", "un café noir\nun thé".encode("cp1252"))
    )
    screen.choose("Encoding", "utf-8")
    expect(screen.main.get_by_test_id("stExpander").get_by_role("alert")).to_be_in_viewport()


def test_opening_saved_work_asks_before_it_discards_a_pin(screen, expect):
    screen.open("compare_models").unfold("Save, open and export")
    saved = file("work.zip", screen.download("Save my work"))
    screen.type("Name", "unsaved")
    for answer, pins in (("Keep my work", 1), ("Open it anyway", 0)):
        screen.upload("Open saved work", saved)
        screen.press(answer)
        expect(screen.main.get_by_role("button", name="Unpin")).to_have_count(pins)


def copied_link(screen, typed=False):
    screen.press("Copy link")
    if typed:
        screen.do(screen.page.get_by_text("Include what I typed").click)
    screen.context.grant_permissions(["clipboard-read"])
    screen.do(screen.page.get_by_role("button", name="Copy", exact=True).click)
    return screen.page.evaluate("navigator.clipboard.readText()")


def test_typed_text_is_in_a_link_only_on_request(screen, new_screen, expect):
    screen.open("generate?order=2").type("Prompt", "My secret")
    assert copied_link(screen) == screen.page.url == f"{screen.url}/generate?order=2"
    expect(screen.page.get_by_text("It leaves out the prompt.")).to_be_visible()
    screen.reload()
    other = new_screen().open(copied_link(screen, typed=True))
    expect(other.cards).to_have_text(screen.cards.all_text_contents())
    assert "secret" not in other.page.url


def test_a_link_made_from_an_upload_keeps_its_split(screen, new_screen, expect):
    essay = file("essay.txt", novel(1)[:30_000])
    screen.open("?view=upload").upload("Training text", essay)
    screen.slide("Development text")
    screen.box("Seed").fill("5")
    screen.go("Tune")
    screen.rest()
    other = new_screen().open(screen.page.url)
    other.go("Corpus")
    other.tab("Upload")
    other.upload("Training text", essay)
    other.go("Tune")
    assert "development=11&split-seed=5" in other.page.url
    expect(other.metric("Perplexity")).to_have_text(screen.metric("Perplexity").inner_text())


def test_a_downloaded_book_in_a_link_a_pin_and_a_saved_file(new_screen, expect, tmp_path):
    with book_server(tmp_path, ESSAY) as (command, asked), serve(command) as server:
        screen = new_screen(server.url).open("compare_models?corpus=tales")
        screen.press("Pin this model")
        screen.slide("N-gram order")
        table = screen.download("Download CSV")
        assert b"Tales, unigram" in table
        assert new_screen(server.url).open(screen.page.url).download("Download CSV") == table
        screen.unfold("Save, open and export")
        saved = screen.download("Save my work")
        assert len(asked) == 1
    elsewhere = new_screen().open("compare_models")  # a server that has never heard of the book
    elsewhere.unfold("Save, open and export")
    elsewhere.upload("Open saved work", file("work.zip", saved))
    assert elsewhere.download("Download CSV") == table
