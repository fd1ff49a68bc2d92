import csv

from tests.browser.screen import file
from tests.languages import MIXED, MIXED_FILE, TEST_FILES, TRAINING_FILES


def files(texts):
    return [file(name, text) for name, text in texts.items()]


def test_the_language_of_each_line_is_identified_by_clicks_alone(screen, expect):
    screen.open("corpus").tab("Upload")
    screen.upload("Training text", files(TRAINING_FILES))
    screen.upload("Your own test text", files(MIXED_FILE))
    screen.go("Compare models")
    screen.press("Pin a model for each file")
    screen.tab("Classify")
    expect(screen.main).to_contain_text("there is no accuracy")
    rows = csv.DictReader(screen.download("Download CSV").decode("utf-8-sig").splitlines())
    assert [(row["prediction"].removesuffix(".txt"), row["text"]) for row in rows] == MIXED

    screen.go("Corpus")
    screen.press("Remove mixed.txt")
    screen.upload("Your own test text", files(TEST_FILES))
    screen.go("Compare models")
    expect(screen.metric("Accuracy")).to_have_text("100%")
    expect(screen.metric("Majority baseline")).to_have_text("40%")
    expect(screen.main).to_contain_text("leaves out 1 line that a model saw")
