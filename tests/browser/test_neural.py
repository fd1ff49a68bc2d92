"""Training a network, and a transformer on Start."""

from tests.lm_core.models.neural.tiny_models import write_model
from tests.serving import ROOT, serve


def test_training_is_watched_stopped_and_reloaded(new_screen, expect, tmp_path):
    stories = (ROOT / "sample_data" / "stories.txt").read_text("utf-8")
    (tmp_path / "long.txt").write_text(stories * 30, "utf-8")
    screen = new_screen().open("corpus?view=upload")
    screen.upload("Training text", tmp_path / "long.txt")
    screen.go("Neural network")
    screen.main.get_by_role("button", name="Train", exact=True).click()
    expect(screen.charts).to_contain_text("Kneser-Ney")
    expect(screen.cards.nth(1)).to_be_visible()
    screen.button("Stop training").click()
    expect(screen.button("Train to the end")).to_be_visible()
    verdict = screen.main.get_by_text("Training was stopped early. The network has").inner_text()
    screen.reload()
    expect(screen.main).to_contain_text(verdict)


def test_a_transformer_writes_on_start(new_screen, expect, tmp_path):
    folder = write_model(tmp_path / "tiny")
    with serve(LM_EXPLORER_MODELS=str(folder), LM_EXPLORER_CACHE=str(tmp_path)) as server:
        screen = new_screen(server.url).open()
        screen.choose("Model", "tiny")
        expect(screen.main).to_contain_text("It computes these from the highlighted")
        expect(screen.button("Undo")).to_be_disabled()
        screen.main.locator(".lm-bar button").first.click()
        expect(screen.button("Undo")).to_be_enabled()
        screen.choose("Model", "DistilGPT2")
        expect(screen.main.get_by_role("button", name="Download")).to_contain_text("MB")
        screen.choose("Model", "N-gram")
        expect(screen.main).to_contain_text("8 of 22 times")
