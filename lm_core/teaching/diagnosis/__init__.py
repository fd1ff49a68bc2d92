"""This package explains why a student's answer differs from ours."""
