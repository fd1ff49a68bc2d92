"""This package makes printable worksheets with worked answers, singly or for a class."""
