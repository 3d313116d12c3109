"""Scores, gradients and updates of chosen rows of a table."""
