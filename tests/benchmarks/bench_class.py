"""A class on one real server on loopback: python -m tests.benchmarks.bench_class"""

import os
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from lm_core.base.cache import memory_budget
from pages.workspace.quota import SHARE_OF_BUDGET
from tests.benchmarks.bench_pages import KEEP_THE_CORPUS, OURS, TYPED, offering
from tests.benchmarks.timing import large, print_header, print_row, published
from tests.protocol import Visitor
from tests.serving import serve

VISITORS, MEAN_PAUSE, DURATION = 40, 5, 180
UPLOADS, UPLOAD_BYTES = 50, 20_000_000
OVERHEAD_BYTES = 1_000_000_000  # Python, its libraries, and the work in progress


def in_parallel(work, number=VISITORS):
    with ThreadPoolExecutor(number) as pool:
        return list(pool.map(work, range(number)))


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def peak_while(server, work):
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            peak = max(peak, megabytes(server))
            time.sleep(0.02)
    return running.result(), peak


def lecture(novel):
    environment, corpus = offering(novel)

    def attend(seed):
        rng = random.Random(seed)
        time.sleep(rng.uniform(0, MEAN_PAUSE))
        own = f"order={rng.randint(1, 5)}&tokens={rng.choice(['words', 'words', 'characters'])}"
        visitor, end = Visitor(server, link=f"{corpus}&{own}"), time.monotonic() + DURATION
        due = time.monotonic()
        while (due := due + rng.expovariate(1 / MEAN_PAUSE)) < end:
            time.sleep(max(due - time.monotonic(), 0))
            action = visitor.act_at_random(rng, TYPED, KEEP_THE_CORPUS)
            assert not visitor.crashed, (action, visitor.link)
        return visitor.seconds

    with serve(OURS, **environment) as server:
        seconds, peak = peak_while(server, lambda: np.concatenate(in_parallel(attend)))
    work = (
        f"{VISITORS} visitors, {len(seconds):,} actions, no error: 95th percentile (median "
        f"{np.median(seconds) * 1000:.0f} ms, slowest {seconds.max():.1f} s, peak {peak:,.0f} MB)"
    )
    print_row(work, np.percentile(seconds, 95), 1, at_most=1)


def large_model(novel, corpus):
    both = {"LM_EXPLORER_CORPORA": os.pathsep.join(map(str, (novel, corpus)))}
    on_novel, on_large = (offering(path)[1] for path in (novel, corpus))

    def processor_seconds(server, visitors):
        process = psutil.Process(server.process.pid)
        Visitor(server, link=on_large)
        before = sum(process.cpu_times()[:2])
        in_parallel(lambda _: Visitor(server, "compare_sentences", f"{on_large}&order=4"), visitors)
        return sum(process.cpu_times()[:2]) - before

    spent = []
    for visitors in (VISITORS, 1):
        with serve(OURS, **both) as server:
            spent.append(processor_seconds(server, visitors))
    work = f"{VISITORS} ask for one large 4-gram at once: processor time, against one visitor's"
    print_row(work, *spent, at_most=VISITORS / 4)

    with serve(OURS, **both) as server:
        other, rng = Visitor(server, "tune", on_novel), random.Random(0)
        training = threading.Thread(target=Visitor, args=(server, "tune", f"{on_large}&order=5"))
        training.start()
        while training.is_alive():
            other.set("Trust", round(rng.random(), 2))
            time.sleep(0.2)
    work = (
        f"Slowest of {len(other.seconds) - 1} answers while another visitor trains a large 5-gram"
    )
    print_row(work, max(other.seconds[1:]), 1, at_most=1)


def many_uploads(corpus):
    text, visitors = corpus.read_bytes(), []

    def upload_all():
        for number in range(UPLOADS):
            start = text.index(b"\n", number * 1_000_000) + 1
            visitor = Visitor(server, link="view=upload&order=3")
            data = text[start : text.rindex(b"\n", 0, start + UPLOAD_BYTES)]
            visitor.upload("Training text", f"{number}.txt", data)
            visitor.go("generate")
            assert not visitor.crashed
            visitors.append(visitor)

    # Visitors who leave are forgotten after seconds here, not after the usual hour.
    with serve(OURS, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="20") as server:
        Visitor(server, "tune").leave()
        idle = megabytes(server)
        _, peak = peak_while(server, upload_all)
        accepted = sum(".txt" in visitor.text for visitor in visitors)
        first = visitors[0].text
        visitors[0].rerun()
        assert visitors[0].text == first, "a dropped model must come back the same"
        for visitor in visitors:
            visitor.leave()
        time.sleep(45)
        after = megabytes(server)
    budget = (memory_budget() * (1 + SHARE_OF_BUDGET) + OVERHEAD_BYTES) / 1e6
    work = f"{UPLOADS} uploads of 20 MB ({accepted} accepted), a trigram each: peak, against budget"
    print_row(work, peak, budget, "MB", at_most=1)
    print_row("Memory after they leave, against before they came", after, idle, "MB", at_most=2)


def main(parts):
    print_header("A class")
    novel, corpus = published("pride-and-prejudice.txt"), large("large.train")
    if novel and "lecture" in parts:
        lecture(novel)
    if novel and corpus and "large" in parts:
        large_model(novel, corpus)
    if corpus and "uploads" in parts:
        many_uploads(corpus)


if __name__ == "__main__":
    main(sys.argv[1:] or ["lecture", "large", "uploads"])
