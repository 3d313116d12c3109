"""Fetching, reading, cleaning and splitting data."""
