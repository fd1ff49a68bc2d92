"""This package reads CSV and Excel tables, and finds their header, texts and labels."""
