"""Tune remembers whether to show the test perplexity and the table of all measures."""

from pages.workspace.choices import switch

TEST_FIGURE = switch("test_figure")
ALL_MEASURES = switch("all_measures")
