"""This package lists, downloads and loads pretrained models, and runs them as language models."""
