"""The views that pages and lessons are made of. Each draws itself from a `LiveWorkspace`."""
