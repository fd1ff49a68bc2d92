"""SmolLM2-135M here and in transformers, each in fresh processes that take turns.

LM_EXPLORER_PEER_PYTHON names a Python that has PyTorch and transformers.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from tests.benchmarks.timing import data_file, print_header, print_row

KEY, PROMPT = "HuggingFaceTB/SmolLM2-135M", "The keys to the cabinet"
STEPS, RUNS, VISITORS = 40, 3, 10
TARGETS = {
    "Import, load and first answer": 3,
    "One more token": 2.5,
    "Scoring the stories' development texts": 2,
}


def ours(folder):
    import numpy as np

    import lm_core as lm

    model = lm.pretrained(folder)
    history = model.vocabulary.opening(model.tokenize(PROMPT))

    def step():
        nonlocal history
        history = np.append(history, model.next_probabilities(history).argmax())

    return step, lambda texts: -model.evaluate(texts).log_likelihood


def theirs(folder):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.set_grad_enabled(False)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)

    def ids_of(text):
        return torch.tensor([[model.config.bos_token_id, *tokenizer(text).input_ids]])

    new, kv_cache = ids_of(PROMPT), None

    def step():
        nonlocal new, kv_cache
        result = model(new, past_key_values=kv_cache, use_cache=True)
        new, kv_cache = result.logits[:, -1:].softmax(-1).argmax(-1), result.past_key_values

    def nats(ids):
        return model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)

    return step, lambda texts: sum(nats(ids_of(text)) for text in texts)


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def measure(side, folder):
    texts = json.load(sys.stdin)
    loading, (step, score) = timed({"ours": ours, "theirs": theirs}[side], folder)
    first, *steps = (timed(step)[0] for _ in range(STEPS))
    print(json.dumps([loading + first, median(steps), *timed(score, texts)]))


def measured(python, side, folder, texts):
    command = [python, "-m", __spec__.name, side, folder]
    done = subprocess.run(command, input=json.dumps(texts).encode(), capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout)


def counting_beside_writers(training):
    """The slowest answer from a newly counted model, while the visitors wait for their texts."""
    import lm_core as lm
    from lm_core.models.ngram import Settings

    model, seconds = lm.pretrained(KEY), []

    def answer(cutoff):
        return Settings(order=3, cutoff=cutoff).build(training).next_tokens("the")

    with ThreadPoolExecutor(VISITORS) as pool:
        writers = [pool.submit(model.sample, 1, seed, PROMPT, STEPS) for seed in range(VISITORS)]
        while not all(writer.done() for writer in writers):
            seconds.append(timed(answer, len(seconds))[0])
            time.sleep(0.2)
    return max(seconds)


def main():
    import lm_core as lm
    from lm_core.models import neural
    from lm_core.models.neural.pretrained.store import folder_of

    if not neural.is_ready(entry := neural.entry_named(KEY)):
        print(f"Skipping {KEY}, which is not here: lm-explorer --fetch {entry.title}")
        return
    parts = lm.split(lm.read_corpus(lm.base.APP_FOLDER / "sample_data" / "stories.txt")).parts()
    pythons = {"ours": sys.executable, "theirs": data_file("LM_EXPLORER_PEER_PYTHON")}
    runs = {side: [] for side, python in pythons.items() if python}
    for _ in range(RUNS):
        for side, found in runs.items():
            found.append(measured(pythons[side], side, folder_of(entry), [*parts["development"]]))
    best = {side: [min(column) for column in zip(*runs[side], strict=True)] for side in runs}
    print_header(entry.title)
    for row, (work, target) in enumerate(TARGETS.items()):
        if "theirs" in best:
            print_row(work, best["ours"][row], best["theirs"][row], at_least=target)
        else:
            print(f"| {work} | {best['ours'][row]:.3g} s | | | | |")
    slowest = counting_beside_writers(parts["training"])
    print_row(f"An n-gram answer while {VISITORS} visitors generate", slowest, 1, at_most=1)
    print("\nNats for those texts:", {side: round(best[side][-1], 2) for side in best})


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
