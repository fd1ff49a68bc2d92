"""A typed text's tokens are shown as a table of labels and ids."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.tokens import BytePairs, Tokenizer


def subword_table(tokenizer: BytePairs, text: str, merges: int) -> pd.DataFrame:
    """Tokenize after so many merges. A byte's id is its value, and merges follow from 256."""
    last = pc.index_in(pa.array(tokenizer.tokenize(text), pa.large_string()), tokenizer.all_tokens)
    ids = pa.array(tokenizer.learnt.undone(last.to_pylist(), merges), pa.int64())
    return token_table(tokenizer, tokenizer.all_tokens.take(ids).to_pylist(), ids)


def token_table(tokenizer: Tokenizer, tokens: list[str], ids: pa.Array) -> pd.DataFrame:
    labels = tokenizer.labels(pa.array(tokens, pa.large_string()))
    return pd.DataFrame({"label": labels.to_pandas(), "id": pd.array(ids.to_pylist(), "Int64")})
