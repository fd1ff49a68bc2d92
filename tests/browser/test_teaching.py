"""Lessons, the game, worksheets, links and saved work."""

import io
import re
import sys
import zipfile

from pages.lessons import lesson_files
from tests.serving import serve
from tests.solving import check_class_set


def test_every_lesson_on_counts(screen, expect):
    screen.open("lessons?cutoff=2")
    for path in lesson_files.files()[:9]:
        expect(screen.main.locator("h1")).to_have_text(lesson_files.read(path).title)
        expect(screen.main.locator("h3").first).to_contain_text("?")
        screen.tab("Try it")
        live = '.lm-card, .katex, [data-testid="stVegaLiteChart"], [data-testid="stMetric"]'
        expect(screen.main.locator(live).first).to_be_visible()
        screen.tab("Why")
        expect(screen.main.get_by_role("tabpanel").locator("strong").first).to_be_visible()
        expect(screen.main).not_to_contain_text("needs mending")
        screen.press("Next lesson")
    screen.go("Tune")
    assert screen.page.url.endswith("/tune?cutoff=2")


def test_a_round_of_the_game(screen, expect):
    screen.open("beat_the_model?corpus=toy&order=2&smoothing=witten-bell")
    screen.type("Nothing is held out", "the dog sat", "Control+Enter")
    expect(screen.cards.first).to_have_text("the ▁▁▁")
    for word in ("a", "dog"):
        screen.type("Your guess", word)
    screen.press("Give up")
    expect(screen.metric("You")).to_have_text("2")
    expect(screen.metric("The model")).to_have_text("5")
    expect(screen.main).to_contain_text("The model wins.")
    expect(screen.metric("Your entropy")).to_have_text("2.3")  # 1 + log₂(9 − 3) / 2


def test_a_worksheet_and_its_key(screen, expect):
    screen.open("worksheets")
    sheet = screen.download("Download to print")
    expect(screen.main.frame_locator("iframe").locator("h1")).to_contain_text("worksheet")
    screen.do(screen.main.get_by_text("Answer key", exact=True).click)
    assert screen.download("Download to print") != sheet
    assert screen.open("worksheets?seed=2").download("Download to print") != sheet


def test_a_class_set_is_made_and_marked(screen, expect):
    screen.open("worksheets").box("Sheets").fill("2")
    screen.do(lambda: screen.box("Sheets").press("Enter"))
    screen.choose("Order", "Trigram")
    screen.choose("Smoothing", "Witten-Bell")
    for exercise in ("Cut-off", "BPE merges"):
        screen.press(exercise)
    names = [f"Seat {number}" for number in range(1, 13)]
    screen.page.get_by_role("textbox", name="Names").fill("\n".join(names))
    archive = zipfile.ZipFile(io.BytesIO(screen.download("Download the class set")))
    students = check_class_set(archive)
    assert list(students.values()) == names
    assert "Seat" not in screen.page.url

    last = list(students)[-1]
    key = archive.read(f"keys/key-{last}-Seat-12.html").decode()
    assert re.findall("<h2>(.*?)</h2>", key)[1:4] == [
        *("1. Count the trigrams", "2. Witten-Bell", "3. Cut off rare tokens")
    ]
    screen.box("Sheets").fill("1")
    screen.do(lambda: screen.box("Sheets").press("Enter"))
    screen.do(screen.main.get_by_text("Answer key", exact=True).click)
    screen.box("Seed").fill(last)
    again = screen.download("Download to print").decode()
    assert again.split("</header>")[1] == key.split("</header>")[1]

    paper = screen.context.new_page()
    paper.set_content(archive.read("sheets/all-sheets.html").decode())
    expect(paper.locator("article")).to_have_count(12)
    expect(paper.locator("article").last).to_have_css("break-before", "page")


def test_keys_are_kept_for_the_browser_that_opened_the_teachers_address(
    new_screen, expect, tmp_path
):
    command = [sys.executable, "-m", "pages.ui.launcher", "--keep-keys", "--no-browser", "--port"]
    with (tmp_path / "log").open("wb") as log, serve(command, log=log) as server:
        address, secret = re.search(
            r"\S+teacher=(\w+)", (tmp_path / "log").read_text("utf-8")
        ).group(0, 1)
        teacher = new_screen(server.url).open(address)
        assert secret not in teacher.page.url + teacher.page.evaluate("document.cookie")
        teacher.go("Worksheets")
        teacher.do(teacher.main.get_by_text("Answer key", exact=True).click)
        expect(teacher.main.frame_locator("iframe").locator("h1")).to_contain_text("answer key")

        student = new_screen(server.url).open(teacher.page.url)
        expect(student.main.frame_locator("iframe").locator("h1")).to_contain_text("worksheet")
        expect(student.main).to_contain_text("kept for the teacher")
        expect(student.main.get_by_text("Answer key", exact=True)).to_have_count(0)


def test_a_plans_link_opens_its_view_in_a_new_tab(screen, expect):
    screen.open().do(screen.main.get_by_text("Teach a class").click)
    screen.pick("Plan", "A 90-minute plan")
    with screen.context.expect_page() as opened:
        screen.main.get_by_role("link", name="Lesson 3", exact=True).click()
    expect(opened.value).to_have_url(f"{screen.url}/lessons?view=3-perplexity")
    expect(opened.value.locator("h1")).to_have_text(
        lesson_files.read(lesson_files.files()[2]).title
    )
    expect(screen.main.locator("h1")).to_have_text("Teach a class")


def test_a_link_reproduces_the_page_in_a_fresh_browser(screen, new_screen, expect):
    screen.open("corpus").choose("Samples and books", "Film reviews")
    screen.go("Generate")
    screen.slide("N-gram order")
    screen.slide("Bigram weight")
    screen.press("Generate")
    screen.tab("Side by side")
    samples, address = screen.cards.all_text_contents(), screen.page.url
    assert len(samples) == 8
    for other in (new_screen().open(address), screen.open(address)):
        expect(other.cards).to_have_text(samples)


def test_a_bad_link_is_reported(screen, expect):
    screen.open("tune?order=99&corpus=own&seed=3")
    expect(screen.main.get_by_role("alert")).to_contain_text("order “99”")
    expect(screen.main).to_contain_text("Upload it on the Corpus page")
    assert screen.page.url.endswith("?corpus=own&seed=3")


def test_save_then_open(screen, new_screen, expect):
    screen.open("?view=paste")
    screen.type("Your text", "a b c\na b d", "Control+Enter")
    screen.press("Use this text")
    screen.preset("KenLM 5-gram")
    screen.go("Compare models")
    screen.type("Name", "first")
    screen.go("Compare sentences")
    screen.type("Your sentences", "a b\nb a", "Control+Enter")
    screen.do(screen.sidebar.get_by_text("Save, open and export").click)
    saved = screen.download("Save my work")
    assert screen.download("Model as ARPA").startswith(b"\\data\\")
    ranking = screen.cards.all_text_contents()
    screen.press("Copy as Python")
    expect(screen.page.get_by_role("dialog")).to_contain_text("lm.KneserNey()")

    other = new_screen().open("compare_sentences")
    other.do(other.sidebar.get_by_text("Save, open and export").click)
    for data in (saved, saved[:-40]):
        other.upload("Open saved", {"name": "w.zip", "mimeType": "application/zip", "buffer": data})
        expect(other.cards).to_have_text(ranking)
    expect(other.sidebar.get_by_role("alert")).to_contain_text("damaged")
    other.go("Compare models")
    expect(other.main.get_by_role("button", name="Unpin first")).to_be_visible()


def test_a_control_on_two_pages_shows_one_value(screen, expect):
    screen.open("generate").press("Generate")
    screen.go("Worksheets")
    expect(screen.page.get_by_role("spinbutton", name="Seed")).to_have_value("2")
