"""A workspace holds a visitor's corpus and settings, and can become a link, a file or Python."""
