"""A class on one real server on loopback: python -m tests.benchmarks.bench_class"""

import os
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

import numpy as np
import psutil

from lm_core.base.memory import memory_budget
from lm_core.models import neural
from lm_core.models.neural import NetworkRecipe, PretrainedRecipe
from pages.server.quota import SHARE_OF_BUDGET
from pages.workspace.links import link_to
from pages.workspace.state import Workspace
from tests.benchmarks.bench_pages import KEEP_THE_COUNTS, OURS, TYPED, offering
from tests.benchmarks.timing import large, print_header, print_row, published
from tests.lm_core.text.reading.builders import xlsx, zipped
from tests.protocol import Visitor
from tests.serving import serve

VISITORS, MEAN_PAUSE, DURATION = 40, 5, 180
UPLOADS, UPLOAD_BYTES = 50, 20_000_000
WORDS, CHARACTERS = ("words", range(1, 6)), ("characters", range(3, 11))
BURSTS = [  # the views are Tune's, by their ids in links
    *((*WORDS, view, 40, 1) for view in ("more-text", "curves")),
    *((*CHARACTERS, view, 40, 4) for view in ("curves", "methods", "more-text")),
    (*WORDS, "methods", 120, 2),
]
SMOL = "HuggingFaceTB/SmolLM2-135M"
OVERHEAD_BYTES = 1_000_000_000  # Python, its libraries, and the work in progress


def in_parallel(work, number=VISITORS):
    with ThreadPoolExecutor(number) as pool:
        return list(pool.map(work, range(number)))


def megabytes(server):
    process, total = psutil.Process(server.process.pid), 0
    for each in (process, *process.children()):
        with suppress(psutil.NoSuchProcess):
            total += each.memory_info().rss
    return total / 1e6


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
            action = visitor.act_at_random(rng, TYPED, KEEP_THE_COUNTS)
            assert not visitor.crashed, (action, visitor.link)
        return visitor.seconds

    with serve(OURS, **environment) as server:
        seconds, peak = peak_while(server, lambda: np.concatenate(in_parallel(attend)))
    work = (
        f"{VISITORS} visitors, {len(seconds):,} actions, no error: 95th percentile (median "
        f"{np.median(seconds) * 1000:.0f} ms, slowest {seconds.max():.1f} s, peak {peak:,.0f} MB)"
    )
    print_row(work, np.percentile(seconds, 95), 1, at_most=1)


def all_at_once(novel, bursts=BURSTS):
    """Everyone has a model of their own on another page, and opens one view within 2 seconds."""
    environment, corpus = offering(novel)
    for tokens, orders, view, number, limit in bursts:
        with serve(OURS, **environment) as server:
            Visitor(server, "tune").leave()
            visitors = [
                prepared(server, corpus, tokens, orders, view, seed) for seed in range(number)
            ]
            whole, figures = np.percentile(
                in_parallel(partial(open_tune, visitors, view), number), 95, axis=0
            )
        work = f"{number} open `{view}` at once, {tokens}, orders {orders[0]} to {orders[-1]}"
        print_row(f"{work}: 95th percentile (figures in {figures:.2f} s)", whole, limit, at_most=1)


def prepared(server, corpus, tokens, orders, view, seed):
    rng = random.Random(seed)
    link = f"{corpus}&tokens={tokens}&order={rng.choice(orders)}&cutoff={rng.randint(0, 10)}"
    visitor = Visitor(server, "compare_sentences", link)
    if view == "curves":
        visitor.set("Smoothing", "Interpolation")
    return visitor


def open_tune(visitors, view, number):
    time.sleep(random.Random(-number).uniform(0, 2))
    visitor = visitors[number]
    visitor.link += f"&view={view}"
    visitor.go("tune")
    assert not visitor.crashed
    assert f"view={view}" in visitor.link
    return visitor.seconds[-1], visitor.first_figure


def slowest_for_a_bystander(server, link, work):
    """Someone moves a slider on a novel for as long as the work takes. Returns both times."""
    other, rng, started = Visitor(server, "tune", link), random.Random(0), time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            other.set("Interpolation weight", round(rng.uniform(0.1, 0.9), 2))
            wait([running], 0.2)
    running.result()
    return max(other.seconds[1:]), time.monotonic() - started


def awkward_uploads(novel, corpus):
    prose, (environment, link) = (
        " ".join(novel.read_text("utf-8").split()).encode(),
        offering(novel),
    )
    files = {
        "13 MB of prose on one line": ("a.txt", prose * 19),
        "100 MB of prose on one line": ("a.txt", prose * 144),
        "a workbook of 200,000 rows": (
            "a.xlsx",
            xlsx({"a": [[f"Row {n} is here."] for n in range(200_000)]}),
        ),
        "150 MB of newlines": ("a.txt", b"\n" * 150_000_000),
        "44 MB of empty JSON lists": ("a.json", b"[" + b"[]," * 14_600_000 + b"[]]"),
        "a zip of 19,990 files": (
            "a.zip",
            zipped({f"{n}.txt": f"File {n}.".encode() for n in range(19_990)}),
        ),
    }
    with serve(OURS, **environment) as server:
        for name, file in files.items():
            visitor = Visitor(server, link="view=upload")
            slowest, seconds = slowest_for_a_bystander(
                server, link, partial(visitor.upload, "Training", *file)
            )
            print_row(
                f"A bystander's slowest answer beside {name} ({seconds:.1f} s)",
                slowest,
                1,
                at_most=1,
            )
        visitor = Visitor(server, link="view=upload&order=3")
        visitor.upload(
            "Training text", "a.txt", corpus.read_bytes()[:25_000_000].rpartition(b"\n")[0]
        )
        visitor.set("Save, open and export")
        for label in ("N-grams as CSV", "Model as ARPA"):
            work = partial(visitor.set, f"Prepare {label}")
            slowest, seconds = slowest_for_a_bystander(server, link, work)
            print_row(
                f"A bystander's slowest answer beside “{label}” of 25 MB ({seconds:.1f} s)",
                slowest,
                1,
                at_most=1,
            )
        slowest, seconds = slowest_for_a_bystander(
            server, link, partial(visitor.download, "Save my")
        )
        print_row(
            f"A bystander's slowest answer beside saving 25 MB ({seconds:.1f} s)",
            slowest,
            1,
            at_most=1,
        )


def six_large_models(corpus):
    environment, link = offering(corpus)
    for budget, order in ((3000, 5), (1500, 3)):
        with serve(OURS, **environment, LM_EXPLORER_MEMORY_MB=str(budget)) as server:
            arrive = partial(with_own_cutoff, server, f"{link}&order={order}")
            visitors, peak = peak_while(server, partial(in_parallel, arrive, 6))
        assert all("Perplexity on development" in visitor.text for visitor in visitors)
        stated = budget * (1 + SHARE_OF_BUDGET) + OVERHEAD_BYTES / 1e6
        last = max(visitor.seconds[0] for visitor in visitors)
        work = f"Six different large {order}-grams at once ({last:.0f} s): peak, against budget"
        print_row(work, peak, stated, "MB", at_most=1)


def with_own_cutoff(server, link, cutoff):
    return Visitor(server, "tune", f"{link}&cutoff={cutoff}")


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
        training = partial(Visitor, server, "tune", f"{on_large}&order=5")
        slowest, _ = slowest_for_a_bystander(server, on_novel, training)
    print_row("A bystander's slowest answer beside a large 5-gram", slowest, 1, at_most=1)


def beside_neural_models(novel):
    environment, link = offering(novel)

    def train(seed):
        recipe = NetworkRecipe(cutoff=4, rare="pool", seed=seed)
        Visitor(server, "compare_sentences", f"{link}&{_asking_for(recipe)}")

    def generate(seed):
        visitor = Visitor(server, "generate", f"{_asking_for(PretrainedRecipe(SMOL))}&seed={seed}")
        assert "Perplexity" in visitor.text

    works = {"train on a novel": train}
    if neural.is_ready(neural.entry_named(SMOL)):
        works["generate with SmolLM2"] = generate
    with serve(OURS, LM_EXPLORER_CORPORA=environment["LM_EXPLORER_CORPORA"]) as server:
        for name, work in works.items():
            slowest, seconds = slowest_for_a_bystander(server, link, partial(in_parallel, work, 10))
            row = f"A bystander's slowest answer while ten {name} ({seconds:.0f} s)"
            print_row(row, slowest, 1, at_most=1)


def _asking_for(recipe):
    return urlencode(link_to(Workspace(other_model=recipe)).parameters)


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
    if novel and "burst" in parts:
        all_at_once(novel)
    if novel and corpus and "awkward" in parts:
        awkward_uploads(novel, corpus)
    if corpus and "six" in parts:
        six_large_models(corpus)
    if novel and corpus and "large" in parts:
        large_model(novel, corpus)
    if novel and "neural" in parts:
        beside_neural_models(novel)
    if corpus and "uploads" in parts:
        many_uploads(corpus)


if __name__ == "__main__":
    main(sys.argv[1:] or ["lecture", "burst", "awkward", "six", "large", "neural", "uploads"])
