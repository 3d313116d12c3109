"""Dividing data into train, validation and test."""
