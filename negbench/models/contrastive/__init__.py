"""Encoders that learn from two views of a graph."""
