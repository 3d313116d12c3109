"""Predicting the next item of each history."""
