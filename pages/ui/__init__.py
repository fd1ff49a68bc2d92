"""The pages share these widgets, charts and tables, and the frame and sidebar around them."""
