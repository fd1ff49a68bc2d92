import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from lm_core.models import generation, neural
from pages.server import jobs, transformers
from pages.server.waiting import watcher
from tests.lm_core.models.neural.tiny_models import write_model


@pytest.fixture
def llama(tmp_path):
    return transformers.transformer(neural.entry_for(write_model(tmp_path / "llama")))


def test_text_is_shown_while_it_is_written(llama, monkeypatch):
    shown, was_shown, plain = [], threading.Event(), jobs.report_draft

    def hold(texts):
        plain(texts)
        assert was_shown.wait(30)

    def show(texts):
        shown.append((threading.current_thread(), *texts))
        was_shown.set()

    monkeypatch.setattr(generation, "SHOWING_SECONDS", -1)
    monkeypatch.setattr(jobs, "report_draft", hold)
    (sample,) = llama.sample(prompt="the", max_tokens=15, show=show)
    threads, texts = zip(*shown, strict=True)
    assert set(threads) == {threading.current_thread()}
    assert len(texts[0]) < len(texts[-1])
    assert all(map(sample.text.startswith, texts))
    assert texts[-1] == sample.text == llama.sample(prompt="the", max_tokens=15)[0].text


def test_writers_see_their_place_and_do_not_hold_up_other_jobs(llama):
    started, release, statuses = threading.Event(), threading.Event(), SimpleQueue()

    def busy(_progress):
        started.set()
        assert release.wait(30)

    def write():
        watcher.set(statuses.put)
        return llama.sample(max_tokens=3)

    with ThreadPoolExecutor(2) as pool:
        pool.submit(jobs.run_transformer, object(), "Writing", busy, 0)
        assert started.wait(30)
        try:
            writing = pool.submit(write)
            assert statuses.get(timeout=30).ahead == 1
            for nbytes in (1, jobs.LARGE_BYTES + 1):
                assert jobs.run(object(), "Counting", lambda _: "counted", nbytes) == "counted"
            assert not writing.done()
        finally:
            release.set()
        assert len(writing.result()) == 1
