"""Computations for a class: worksheets, a diagnosis of differing answers, and a guessing game."""
