"""Byte-pair encoding cuts text into pieces, learns merges, and applies them."""
