"""Pretrained models: what is on offer, getting it, reading it, and using it as a language model."""
