"""Several visitors on one real server."""

import random
import time

from streamlit.proto.WidgetStates_pb2 import WidgetState

from tests.protocol import WITH_REPORT, Visitor
from tests.serving import serve


def test_no_visitor_sees_anothers_work(server):
    first = Visitor(server, link="view=upload")
    first.upload("Training text", "secret-file.txt", b"secretword one\nsecretword two\n")
    first.go("compare_sentences")
    first.set("N-gram order", 3)
    first.set("Your sentences", "secretsentence")
    first.go("compare_models")
    first.set("Name", "secretpin")
    first.set("Pin this model")
    assert "secretpin" in first.text
    assert "secret" not in first.link

    # The same texts under another name must not bring the first visitor's name out of the cache.
    second = Visitor(server, link="view=upload")
    assert "Short stories" in second.text
    second.upload("Training text", "mine.txt", b"secretword one\nsecretword two\n")
    for page in WITH_REPORT:
        second.go(page)
        assert "secret" not in second.text.replace("secretword", "")
        assert "order" not in second.link


def test_past_the_budget_an_upload_is_refused_until_someone_leaves():
    with serve(LM_EXPLORER_MEMORY_MB="3", STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as small:
        first, second = (Visitor(small, link="view=upload") for _ in range(2))
        first.upload("Training text", "first.txt", b"a b c\n" * 100_000)
        second.upload("Training text", "second.txt", b"d e f\n" * 100_000)
        assert "room for uploads" in second.text
        assert "Short stories" in second.text
        first.go("tune")  # the cache is too small to have kept this model
        assert "first.txt" in first.text
        assert "V = 5: 3 known types + 1 marker + 1 unknown" in first.text
        first.leave()
        for _ in range(60):
            time.sleep(0.5)
            second.upload("Training text", "second.txt", b"d e f\n" * 100_000)
            if "room for uploads" not in second.text:
                break
        assert "second.txt" in second.text


def test_a_click_is_not_lost_to_the_next_one(server):
    visitor = Visitor(server, "generate")
    click = WidgetState(id=visitor.find("Generate").proto.id, trigger_value=True)
    for _ in range(30):
        visitor.send(click)
        visitor.send()
        time.sleep(0.1)
    while "seed=31" not in visitor.link:
        visitor.receive(seconds=5)


def test_a_click_while_an_upload_is_read_does_not_lose_it(server):
    visitor = Visitor(server, link="view=upload")
    rerun = visitor.rerun

    def interrupted(state):
        visitor.send(state)
        time.sleep(0.05)
        visitor.page, visitor.page_hash = "generate", ""
        rerun()

    visitor.rerun = interrupted
    visitor.upload("Training text", "slow.txt", b"Some prose is here. It is cut up.\n\n" * 200_000)
    assert visitor.interruptions == 1
    assert "slow.txt" in visitor.text


def test_a_click_while_an_order_is_counted_does_not_leave_its_lambda_untuned(server):
    words = random.Random(0).choices(range(5000), k=2_000_000)
    lines = (" ".join(map(str, words[at : at + 20])) for at in range(0, len(words), 20))
    visitor = Visitor(server, link="view=upload&tokens=characters")
    visitor.upload("Training text", "numbers.txt", "\n".join(lines).encode())
    visitor.go("compare_sentences")
    slider = visitor.find("N-gram order").proto.id
    visitor.send(WidgetState(id=slider, double_array_value={"data": [8]}))
    time.sleep(0.05)
    visitor.rerun()
    assert visitor.interruptions == 1
    assert "order=8" in visitor.link
    assert "_0.5" * 7 not in visitor.link
