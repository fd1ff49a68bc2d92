"""These modules work out the figures that only the pages show."""
