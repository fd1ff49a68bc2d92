"""A visitor's work: its corpus and settings, as a link, as a file, and as Python."""
