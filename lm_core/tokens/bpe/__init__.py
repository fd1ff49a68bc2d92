"""Byte-pair encoding: cutting text into pieces, learning merges, and applying them."""
