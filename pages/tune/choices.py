"""These are the choices within Tune."""

from pages.workspace.choices import switch

TEST_FIGURE = switch("test_figure")
ALL_MEASURES = switch("all_measures")
