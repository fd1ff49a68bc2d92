"""Each guess is on screen, and one click overrules it."""

from tests.browser.screen import file


def preview(screen):
    return screen.main.get_by_test_id("stExpander").first.locator(".lm-card")


def test_a_wrong_guess_is_shown_and_overruled(screen, expect):
    table = file("pets.csv", "text;label\nthe cat sat;a\nthe dog ran;b\nthe hen flew;a")
    screen.open("corpus?view=upload").upload("Training text", table)
    expect(screen.box("Separator")).to_have_value("semicolon (auto)")
    expect(preview(screen).first).to_have_text("the cat sat")
    screen.choose("Header", "none")
    expect(preview(screen)).to_have_count(4)
    screen.choose("Header", "Automatic")
    expect(screen.box("Header")).to_have_value("1 row (auto)")
    screen.choose("Keep only", "a")
    screen.page.keyboard.press("Escape")
    screen.choose("Split into texts by", "file")
    expect(preview(screen)).to_have_text(["the cat sat the hen flew"])


def test_a_refused_file_can_be_read_another_way(screen, expect):
    screen.open("corpus?view=upload").upload("Training text", file("a.xml", "<p>one <p>two"))
    expect(screen.main.get_by_role("alert")).to_contain_text("not well-formed")
    screen.choose("Read as", "HTML")
    expect(preview(screen)).to_have_text(["one", "two"])


def test_tokenised_text_is_split_at_spaces_in_one_click(screen, expect):
    text = file("a.txt", "It is n't here .\nThe U.S. is big .")
    screen.open("corpus?view=upload").upload("Training text", text)
    screen.press("Split at spaces")
    expect(screen.metric("Training tokens")).to_have_text("10")
    expect(screen.main.get_by_role("button", name="Split at spaces")).to_have_count(0)
