"""This package turns a stream of token ids into tables of n-gram counts."""
