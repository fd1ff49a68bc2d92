"""From a stream of token ids to tables of n-gram counts."""
