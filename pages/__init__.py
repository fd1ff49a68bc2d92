"""Each page of the dashboard is a folder, built on `server`, `workspace` and `ui`."""
