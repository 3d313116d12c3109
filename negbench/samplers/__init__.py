"""Negative samplers, one file per method."""
